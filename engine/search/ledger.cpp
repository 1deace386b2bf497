#include "search/ledger.hpp"

#include <algorithm>

namespace ktour {

Ledger::Ledger(std::size_t stems, SearchState state) : state_(std::move(state)), done_(stems) {
    const auto check = [](bool fits) {
        if (!fits) throw Error("the checkpoint names tasks that this count does not have");
    };
    for (const auto& [first, last] : state_.done) {
        check(first <= last && last <= stems);
        for (std::size_t stem = first; stem < last; ++stem) done_[stem] = true;
    }
    for (const auto& [stem, bookmark] : state_.begun) check(stem < stems && !done_[stem]);
    stems_done_ = std::count(done_.begin(), done_.end(), true);
    state_.done.clear();
}

void Ledger::book(const Receipt& receipt) {
    state_.tours += big(receipt.tally.tours);
    state_.tries += big(receipt.tally.tries);
    state_.tasks += receipt.tasks;
    if (receipt.stem_done) {
        done_[receipt.stem] = true;
        ++stems_done_;
        state_.begun.erase(receipt.stem);
    } else {
        state_.begun[receipt.stem] = receipt.bookmark;
    }
}

SearchState Ledger::state() const {
    SearchState state = state_;
    for (std::size_t stem = 0; stem < done_.size(); ++stem) {
        if (!done_[stem]) continue;
        if (stem == 0 || !done_[stem - 1]) state.done.emplace_back(stem, stem);
        ++state.done.back().second;
    }
    return state;
}

double Ledger::stems_done() const {
    auto stems = static_cast<double>(stems_done_);
    for (const auto& [stem, bookmark] : state_.begun) stems += bookmark.share;
    return stems;
}

}  // namespace ktour
