#include "methods/slice_work.hpp"

#include <cmath>

namespace ktour {

SliceWork::SliceWork(const HalvesContext& context, Pattern pattern, const SliceForecast& forecast,
                     const SavedUnit* saved)
    : context_(context),
      pattern_(std::move(pattern)),
      share_of_join_(forecast.share_of_join),
      join_(context.cut, context.storage, forecast.layers / 2) {
    if (saved == nullptr) return;
    joined_ = count_from(saved->state.at("joined").at(pattern_));
    for (const Side side : {Side::upper, Side::lower}) {
        HalfWork& half = halves_[static_cast<int>(side)];
        half.saved = saved->sources(role_of(side), context.cut[side].order);
        half.is_from_base = half.saved.empty();
    }
}

std::vector<Pattern> SliceWork::begun_in(const Json& state) {
    std::vector<Pattern> patterns;
    if (!state.contains("joined")) return patterns;
    for (const auto& entry : state["joined"].items()) patterns.push_back(entry.key());
    return patterns;
}

std::string SliceWork::role_of(Side side) const {
    return (side == Side::upper ? "upper half " : "lower half ") + pattern_;
}

std::optional<BigCount> SliceWork::advance(const Halt& pause,
                                           const std::array<BaseMaker*, 2>& bases,
                                           Sweeping sweeping) {
    const auto sweep = [&](std::size_t turn) {
        const Side side = turn == 0 ? Side::lower : Side::upper;
        if (!pause.requested()) sweep_half(side, pause, *bases[static_cast<int>(side)]);
    };
    Runtime& runtime = context_.storage.runtime;
    if (sweeping == Sweeping::side_by_side) {
        runtime.arena.for_each(2, [&](std::size_t turn, Arena::Context&) { sweep(turn); });
    } else {
        sweep(0);
        sweep(1);
    }
    runtime.halt.check();
    if (!halves_[0].layer || !halves_[1].layer) return {};
    Layer& upper = *halves_[0].layer;
    Layer& lower = *halves_[1].layer;
    for (HalfWork& half : halves_) {
        half.layer->set_needed(Needed::soon);
        half.gauge.bytes = 0;
    }
    const Bytes bytes = joining_.bytes = upper.bytes() + lower.bytes();
    const double from = joining_.fraction;
    const auto show = [&](Bytes joined) {
        const auto left = static_cast<double>(joining_.bytes -= joined);
        joining_.fraction = std::lerp(1.0, from, left / static_cast<double>(bytes));
    };
    if (!join_.advance(upper, lower, joined_, pause, show)) return {};
    return join_.cycles_in(joined_);
}

void SliceWork::sweep_half(Side side, const Halt& pause, BaseMaker& base) {
    HalfWork& work = halves_[static_cast<int>(side)];
    if (work.layer) return;
    const Half& half = context_.cut[side];
    Storage& storage = context_.storage;
    const Filter at_base = context_.slicing.at_base({pattern_}, side);
    if (!work.pass) {
        Course course{half.order, work.is_from_base ? std::vector{*base.base()} : work.saved,
                      half.order.taken};
        // Where the base lies at the cut, the second says all that the first does.
        course.filters[half.base] = at_base;
        course.filters[half.order.taken] = context_.slicing.at_cut(pattern_, side);
        const std::shared_ptr<const Route> route =
            whole_route(course, context_.forecast.touched, storage.runtime);
        work.pass.emplace(
            route, std::move(course.sources), storage,
            PassOptions{stopping_of(context_.setting), join_.sorting(side), &work.gauge});
        work.saved.clear();
    }
    if (!work.has_read_base) {
        work.pass->advance(pause, 0);
        work.has_read_base = true;
        base.release(at_base);
    }
    if (!work.pass->advance(pause)) return;
    work.layer = work.pass->layer();
    work.layer->set_needed(Needed::late);
    work.gauge.bytes = work.layer->bytes();
    work.pass.reset();
}

void SliceWork::save_into(SavedUnit& unit) const {
    unit.state["joined"][pattern_] = joined_.get_str();
    for (const Side side : {Side::upper, Side::lower}) {
        const HalfWork& work = halves_[static_cast<int>(side)];
        const SweepOrder& order = context_.cut[side].order;
        if (work.layer) {
            unit.add(role_of(side), std::array{Source{work.layer, order.taken}}, order);
        } else if (!work.is_from_base || work.has_read_base) {
            unit.add(role_of(side), work.pass ? work.pass->layers() : work.saved, order);
        }
    }
}

double SliceWork::fraction_done() const {
    return std::lerp((halves_[0].gauge.fraction + halves_[1].gauge.fraction) / 2,
                     joining_.fraction.load(), share_of_join_);
}

Bytes SliceWork::bytes_to_save() const {
    return halves_[0].gauge.bytes + halves_[1].gauge.bytes + joining_.bytes;
}

}  // namespace ktour
