// Which tasks of a search are done, and what they found. One thread owns it; workers send receipts.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "run/big_count.hpp"
#include "search/task_plan.hpp"

namespace ktour {

/// Where to go on within a stem: the tasks before this path, in depth-first order, are done.
struct Bookmark {
    ChoicePath path;
    /// Roughly how much of the stem that is, from 0 to 1.
    double share = 0;
};

/// Tasks that a worker has finished in one stem since its last receipt.
struct Receipt {
    std::size_t stem = 0;
    Tally tally;
    std::uint64_t tasks = 0;
    bool stem_done = false;
    Bookmark bookmark;
};

/// All that a checkpoint keeps of a search. It stays small: stems are handed out in order.
struct SearchState {
    /// The finished stems, as half-open ranges of their places in the plan.
    std::vector<std::pair<std::size_t, std::size_t>> done;
    std::map<std::size_t, Bookmark> begun;
    BigCount tours;
    BigCount tries;
    std::uint64_t tasks = 0;
};

class Ledger {
public:
    /// Throws Error if `state` does not fit a plan of so many stems.
    Ledger(std::size_t stems, SearchState state);

    void book(const Receipt& receipt);

    [[nodiscard]] SearchState state() const;
    [[nodiscard]] const std::vector<bool>& done() const { return done_; }
    [[nodiscard]] const SearchState& totals() const { return state_; }
    [[nodiscard]] bool complete() const { return stems_done_ == done_.size(); }
    /// Finished stems, plus the shares of those begun.
    [[nodiscard]] double stems_done() const;

private:
    SearchState state_;
    std::vector<bool> done_;
    std::size_t stems_done_ = 0;
};

}  // namespace ktour
