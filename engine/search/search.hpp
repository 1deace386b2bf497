// A search in progress: its tasks in the arena, and the workers' results merging without a lock.
#pragma once

#include "search/worker.hpp"

namespace ktour {

struct SearchProgress {
    /// In tasks, and parts of them.
    double done = 0;
    /// With those of running tasks, so never a basis for a result.
    BigCount tours;
    BigCount tries;
};

/// `run` works on one thread. Only `progress` may be called meanwhile.
class Search {
public:
    Search(SearchContext context, Arena& arena, SearchState state);

    /// Works until the branches and all tasks before `end` are done, or until `pause` is requested.
    /// Whatever is unfinished is then in `state`.
    void run(const Halt& pause, std::size_t end = SIZE_MAX);

    [[nodiscard]] const SearchState& state() const { return state_; }
    [[nodiscard]] SearchProgress progress() const;

private:
    /// One stretch of work between two pauses.
    void run_until_paused(Halt& pause, std::size_t end);

    SearchContext context_;
    Arena& arena_;
    SearchState state_;
    /// What earlier runs had done.
    SearchProgress earlier_;
};

/// A search of which nothing is done.
[[nodiscard]] SearchState first_state(const TaskList& list);

}  // namespace ktour
