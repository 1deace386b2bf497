#include "runtime/runtime.hpp"

#include "runtime/machine.hpp"
#include "runtime/scratch.hpp"

namespace ktour {

namespace {

// A budget beyond what is there would leave the kernel to enforce the limit.
Bytes budget_for(const Options& options) {
    return options.memory ? std::min(*options.memory, available_memory()) : default_memory();
}

int threads_for(const Options& options, Bytes budget) {
    return std::min(options.threads ? *options.threads : default_threads(), most_threads(budget));
}

}  // namespace

Runtime::Runtime(const Options& options, const Tuning& switches)
    : tuning(switches),
      cpu(options.cpu.value_or(best_cpu_path())),
      scratch(options.scratch.empty() ? default_scratch() : options.scratch),
      memory(budget_for(options)),
      arena(threads_for(options, memory.budget()), switches.sharing) {
    if (tuning.polls_until_halt) halt.light_fuse(*tuning.polls_until_halt);
    const double program = program_bytes(static_cast<double>(memory.budget()), arena.threads());
    program_.grow(static_cast<Bytes>(program), "the program");
}

}  // namespace ktour
