#include "methods/slice_runner.hpp"

namespace ktour {

/// One call of `advance`.
struct SliceRunner::Round {
    /// Requested too when a slice fails, so that the others end.
    Halt pause;
    const std::array<BaseMaker*, 2>& bases;
    const Listener& listener;
    /// Slices may run side by side while they need no more than this together.
    double allowance = 0;
    /// What each needs: its forecast, or its copies of the base if those are more.
    std::map<Pattern, double> bytes{};
    double bytes_running = 0;
    double bytes_begun = 0;
};

SliceRunner::SliceRunner(const HalvesContext& context, SliceList& list, const SavedUnit* saved)
    : context_(context), list_(list) {
    for (const Slice& slice : list.slices())
        work_finished_ += list.is_done(slice) ? forecast_of(slice).cost.work : Seconds(0);
    work_in_all_ = work_finished_;
    for (const SliceList::Entry& entry : list.to_sweep())
        work_in_all_ += forecast_of(*entry.slice).cost.work;
    if (saved == nullptr) return;
    const std::vector<Pattern> patterns = SliceWork::begun_in(saved->state);
    for (const SliceList::Entry& entry : list.to_sweep()) {
        if (std::ranges::count(patterns, entry.pattern) > 0) begin(entry, saved);
    }
}

const SliceForecast& SliceRunner::forecast_of(const Slice& slice) const {
    return context_.forecast.slices.at(slice.pattern);
}

double SliceRunner::bytes_for(const Slice& slice) const {
    // Each thread has tables for one of the halves or for the join, and a route may be twice its
    // forecast.
    constexpr double tables_per_thread = 2 << 20;
    const SliceForecast& forecast = forecast_of(slice);
    return forecast.layers + 2 * forecast.routes +
           tables_per_thread * context_.storage.runtime.arena.threads();
}

void SliceRunner::advance(const Halt& pause, const std::array<BaseMaker*, 2>& bases,
                          const Listener& listener) {
    // More than the largest slice needs alone is taken only where many threads are to be kept busy.
    constexpr double bytes_per_thread = 48 << 20;
    Runtime& runtime = context_.storage.runtime;
    double wanted = bytes_per_thread * runtime.arena.takers();
    for (const SliceList::Entry& entry : list_.to_sweep())
        wanted = std::max(wanted, bytes_for(*entry.slice));
    if (!std::exchange(has_told_bases_, true)) tell(bases);
    for (auto& [pattern, begun] : begun_) begun.is_running = false;
    Round round{Halt(&pause), bases, listener,
                std::min(wanted, room_for_slices * static_cast<double>(runtime.memory.room()))};
    for (const SliceList::Entry& entry : list_.to_sweep()) {
        Bytes copies = 0;
        for (const Side side : {Side::upper, Side::lower}) {
            copies += bases[static_cast<int>(side)]->bytes_in(
                context_.slicing.at_base({entry.pattern}, side));
        }
        round.bytes[entry.pattern] = std::max(bytes_for(*entry.slice), static_cast<double>(copies));
    }
    runtime.arena.for_each(1, [&](std::size_t, Arena::Context& task) { serve(round, task); });
    runtime.halt.check();
}

void SliceRunner::tell(const std::array<BaseMaker*, 2>& bases) const {
    for (const SliceList::Entry& entry : list_.to_sweep()) {
        for (const Side side : {Side::upper, Side::lower})
            bases[static_cast<int>(side)]->expect(context_.slicing.at_base({entry.pattern}, side));
    }
    for (BaseMaker* const base : bases) base->drop_unexpected();
}

void SliceRunner::serve(Round& round, Arena::Context& task) try {
    std::unique_lock lock(mutex_);
    while (const std::optional<SliceList::Entry> entry = next_entry(round)) {
        const double bytes = round.bytes.at(entry->pattern);
        Begun& begun = begin(*entry, nullptr);
        begun.is_running = true;
        round.bytes_running += bytes;
        const bool could_have_begun_at_once = (round.bytes_begun += bytes) <= round.allowance;
        const bool has_more = next_entry(round).has_value();
        lock.unlock();
        if (has_more && task.should_share())
            task.give_away([this, &round](Arena::Context& helper) { serve(round, helper); });
        if (could_have_begun_at_once) task.begin_item();
        const std::optional<BigCount> cycles =
            begun.work->advance(round.pause, round.bases,
                                bytes_for(*entry->slice) <= round.allowance ? Sweeping::side_by_side
                                                                            : Sweeping::in_turn);
        if (!cycles) return;
        const std::lock_guard telling(telling_);
        lock.lock();
        std::unique_ptr<SliceWork> finished = std::move(begun.work);
        begun_.erase(entry->pattern);
        work_finished_ += forecast_of(*entry->slice).cost.work;
        round.bytes_running = std::max(0.0, round.bytes_running - bytes);
        const bool is_done = list_.note(*entry, *cycles);
        lock.unlock();
        finished.reset();
        if (is_done) round.listener(*entry->slice);
        lock.lock();
    }
} catch (...) {
    round.pause.request();
    throw;
}

// A recheck waits for its slice.
std::optional<SliceList::Entry> SliceRunner::next_entry(const Round& round) const {
    if (round.pause.requested()) return {};
    const auto is_running = [](const auto& begun) { return begun.second.is_running; };
    const bool is_alone = std::ranges::none_of(begun_, is_running);
    for (const SliceList::Entry& entry : list_.to_sweep()) {
        const auto begun = begun_.find(entry.pattern);
        if ((begun != begun_.end() && is_running(*begun)) || !list_.can_begin(entry)) continue;
        if (is_alone || round.bytes_running + round.bytes.at(entry.pattern) <= round.allowance)
            return entry;
        break;
    }
    return {};
}

SliceRunner::Begun& SliceRunner::begin(const SliceList::Entry& entry, const SavedUnit* saved) {
    if (const auto known = begun_.find(entry.pattern); known != begun_.end()) return known->second;
    auto work =
        std::make_unique<SliceWork>(context_, entry.pattern, forecast_of(*entry.slice), saved);
    return begun_[entry.pattern] = {entry, std::move(work)};
}

void SliceRunner::save_into(SavedUnit& unit) const {
    for (const auto& [pattern, begun] : begun_) begun.work->save_into(unit);
}

void SliceRunner::drop_begun() {
    const std::lock_guard lock(mutex_);
    begun_.clear();
}

Seconds SliceRunner::work_done() const {
    const std::lock_guard lock(mutex_);
    Seconds work = work_finished_;
    for (const auto& [pattern, begun] : begun_)
        work += forecast_of(*begun.entry.slice).cost.work * begun.work->fraction_done();
    return work;
}

Bytes SliceRunner::bytes_to_save() const {
    const std::lock_guard lock(mutex_);
    Bytes bytes = 0;
    for (const auto& [pattern, begun] : begun_) bytes += begun.work->bytes_to_save();
    return bytes;
}

}  // namespace ktour
