#include "methods/slice_list.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

#include "stored/saved.hpp"

namespace ktour {

SliceList::SliceList(std::vector<Slice> slices, unsigned rechecks, const Json* saved,
                     const std::vector<Pattern>& begun)
    : slices_(std::move(slices)) {
    if (saved != nullptr) read(*saved);
    const auto is_begun = [&](const Pattern& pattern) {
        return std::ranges::count(begun, pattern) > 0;
    };

    std::int64_t to_draw = rechecks;
    std::set<const Slice*> to_recheck;
    std::vector<const Slice*> candidates;
    for (const Slice& slice : slices_) {
        const bool rechecked = done_.contains(slice.pattern) && done_[slice.pattern].rechecked;
        const bool has_begun = slice.flipped && is_begun(*slice.flipped);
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
        if (!done_.contains(slice.pattern)) entries_.push_back({&slice, slice.pattern});
        if (to_recheck.contains(&slice)) entries_.push_back({&slice, *slice.flipped});
    }
    std::vector<Entry> first;
    std::ranges::copy_if(entries_, std::back_inserter(first), is_begun, &Entry::pattern);
    std::erase_if(entries_, [&](const Entry& entry) { return is_begun(entry.pattern); });
    entries_.insert(entries_.begin(), first.begin(), first.end());
    if (known != done_.size() || first.size() != begun.size())
        throw Unfit("names slices that this count does not have");
}

void SliceList::read(const Json& saved) {
    for (const auto& slice : saved.at("slices").items())
        done_[slice.key()] = {count_from(slice.value())};
    for (const Json& pattern : saved.value("rechecked", Json::array())) {
        if (!done_.contains(pattern.get<Pattern>())) throw Unfit();
        done_[pattern.get<Pattern>()].rechecked = true;
    }
}

bool SliceList::note(const Entry& entry, const BigCount& cycles) {
    const auto [slice, pattern] = entry;
    std::erase_if(entries_,
                  [swept = pattern](const Entry& other) { return other.pattern == swept; });
    if (cycles % slice->swept != 0) throw_failed_check();
    const BigCount each = cycles / slice->swept;
    Counted& known = done_.try_emplace(slice->pattern, Counted{each}).first->second;
    if (each != known.cycles) {
        throw Error(fmt::format(
            "slice {} has {} tours, but its mirror image {} has {}, so the count is withheld",
            slice->pattern, known.cycles.get_str(), pattern, each.get_str()));
    }
    known.rechecked = pattern != slice->pattern;
    return std::ranges::count(entries_, slice, &Entry::slice) == 0;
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
