#include "table/series_count.hpp"

#include "methods/sweeping.hpp"

namespace ktour {

SeriesCount::SeriesCount(std::string series, const StripLayout& layout,
                         const std::vector<int>& lengths, const SavedUnit* saved, Runtime& runtime,
                         Stopping stopping, Listener listener)
    : series_(std::move(series)), layout_(layout), listener_(std::move(listener)) {
    std::vector<Source> trunk{first_layer()};
    std::vector<Source> tail;
    if (saved != nullptr) {
        trunk = saved->sources("trunk", layout.trunk());
        if (saved->state.at("lengths").at(0) == lengths.front())
            tail = saved->sources("tail", layout.model_of(lengths.front()).order);
        const std::size_t first_to_part = tail.empty() ? 0 : 1;
        const auto is_past = [&](const Source& source) {
            return first_to_part < lengths.size() &&
                   source.turn > layout.parting_of(lengths[first_to_part]);
        };
        if (trunk.empty() || std::ranges::any_of(trunk, is_past)) throw Unfit();
        gauge_.fraction = saved->state.at("done").get<double>();
    }
    sweep_.emplace(layout, lengths, std::move(trunk), std::move(tail), runtime,
                   PassOptions{.stopping = stopping, .gauge = &gauge_});
}

void SeriesCount::advance(const Halt& pause) {
    const int length = sweep_->lengths().front();
    if (std::optional<BigCount> cycles = sweep_->count_next(pause))
        listener_(length, std::move(*cycles));
}

SavedUnit SeriesCount::saved() const {
    SavedUnit unit{{{"series", series_},
                    {"trunk", layout_.strip().trunk_length},
                    {"lengths", sweep_->lengths()},
                    {"done", gauge_.fraction.load()}}};
    if (is_finished()) return unit;
    unit.add("trunk", sweep_->trunk_layers(), layout_.trunk());
    unit.add("tail", sweep_->tail_layers(), layout_.model_of(sweep_->lengths().front()).order);
    return unit;
}

Status SeriesCount::status() const { return status_of(gauge_, layout_.trunk().taken); }

}  // namespace ktour
