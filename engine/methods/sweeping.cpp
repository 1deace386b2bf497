#include "methods/sweeping.hpp"

#include <fmt/format.h>

#include "ktour/text.hpp"
#include "runtime/machine.hpp"

namespace ktour {

void announce_sweep(const RouteSize& size, const Runtime& runtime, Observer& observer) {
    const Machine machine = machine_of(runtime);
    const SweepNeeds needs = needs_of(size, machine);
    observer.noted(fmt::format("Sweep: {}, {} counters; about {} of memory, within a budget of {}",
                               counted(machine.threads, "thread"), short_number(size.counters),
                               size_text(needs.memory),
                               size_text(static_cast<double>(machine.memory))));
    if (needs.scratch == 0) return;
    observer.noted(fmt::format("Layers will spill: about {} of scratch space in '{}'",
                               size_text(needs.scratch), machine.scratch.string()));
    warn_of_tmpfs(runtime, observer);
}

void warn_of_tmpfs(const Runtime& runtime, Observer& observer) {
    if (!is_in_memory(runtime.scratch)) return;
    observer.warned(
        "the scratch folder '" + runtime.scratch.string() +
        "' is on a tmpfs, so what spills there is memory too; give --scratch a folder on a disk");
}

Status status_of(const Gauge& gauge, int turns) {
    return {.phase = Status::Phase::sweeping,
            .progress = {.fraction = gauge.fraction},
            .done = static_cast<std::uint64_t>(gauge.turn),
            .total = static_cast<std::uint64_t>(turns)};
}

TermResult result_of(const SweepResult& sweep, unsigned directions) {
    return {.value = sweep.cycles * directions,
            .check = Residue(Wide{sweep.check.value()} * directions).value()};
}

}  // namespace ktour
