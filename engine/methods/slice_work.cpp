#include "methods/slice_work.hpp"

#include <cmath>

namespace ktour {
namespace {

const char* role_of(Side side) { return side == Side::upper ? "upper half" : "lower half"; }

}  // namespace

SliceWork::SliceWork(const HalvesContext& context, Pattern pattern, const SavedUnit* saved)
    : context_(context), pattern_(std::move(pattern)) {
    if (saved == nullptr) return;
    joined_ = count_from(saved->state.at("slice").at("joined"));
    for (const Side side : {Side::upper, Side::lower}) {
        HalfWork& half = halves_[static_cast<int>(side)];
        half.saved = saved->sources(role_of(side), context.cut[side].order);
        half.is_from_base = half.saved.empty();
    }
}

std::optional<BigCount> SliceWork::advance(const Halt& pause,
                                           const std::array<BaseMaker*, 2>& bases,
                                           std::pair<double, double> fractions) {
    double part = 0;
    for (const Side side : {Side::lower, Side::upper}) {
        const auto half = static_cast<int>(side);
        part += half_of_slice;
        if (!sweep_half(side, pause, *bases[half],
                        std::lerp(fractions.first, fractions.second, part)))
            return {};
    }
    Layer& upper = *halves_[0].layer;
    Layer& lower = *halves_[1].layer;
    for (Layer* const layer : {&upper, &lower}) layer->set_needed(Needed::soon);
    Gauge& gauge = context_.gauge;
    const Bytes bytes = gauge.bytes = upper.bytes() + lower.bytes();
    const double from = gauge.fraction;
    const auto show = [&](Bytes joined) {
        const auto left = static_cast<double>(gauge.bytes -= joined);
        gauge.fraction =
            std::lerp(std::max(from, fractions.second), from, left / static_cast<double>(bytes));
    };
    if (!context_.join.advance(upper, lower, joined_, pause, show)) return {};
    return context_.join.cycles_in(joined_);
}

bool SliceWork::sweep_half(Side side, const Halt& pause, BaseMaker& base, double fraction_at_end) {
    HalfWork& work = halves_[static_cast<int>(side)];
    if (work.layer) return true;
    const Half& half = context_.cut[side];
    Storage& storage = context_.storage;
    const Filter at_base = context_.slicing.at_base({pattern_}, side);
    if (!work.pass) {
        Course course{half.order, work.is_from_base ? std::vector{*base.base()} : work.saved,
                      half.order.taken};
        // Where the base lies at the cut, the second says all that the first does.
        course.filters[half.base] = at_base;
        course.filters[half.order.taken] = context_.slicing.at_cut(pattern_, side);
        const std::shared_ptr<const Route> route = fit_route(course, storage.runtime);
        if (!route->is_whole()) throw OutOfReach(*shortfall(*route, machine_of(storage.runtime)));
        work.pass.emplace(route, std::move(course.sources), storage,
                          PassOptions{stopping_of(context_.setting), context_.join.sorting(side),
                                      &context_.gauge, fraction_at_end});
        work.saved.clear();
    }
    if (!work.has_read_base) {
        work.pass->advance(pause, 0);
        work.has_read_base = true;
        base.release(at_base);
    }
    if (!work.pass->advance(pause)) return false;
    work.layer = work.pass->layer();
    work.layer->set_needed(Needed::late);
    work.pass.reset();
    return true;
}

void SliceWork::save_into(SavedUnit& unit) const {
    unit.state["slice"] = {{"pattern", pattern_}, {"joined", joined_.get_str()}};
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

}  // namespace ktour
