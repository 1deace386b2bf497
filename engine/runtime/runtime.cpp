#include "runtime/runtime.hpp"

#include "runtime/machine.hpp"
#include "runtime/scratch.hpp"

namespace ktour {

// A budget beyond what is there would leave the kernel to enforce the limit.
Runtime::Runtime(const Options& options, const Tuning& switches)
    : tuning(switches),
      cpu(options.cpu.value_or(best_cpu_path())),
      scratch(options.scratch.empty() ? default_scratch() : options.scratch),
      arena(options.threads ? *options.threads : default_threads(), switches.sharing),
      memory(options.memory ? std::min(*options.memory, available_memory()) : default_memory()) {
    const double program = program_bytes(static_cast<double>(memory.budget()), arena.threads());
    program_.grow(static_cast<Bytes>(program), "the program");
}

}  // namespace ktour
