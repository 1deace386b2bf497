// The state that the program inherits from whoever starts it.
#pragma once

#include <cstdint>

namespace ktour::cli {

/// Makes closed standard streams, broken pipes and resource limits harmless. Call it first.
void prepare_process();

/// Under a small budget, has the allocator give back what is freed, which it would otherwise keep
/// for each thread.
void allocate_within(std::uint64_t budget);

}  // namespace ktour::cli
