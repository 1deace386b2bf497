// The whole sweep: one pass over all the board.
#include "methods/sweeping.hpp"
#include "runtime/digest.hpp"
#include "sweep/route/share.hpp"

namespace ktour {
namespace {

class WholeSweep final : public TermCount {
public:
    WholeSweep(Setting& setting, const Term& term)
        : setting_(setting),
          instance_(term.instance),
          grant_(grant_for_orders(*instance_.graph, setting.runtime.memory)),
          graph_(tour_graph(instance_)),
          obvious_(obvious_cycles(graph_)),
          order_(choose_order(graph_, *instance_.graph, setting.runtime)) {}

    [[nodiscard]] std::optional<Seconds> rough_time() const override {
        return rough_sweep_time(order_.cost);
    }

    [[nodiscard]] Forecast forecast() override {
        if (obvious_) return {};
        if (!is_beyond_any_machine(order_.cost)) return Forecast(own_forecast());
        Forecast beyond;
        beyond.obstacle = shortfall(order_.cost, setting_.machine);
        return beyond;
    }

    void describe(Estimate& estimate) override {
        const bool is_planned = !obvious_ && !is_beyond_any_machine(order_.cost);
        estimate.sweep = {
            .frontier = order_.cost.frontier,
            .planned = is_planned || obvious_,
            .counters = is_planned ? own_forecast().size.counters : order_.cost.counters};
    }

    void prepare(const SavedUnit* saved) override {
        if (obvious_) return;
        Runtime& runtime = setting_.runtime;
        const SweepForecast& forecast = own_forecast();
        Course course{order_, {first_layer()}, order_.taken};
        if (is_shard()) keep_share(course);
        if (saved != nullptr) course.sources = resume(*saved);
        const std::shared_ptr<const Route> route = whole_route(course, forecast.touched, runtime);
        storage_.emplace(runtime, forecast.size);
        gauge_.turn = route->layout().turns.front();
        pass_.emplace(route, std::move(course.sources), *storage_,
                      PassOptions{.stopping = stopping_of(setting_), .gauge = &gauge_});
    }

    void announce() const override {
        if (pass_) announce_sweep(pass_->route().size(), setting_.runtime, setting_.observer);
    }

    void advance(const Halt& pause) override { is_finished_ = pass_->advance(pause); }
    [[nodiscard]] bool is_finished() const override { return obvious_ || is_finished_; }

    [[nodiscard]] SavedUnit saved() const override {
        SavedUnit unit{{{"division", hex(division_)}, {"done", gauge_.fraction.load()}}};
        unit.add("sweep", pass_->layers(), order_);
        return unit;
    }

    [[nodiscard]] Status status() const override { return status_of(gauge_, order_.taken); }
    [[nodiscard]] Bytes bytes_to_save() const override { return gauge_.bytes; }

    [[nodiscard]] TermResult result() const override {
        // The first shard has all of a term whose cycles show at a glance.
        if (obvious_)
            return {setting_.options.shard.index == 1 ? *obvious_ * instance_.directions() : 0};
        TermResult result = result_of(result_of(*pass_->layer()), instance_.directions());
        result.division = division_;
        return result;
    }

    void add_costs(Report& report) const override {
        if (storage_) report.scratch.add(storage_->store.scratch_use());
    }

private:
    [[nodiscard]] bool is_shard() const { return setting_.options.shard.count > 1; }

    // A shard's is that of the whole sweep, of which it does the most near both ends.
    const SweepForecast& own_forecast() {
        const auto forecast_for = [&](int touched) {
            return forecast_sweep(
                Survey(order_, {0, order_.taken, touched}, setting_.care, setting_.runtime),
                setting_.machine);
        };
        if (!forecast_)
            forecast_ = is_shard() ? forecast_for(max_slots)
                                   : with_fitting_legs(setting_.machine, forecast_for);
        return *forecast_;
    }

    // Which tours a share has depends on where layers are folded. So a shard keeps to the usual
    // legs, and folds only where they end, even if it goes on from the middle of one.
    void keep_share(Course& course) {
        const std::unique_ptr<Route> whole =
            whole_route(course, max_slots, setting_.runtime, {.sources = {}, .to_run = false});
        Share share = share_of(*whole, setting_.options.shard);
        division_ = setting_.division.digest_of_sweep(share.digest);
        course.filters[share.turn] = std::move(share.filter);
        course.stops = whole->layout().turns;
        for (int turn = 0; turn < order_.taken; ++turn) {
            if (!std::ranges::binary_search(course.stops, turn + 1)) order_.turns[turn].mirror = -1;
        }
    }

    [[nodiscard]] std::vector<Source> resume(const SavedUnit& saved) {
        if (saved.layers.empty()) throw Unfit();
        if (is_shard()) {
            check_division(saved, division_);
        } else if (!saved.find("sweep", order_)) {
            std::vector<Position> positions;
            std::ranges::transform(saved.layers, std::back_inserter(positions),
                                   &SavedLayer::position);
            order_ = order_through(positions, graph_, *instance_.graph, setting_.runtime);
        }
        gauge_.fraction = saved.state.at("done").get<double>();
        return saved.sources("sweep", order_);
    }

    Setting& setting_;
    const Instance& instance_;
    Grant grant_;
    CycleGraph graph_;
    std::optional<unsigned> obvious_;
    SweepOrder order_;
    /// Of a shard's share. Without shards a sweep is not divided.
    std::uint64_t division_ = 0;
    std::optional<SweepForecast> forecast_;
    Gauge gauge_;
    std::optional<Storage> storage_;
    std::optional<Pass> pass_;
    bool is_finished_ = false;
};

}  // namespace

std::unique_ptr<TermCount> by_sweep(Method /*method*/, Setting& setting, const Term& term) {
    return std::make_unique<WholeSweep>(setting, term);
}

}  // namespace ktour
