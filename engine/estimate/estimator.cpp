#include "estimate/estimator.hpp"

#include "ktour/system.hpp"
#include "methods/sweeping.hpp"

namespace ktour {

double Estimator::speed_up(double busy) const {
    const auto useful = [&](int threads) {
        return busy >= 1 ? std::min<double>(threads, busy) : 1;
    };
    return useful(machine.threads) / useful(setting.runtime.arena.threads());
}

// The closed tours of 7x8 take about a third of a second and 30 MiB. A smaller budget would time
// its disk, so it gets the cost model's speed.
Seconds Estimator::time_per_unit_of_sweep(double busy) const {
    constexpr Bytes room_to_measure = 48 << 20;
    Runtime& runtime = setting.runtime;
    if (runtime.memory.room() < room_to_measure)
        return time_per_counter / std::clamp<double>(busy, 1, machine.threads);
    const Instance small = make_instance({.board = Board(7, 8), .closure = Closure::closed});
    const SweepOrder order = choose_order(tour_graph(small), *small.graph, runtime);
    const std::shared_ptr<const Route> route =
        make_route({order, {first_layer()}, order.taken}, max_slots, runtime);
    Storage storage(runtime, route->size());
    const Stopwatch clock;
    Pass(route, {first_layer()}, storage).advance(runtime.halt);
    return clock.elapsed() / route->size().work / speed_up(busy);
}

Report Estimator::trial(Method method, Seconds limit) const {
    Runtime& runtime = setting.runtime;
    Grant grant(&runtime.memory);
    grant.grow(runtime.memory.room(), "a trial");
    return run_count(setting.problem,
                     {.method = method,
                      .threads = runtime.arena.threads(),
                      .memory = grant.bytes(),
                      .scratch = runtime.scratch,
                      .time_limit = limit,
                      .on_progress = [&](const Progress&) { runtime.halt.check(); }});
}

}  // namespace ktour
