#include "sweep/strip/strip_sweep.hpp"

#include <algorithm>

namespace ktour {

StripSweep::StripSweep(const StripLayout& layout, const std::vector<int>& lengths,
                       std::vector<Source> trunk, std::vector<Source> tail, Runtime& runtime,
                       const PassOptions& options)
    : layout_(layout),
      runtime_(runtime),
      stopping_(options.stopping),
      lengths_(lengths.begin(), lengths.end()),
      saved_tail_(std::move(tail)) {
    const Machine machine = machine_of(runtime);
    refusal_ = shortfall(layout.trunk().cost, machine);
    if (refusal_) return;
    const std::vector<int> partings = layout.partings_of(lengths);
    const Course course{layout.trunk(), std::move(trunk), partings.back(), {}, partings};
    const std::shared_ptr<const Route> route =
        fit_route([&](int touched) { return route_of_trunk(course, touched); }, touched_, machine);
    refusal_ = shortfall(*route, machine);
    size_ = route->size();
    // A tail is planned as if its counters were short, but the last has the trunk's longest.
    const double widening = std::max(1.0, counter_bytes(size_.last_bits) / 2);
    for (const auto& [key, known] : tails_) {
        if (!known.route->is_whole()) refusal_ = shortfall(*known.route, machine);
        size_.route += known.route->size().route;
        size_.largest_chunk =
            std::max(size_.largest_chunk, widening * known.route->size().largest_chunk);
    }
    if (!refusal_) refusal_ = shortfall(needs_of(size_, machine), machine);
    if (refusal_) return;
    // A trunk that has nowhere left to go says nothing of its size.
    for (const Source& source : course.sources)
        size_.largest_layer =
            std::max(size_.largest_layer, static_cast<double>(source.blocks->bytes()));
    storage_.emplace(runtime, size_);
    PassOptions own = options;
    own.last = evenly(storage_->paging.bins);
    trunk_.emplace(route, course.sources, *storage_, std::move(own));
}

std::unique_ptr<Route> StripSweep::route_of_trunk(const Course& course, int touched) {
    tails_.clear();
    tail_of_length_.clear();
    std::multimap<int, int> lengths_at;
    for (const int length : lengths_) lengths_at.emplace(layout_.parting_of(length), length);
    const auto wanted_by_tails = [&](int turn, Slots frontier, const ProfileSet& layer) {
        std::optional<Rows> wanted;
        for (auto [at, end] = lengths_at.equal_range(turn); at != end; ++at) {
            const Tail& tail = tail_for(at->second, layer, frontier, touched);
            tail_of_length_[at->second] = &tail;
            wanted = wanted ? united(layer, *wanted, tail.wanted) : tail.wanted;
        }
        return wanted;
    };
    return make_route(course, touched, runtime_, {.sources = {}, .also_wanted = wanted_by_tails});
}

const StripSweep::Tail& StripSweep::tail_for(int length, const ProfileSet& layer, Slots frontier,
                                             int touched) {
    const StripLayout::Model& model = layout_.model_of(length);
    const auto [entry, fresh] = tails_.try_emplace({&model, &layer, frontier});
    Tail& tail = entry->second;
    if (!fresh) return tail;
    const SlotMap to_frontier = inverse(spread_over(frontier));
    const auto visit_group = [&](std::size_t group, const ProfileSource::Visitor& visit) {
        for_each_profile(layer, layer.rows, group,
                         [&](Profile profile) { visit(profile.moved(to_frontier), 0); });
    };
    tail.route = std::make_shared<const Route>(
        cut_into_legs(model.order, {model.shared, model.order.taken, touched}, runtime_.halt),
        RouteOptions{{{model.shared, {layer.rows.size(), visit_group}}}}, runtime_);
    const SlotMap to_tail =
        composed(to_frontier, spread_over(tail.route->layout().frontiers.front()));
    tail.wanted = rows_where(layer, [&](Profile profile) {
        return tail.route->is_whole() && tail.route->wants(0, profile.moved(to_tail));
    });
    return tail;
}

// A saved tail has no route yet, and nor has one whose trunk was saved at its last parting.
void StripSweep::begin_tail(int length) {
    const StripLayout::Model& model = layout_.model_of(length);
    Course course{model.order, saved_tail_, model.order.taken};
    if (saved_tail_.empty()) {
        course.sources = {trunk_->layer_as_source()};
        course.sources.front().turn = model.shared;
    }
    const auto known = tail_of_length_.find(length);
    int touched = touched_;
    const std::shared_ptr<const Route> route = saved_tail_.empty() && known != tail_of_length_.end()
                                                   ? known->second->route
                                                   : fit_route(course, touched, runtime_);
    if (!route->is_whole()) throw OutOfReach(*shortfall(*route, machine_of(runtime_)));
    tail_.emplace(route, std::move(course.sources), *storage_, PassOptions{stopping_});
}

std::optional<BigCount> StripSweep::count_next(const Halt& pause) {
    const std::vector<int>& turns = trunk_->route().layout().turns;
    const auto leg =
        std::ranges::lower_bound(turns, layout_.parting_of(lengths_.front())) - turns.begin();
    if (!trunk_->advance(pause, leg)) return {};
    trunk_->layer()->set_resting(true);
    if (!tail_) begin_tail(lengths_.front());
    if (!tail_->advance(pause)) return {};
    BigCount cycles = result_of(*tail_->layer()).cycles;
    trunk_->layer()->set_resting(false);
    tail_.reset();
    saved_tail_.clear();
    lengths_.pop_front();
    return cycles;
}

std::vector<Source> StripSweep::tail_layers() const {
    return tail_ && tail_->has_begun() ? tail_->layers() : saved_tail_;
}

}  // namespace ktour
