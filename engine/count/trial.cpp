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

double forecast_speed_up(const Run& run, double busy) {
    const auto useful = [&](int threads) {
        return busy >= 1 ? std::min<double>(threads, busy) : 1;
    };
    return useful(run.forecast_threads.value_or(run.arena.threads())) / useful(run.arena.threads());
}

Seconds time_per_unit_of_sweep(Run& run, double busy) {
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
    return meter.clock.elapsed() / meter.work / forecast_speed_up(run, busy);
}

}  // namespace ktour
