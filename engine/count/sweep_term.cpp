#include "count/method_choice.hpp"
#include "count/terms.hpp"
#include "sweep/sweep.hpp"

namespace ktour {
namespace {

/// Runs the sweep to its end, pausing it for each checkpoint. False if it is halted first.
bool run_to_end(Session& session, Sweep& sweep, const SweepPlan& plan) {
    const auto show = [&] {
        session.show({.phase = Status::Phase::sweeping,
                      .progress = {.fraction = sweep.fraction()},
                      .done = sweep.leg(),
                      .total = static_cast<double>(plan.legs().size())});
    };
    show();
    for (;;) {
        Halt pause;
        const auto tick = [&] {
            show();
            if (session.save_is_due(sweep.layer_bytes())) pause.request();
        };
        session.supervisor.run([&] { sweep.advance(pause); }, tick);
        show();
        session.report.peak_scratch = std::max(session.report.peak_scratch, sweep.peak_scratch());
        if (sweep.finished()) return true;
        session.save({plan.fingerprint(), 0, sweep.state()},
                     [&](const CheckpointFile::Sink& sink) { sweep.save(sink); });
        if (session.supervisor.halt().requested()) return false;
    }
}

}  // namespace

SweepLimits sweep_limits(const Options& options, int threads) {
    // A budget beyond what is there would leave the kernel to enforce the limit.
    const Bytes memory =
        options.memory ? std::min(*options.memory, available_memory()) : default_memory();
    return {memory, options.scratch.empty() ? default_scratch() : options.scratch, threads};
}

bool make_plan(Session& session, SweepPlan& plan) {
    bool made = false;
    const auto show = [&] {
        session.show({.phase = Status::Phase::planning, .planned = plan.fraction_made()});
    };
    session.supervisor.run([&] { made = plan.make(session.arena, session.supervisor.halt()); },
                           show);
    return made;
}

std::optional<TermResult> sweep_term(Session& session, const Term& term) {
    const CycleGraph graph = cycle_graph_of(term);
    const unsigned directions = term.question.directions();
    const Shard shard = session.job.shard;
    if (const std::optional<unsigned> cycles = obvious_cycles(graph)) {
        return TermResult{shard.index == 1 ? *cycles * directions : 0};
    }
    const SweepLimits limits = sweep_limits(session.job.options, session.arena.threads());
    const Halt& halt = session.supervisor.halt();
    Route route;
    const auto find_route = [&] {
        const Itinerary itinerary = choose_itinerary(graph, *term.question.graph, halt);
        if (halt.requested()) return;
        check_rough_cost(itinerary.cost, limits);
        route = make_route(itinerary, halt);
    };
    const auto show = [&] { session.show({.phase = Status::Phase::planning}); };
    show();
    session.supervisor.run(find_route, show);
    if (halt.requested()) return {};

    SweepPlan plan(std::move(route), {.shard = shard,
                                      .memory = limits.memory,
                                      .tile_every_chunk = session.job.tile_every_chunk});
    if (!make_plan(session, plan)) return {};
    session.check_plan(plan.fingerprint());
    const SweepNeeds needs = divide_budget(plan.size(), limits).needs;
    check_needs(needs, limits);
    session.observer.sweep_begins({limits.threads, plan.legs().size(), plan.size().counters,
                                   plan.size().work, static_cast<double>(limits.memory),
                                   needs.memory, needs.scratch, limits.scratch});

    Sweep sweep(plan, limits, session.arena, halt,
                session.has_checkpoint() ? Stopping::resumably : Stopping::at_once);
    if (const auto& stored = session.stored_term()) {
        sweep.load(std::get<SweepState>(stored->state),
                   [&](std::span<std::byte> out) { session.read_stored_blocks(out); });
    } else {
        sweep.start();
    }
    if (!run_to_end(session, sweep, plan)) return {};

    const SweepResult result = sweep.result();
    const Residue check(Wide{result.check.value()} * directions);
    return TermResult{.value = result.cycles * directions,
                      .fingerprint = plan.fingerprint(),
                      .check = check.value()};
}

}  // namespace ktour
