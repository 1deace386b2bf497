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
    // A thread has a stack and a heap of its own, which no grant covers: up to 3 MiB in the search
    // of a large board. So a small budget gets fewer threads, but never fewer than a laptop has.
    constexpr Bytes budget_per_thread = 8 << 20;
    constexpr Bytes always_allowed = 8;
    const int wanted = options.threads ? *options.threads : default_threads();
    return static_cast<int>(
        std::min<Bytes>(wanted, std::max(always_allowed, budget / budget_per_thread)));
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
