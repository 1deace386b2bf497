#include "count/trial.hpp"

namespace ktour {

Report trial(Run& run, const Problem& problem, Method method, Seconds limit, Observer* observer) {
    const Options options{.method = method,
                          .threads = run.arena.threads(),
                          .time_limit = limit,
                          .on_progress = [&](const Progress&) { run.keep_planning(); },
                          .observer = observer};
    return run_count(problem, options);
}

Seconds time_per_unit_of_sweep(Run& run) {
    class Meter final : public Observer {
    public:
        void sweep_begins(const SweepSetup& setup) override {
            work = setup.work;
            clock = {};
        }
        double work = 1;
        Stopwatch clock;
    } meter;
    const Problem small{.board = Board(7, 8), .closure = Closure::closed};
    (void)trial(run, small, Method::sweep, std::chrono::hours(1), &meter);
    return meter.clock.elapsed() / meter.work;
}

}  // namespace ktour
