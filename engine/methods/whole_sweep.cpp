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

    [[nodiscard]] std::optional<Forecast> forecast() const override {
        return sweep_forecast(order_.cost);
    }

    [[nodiscard]] Refusal prepare(const SavedUnit* saved) override {
        if (obvious_) return {};
        Runtime& runtime = setting_.runtime;
        const Machine machine = machine_of(runtime);
        if (Refusal refusal = shortfall(order_.cost, machine)) return refusal;
        Course course{order_, {first_layer()}, order_.taken};
        if (Refusal refusal = is_shard() ? keep_share(course) : Refusal()) return refusal;
        if (saved != nullptr) course.sources = resume(*saved);
        const std::shared_ptr<const Route> route =
            is_shard() ? make_route(course, max_slots, runtime) : fit_route(course, runtime);
        if (Refusal refusal = shortfall(*route, machine)) return refusal;
        storage_.emplace(runtime, route->size());
        gauge_.turn = route->layout().turns.front();
        pass_.emplace(route, std::move(course.sources), *storage_,
                      PassOptions{.stopping = stopping_of(setting_), .gauge = &gauge_});
        return {};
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

    // Which tours a share has depends on where layers are folded. So a shard keeps to the usual
    // legs, and folds only where they end, even if it goes on from the middle of one.
    [[nodiscard]] Refusal keep_share(Course& course) {
        const std::unique_ptr<Route> whole =
            make_route(course, max_slots, setting_.runtime, {.sources = {}, .to_run = false});
        if (!whole->is_whole()) return shortfall(*whole, machine_of(setting_.runtime));
        Share share = share_of(*whole, setting_.options.shard);
        division_ = setting_.division.digest_of_sweep(share.digest);
        course.filters[share.turn] = std::move(share.filter);
        course.stops = whole->layout().turns;
        for (int turn = 0; turn < order_.taken; ++turn) {
            if (!std::ranges::binary_search(course.stops, turn + 1)) order_.turns[turn].mirror = -1;
        }
        return {};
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
