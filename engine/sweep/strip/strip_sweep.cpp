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
    Course course{layout.trunk(), std::move(trunk), partings.back(), {}, partings};
    for (const Source& source : course.sources) course.last = std::max(course.last, source.turn);
    const std::shared_ptr<const Route> route =
        fit_route([&](int touched) { return route_of_trunk(course, touched); }, machine);
    refusal_ = shortfall(*route, machine);
    size_ = route->size();
    // A tail is planned as if its counters were short, but the last has the trunk's longest.
    const double widening = std::max(1.0, counter_bytes(size_.last_bits) / 2);
    for (const auto& [key, known] : tails_) {
        if (!known.route->is_whole()) refusal_ = shortfall(*known.route, machine);
        size_.route += known.route->size().route;
        size_.largest_chunk =
            std::max(size_.largest_chunk, widening * known.route->size().largest_chunk);
        size_.least_chunk = std::max(size_.least_chunk, widening * known.route->size().least_chunk);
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
    wanted_by_several_.clear();
    return make_route(course, touched, runtime_, {.sources = {}, .also_wanted = [&](auto layers) {
                                                      return wanted_by_tails(layers, touched);
                                                  }});
}

std::vector<const Rows*> StripSweep::wanted_by_tails(std::span<const ReachedLayer> layers,
                                                     int touched) {
    // Making a tail's route has taken up to so many times the bytes of its first set.
    constexpr Bytes sets_per_route = 64;
    std::vector<std::pair<std::size_t, const Tail*>> partings;
    Bytes largest = 1;
    for (const int length : lengths_) {
        const int turn = layout_.parting_of(length);
        const auto layer = std::ranges::lower_bound(layers, turn, {}, &ReachedLayer::turn);
        if (layer == layers.end() || layer->turn != turn) continue;
        const Tail& tail = tails_[{&layout_.model_of(length), layer->set, layer->frontier}];
        tail_of_length_[length] = &tail;
        partings.emplace_back(layer - layers.begin(), &tail);
        largest = std::max<Bytes>(largest, layer->set->bytes());
    }
    std::vector<std::pair<const TailKey, Tail>*> to_make;
    to_make.reserve(tails_.size());
    for (auto& entry : tails_) to_make.push_back(&entry);
    const auto make = [&](std::size_t tail, std::size_t) {
        to_make[tail]->second = make_tail(to_make[tail]->first, touched);
    };
    runtime_.arena.divide(to_make.size(), make,
                          runtime_.memory.room() / (4 * sets_per_route * largest) + 1);
    std::vector<const Rows*> wanted(layers.size());
    for (const auto& [layer, tail] : partings) {
        wanted[layer] = wanted[layer] == nullptr
                            ? &tail->wanted
                            : &wanted_by_several_.emplace_back(
                                  united(*layers[layer].set, *wanted[layer], tail->wanted));
    }
    return wanted;
}

StripSweep::Tail StripSweep::make_tail(const TailKey& key, int touched) const {
    const StripLayout::Model& model = *std::get<0>(key);
    const ProfileSet& layer = *std::get<1>(key);
    const SlotMap to_frontier = inverse(spread_over(std::get<2>(key)));
    const auto visit_part = [&](std::size_t part, const ProfileSource::Visitor& visit) {
        for_each_profile(layer, layer.rows, part,
                         [&](Profile profile) { visit(profile.moved(to_frontier), 0); });
    };
    const auto route = std::make_shared<const Route>(
        cut_into_legs(model.order, {model.shared, model.order.taken, touched}, runtime_.halt),
        RouteOptions{{{model.shared, {layer.rows.size() * parts_per_group, visit_part}}}},
        runtime_);
    const SlotMap to_tail = composed(to_frontier, spread_over(route->layout().frontiers.front()));
    const auto is_wanted = [&](Profile profile) {
        return route->is_whole() && route->wants(0, profile.moved(to_tail));
    };
    return {route, rows_where(layer, is_wanted, runtime_.arena)};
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
    const std::shared_ptr<const Route> route =
        saved_tail_.empty() && known != tail_of_length_.end()
            ? known->second->route
            : fit_route([&](int touched) { return make_route(course, touched, runtime_); },
                        machine_of(runtime_));
    if (!route->is_whole()) throw OutOfReach(*shortfall(*route, machine_of(runtime_)));
    tail_.emplace(route, std::move(course.sources), *storage_, PassOptions{stopping_});
}

bool StripSweep::advance_trunk(const Halt& pause, int length) {
    const std::vector<int>& turns = trunk_->route().layout().turns;
    const auto leg = std::ranges::lower_bound(turns, layout_.parting_of(length)) - turns.begin();
    return trunk_->advance(pause, leg);
}

std::optional<BigCount> StripSweep::count_next(const Halt& pause) {
    if (!tail_) {
        if (saved_tail_.empty() && !advance_trunk(pause, lengths_.front())) return {};
        begin_tail(lengths_.front());
    }
    // The tail takes its copy of the trunk's layer first.
    tail_->advance(pause, 0);
    bool is_counted = false;
    const auto sweep = [&](std::size_t item, Arena::Context&) {
        if (item == 0) is_counted = tail_->advance(pause);
        if (item == 1) advance_trunk(pause, lengths_[1]);
    };
    // Both have tables and layers, which a small budget has no room for.
    constexpr double roomy = 4;
    const bool has_room = roomy * (size_.largest_layer + size_.largest_chunk + size_.tables) <
                          static_cast<double>(runtime_.memory.room());
    runtime_.arena.for_each(lengths_.size() > 1 && has_room ? 2 : 1, sweep);
    if (!is_counted) return {};
    BigCount cycles = result_of(*tail_->layer()).cycles;
    tail_.reset();
    saved_tail_.clear();
    lengths_.pop_front();
    return cycles;
}

std::vector<Source> StripSweep::tail_layers() const {
    return tail_ && tail_->has_begun() ? tail_->layers() : saved_tail_;
}

}  // namespace ktour
