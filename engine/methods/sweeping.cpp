#include "methods/sweeping.hpp"

#include <fmt/format.h>

#include "ktour/text.hpp"
#include "runtime/machine.hpp"

namespace ktour {

void announce_sweep(const RouteSize& size, const Runtime& runtime, Observer& observer) {
    observer.noted(fmt::format("Sweep: {}, {} counters", counted(runtime.arena.threads(), "thread"),
                               short_number(size.counters)));
}

void announce_needs(const RouteSize& size, const Runtime& runtime, Observer& observer) {
    const Machine machine = machine_of(runtime);
    const SweepNeeds needs = needs_of(size, machine);
    announce_sweep(size, runtime, observer);
    observer.noted("It needs about " + needs_text(needs, machine));
    if (needs.scratch > 0) warn_of_tmpfs(runtime, observer);
}

std::string needs_text(const SweepNeeds& needs, const Machine& machine) {
    return fmt::format("{} of memory within a budget of {}, and {}", size_text(needs.memory),
                       size_text(static_cast<double>(machine.memory)),
                       needs.scratch == 0
                           ? "no scratch space"
                           : fmt::format("{} of scratch space in '{}'", size_text(needs.scratch),
                                         machine.scratch.string()));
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
