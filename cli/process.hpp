// The state that the program inherits from whoever starts it.
#pragma once

namespace ktour::cli {

/// Makes closed standard streams, broken pipes and resource limits harmless. Call it first.
void prepare_process();

}  // namespace ktour::cli
