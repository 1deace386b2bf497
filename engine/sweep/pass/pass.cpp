#include "sweep/pass/pass.hpp"

#include <cmath>

namespace ktour {

Pass::Pass(std::shared_ptr<const Route> route, std::vector<Source> sources, Storage& storage,
           PassOptions options)
    : route_(std::move(route)),
      storage_(storage),
      options_(std::move(options)),
      fraction_at_start_(options_.gauge != nullptr ? options_.gauge->fraction.load() : 0),
      seats_(storage.runtime),
      sources_(std::move(sources)) {}

Pass::Pass(std::shared_ptr<const Route> route, std::size_t leg, std::shared_ptr<Layer> kept,
           Storage& storage)
    : Pass(std::move(route), {}, storage) {
    leg_ = leg;
    before_ = std::move(kept);
}

std::shared_ptr<Layer> Pass::make_layer(std::size_t leg) {
    const bool is_last = leg == route_->legs().size();
    auto layer = std::make_shared<Layer>(
        storage_.store, is_last ? options_.last : storage_.sorting_for(*route_, leg));
    // A state and its mirror image may both arrive from the leg before.
    layer->copies = leg > 0 ? 2 : 0;
    const auto enters = [&](const Source& source) {
        return source.turn == route_->layout().turns[leg];
    };
    for (const Source& source : sources_) {
        if (enters(source)) enter(source, *route_, leg, *layer, storage_.runtime);
    }
    std::erase_if(sources_, enters);
    return layer;
}

bool Pass::advance(const Halt& pause, std::size_t leg) {
    if (!before_) before_ = make_layer(leg_);
    while (leg_ < std::min(leg, route_->legs().size())) {
        if (!cross_leg(pause, false)) return false;
    }
    show(0);
    return true;
}

std::shared_ptr<Layer> Pass::cross_keeping() {
    advance(Halt(), leg_);
    std::shared_ptr<Layer> kept = before_;
    cross_leg(Halt(), true);
    return kept;
}

bool Pass::cross_leg(const Halt& pause, bool keeps) {
    const LiveLeg& leg = *route_->legs()[leg_];
    const Halt& halt = storage_.runtime.halt;
    if (!after_) {
        if (options_.gauge != nullptr) options_.gauge->bytes = before_->bytes();
        after_ = make_layer(leg_ + 1);
    }
    seats_.insist_on(table_bytes(leg));
    const Crossing crossing{
        leg, *before_, *after_, options_.stopping, keeps, route_->leaves_blocks(), storage_};
    std::vector<Bytes> needs(before_->bins());
    for (std::size_t bin = 0; bin < needs.size(); ++bin) needs[bin] = crossing.room_for(bin);
    const bool crossed = storage_.workspace.work_through(
        needs, seats_.size(), [&](std::size_t bin, std::size_t seat, std::span<std::byte> buffer) {
            if (halt.requested() || pause.requested()) return false;
            crossing.cross(bin, seats_[seat], buffer);
            show(before_->sorting().loads[bin].work / std::max(1.0, leg.work) *
                 route_->share_of(leg_));
            return true;
        });
    if (!crossed) {
        halt.check();
        return false;
    }
    before_ = std::exchange(after_, nullptr);
    ++leg_;
    return true;
}

void Pass::show(double more_done) {
    if (options_.gauge == nullptr) return;
    const double done = leg_ == route_->legs().size() ? 1 : std::min(1.0, done_ += more_done);
    options_.gauge->fraction =
        std::lerp(fraction_at_start_, std::max(fraction_at_start_, options_.fraction_at_end), done);
    options_.gauge->turn = route_->layout().turns[leg_];
}

Source Pass::source_of(std::shared_ptr<const Layer> layer, std::size_t leg) const {
    const Legs& legs = route_->layout();
    return {std::move(layer), legs.turns[leg], inverse(spread_over(legs.frontiers[leg]))};
}

std::vector<Source> Pass::layers() const {
    std::vector<Source> layers = sources_;
    if (before_) layers.push_back(source_of(before_, leg_));
    if (after_) layers.push_back(source_of(after_, leg_ + 1));
    return layers;
}

// It has one profile, with no ends: one counter a block.
SweepResult result_of(const Layer& last) {
    SweepResult result;
    for (std::size_t bin = 0; bin < last.bins(); ++bin) {
        std::vector<std::byte> counter;
        const auto add_counter = [&] {
            BigCount cycles;
            mpz_import(cycles.get_mpz_t(), counter.size(), -1, 1, 0, 0, counter.data());
            result.cycles += cycles;
            counter.clear();
        };
        const ByteSink gather = [&](std::span<const std::byte> piece) {
            counter.insert(counter.end(), piece.begin(), piece.end());
        };
        walk_bin(last, {bin}, Halt(), [&](const BlockHeader& header) {
            add_counter();
            result.check += header.check;
            return &gather;
        });
        add_counter();
    }
    if (result.cycles % big(Residue::modulus) != big(result.check.value())) throw_failed_check();
    return result;
}

}  // namespace ktour
