#include "methods/slice_list.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

#include "stored/saved.hpp"

namespace ktour {

SliceList::SliceList(std::vector<Slice> slices, unsigned rechecks, const Json* saved)
    : slices_(std::move(slices)) {
    if (saved != nullptr) read(*saved);
    std::optional<Pattern> in_hand;
    if (saved != nullptr && saved->contains("slice"))
        in_hand = saved->at("slice").at("pattern").get<Pattern>();

    std::int64_t to_draw = rechecks;
    std::set<const Slice*> to_recheck;
    std::vector<const Slice*> candidates;
    for (const Slice& slice : slices_) {
        const bool rechecked = done_.contains(slice.pattern) && done_[slice.pattern].rechecked;
        const bool has_begun = in_hand && slice.flipped == in_hand;
        if (has_begun) to_recheck.insert(&slice);
        if (slice.flipped && !rechecked && !has_begun) candidates.push_back(&slice);
        to_draw -= rechecked || has_begun ? 1 : 0;
    }
    std::ranges::shuffle(candidates, std::mt19937(std::random_device()()));
    to_recheck.insert(
        candidates.begin(),
        candidates.begin() + std::clamp<std::int64_t>(to_draw, 0, std::ssize(candidates)));

    std::size_t known = 0;
    for (const Slice& slice : slices_) {
        known += done_.count(slice.pattern);
        size_of_all_ += done_.contains(slice.pattern) ? slice.size : 0;
        if (!done_.contains(slice.pattern)) entries_.push_back({&slice, slice.pattern});
        if (to_recheck.contains(&slice)) entries_.push_back({&slice, *slice.flipped});
    }
    for (const Entry& entry : entries_) size_left_ += entry.slice->size;
    size_of_all_ += size_left_;
    const auto begun = std::ranges::find(entries_, in_hand, &Entry::pattern);
    if (known != done_.size() || (in_hand && begun == entries_.end()))
        throw Unfit("names slices that this count does not have");
    if (in_hand) std::rotate(entries_.begin(), begun, begun + 1);
}

void SliceList::read(const Json& saved) {
    for (const auto& slice : saved.at("slices").items())
        done_[slice.key()] = {count_from(slice.value())};
    for (const Json& pattern : saved.value("rechecked", Json::array())) {
        if (!done_.contains(pattern.get<Pattern>())) throw Unfit();
        done_[pattern.get<Pattern>()].rechecked = true;
    }
}

void SliceList::note(const BigCount& cycles) {
    const auto& [slice, pattern] = entries_[next_++];
    size_left_ -= slice->size;
    if (cycles % slice->swept != 0) throw_failed_check();
    const BigCount each = cycles / slice->swept;
    Counted& known = done_.try_emplace(slice->pattern, Counted{each}).first->second;
    if (each != known.cycles) {
        throw Error(fmt::format(
            "slice {} has {} tours, but its mirror image {} has {}, so the count is withheld",
            slice->pattern, known.cycles.get_str(), pattern, each.get_str()));
    }
    known.rechecked = pattern != slice->pattern;
}

SliceCount SliceList::count_of(const Slice& slice, unsigned directions) const {
    const Counted& counted = done_.at(slice.pattern);
    return {slice.pattern, slice.equals, counted.cycles * directions, counted.rechecked};
}

void SliceList::save_into(Json& state) const {
    state["slices"] = Json::object();
    for (const auto& [pattern, slice] : done_) {
        state["slices"][pattern] = slice.cycles.get_str();
        if (slice.rechecked) state["rechecked"].push_back(pattern);
    }
}

}  // namespace ktour
