// One thread's part of a search. It runs tasks and branches on its own cursor, and keeps its own
// tally and its own list of what it hands back, so workers share nothing but the table of endings.
#pragma once

#include <atomic>
#include <memory>

#include "runtime/arena.hpp"
#include "search/emitter.hpp"
#include "search/search_state.hpp"
#include "search/task_list.hpp"
#include "search/tour_queue.hpp"

namespace ktour {

class Worker;

/// What all workers of a search share.
struct SearchContext {
    const Instance& instance;
    TreeKind kind;
    const Tree& tree;
    const TaskList& list;
    const Tuning& tuning;
    /// Null for a search without a table.
    EndingTable* endings;
    /// Where the tours go; null if only their number is wanted.
    TourQueue* tours;
    Halt& halt;
    /// While this is requested, workers hand back their work. It includes `halt`.
    Halt* pause = nullptr;
    std::vector<std::unique_ptr<Worker>> workers{};
};

/// A worker's totals as of its last poll, which any thread may read. For progress lines only.
struct Gauges {
    std::atomic<double> tours{0};
    std::atomic<double> tries{0};
    /// In tasks, and parts of them.
    std::atomic<double> done{0};
    static_assert(std::atomic<double>::is_always_lock_free);
};

class alignas(128) Worker {
public:
    Worker(SearchContext& search, int index);

    // Each returns when its work is done, given away or handed back.
    void run(TaskRange tasks, Arena::Context& context);
    void run(Branch branch, Arena::Context& context);

    /// Moves its tally, and what it has handed back, into `state`. Only while it is at rest.
    void empty_into(SearchState& state);

    [[nodiscard]] const Gauges& gauges() const { return gauges_; }

private:
    /// False if the node is a dead end.
    bool go_to(std::uint32_t root, std::span<const std::uint8_t> path);
    /// Enumerates below the cursor's node, which is that of `branch`. Its offshoots and `later` are
    /// what this worker holds for afterwards.
    void explore(Branch& branch, TaskRange& later, Arena::Context& context);
    /// Shares work with idle workers, or hands it all back. Returns the share that left the walk.
    double poll(Walk& walk, Branch& branch, TaskRange& later, Arena::Context& context);
    void hand_back(TaskRange& tasks);
    void give_away(TaskRange& tasks, Arena::Context& context);
    void show(double done_in_walk);

    SearchContext& search_;
    int index_;
    const int nodes_per_poll_;
    std::unique_ptr<Cursor> cursor_;
    /// Where the cursor stands.
    std::optional<std::uint32_t> root_;
    ChoicePath path_;

    Emitter emitter_;
    /// Takes each tour that the tree meets, and each that it stands for.
    TourSink on_tour_;
    TourSink on_image_;

    Tally tally_;
    std::vector<TaskRange> returned_tasks_;
    std::vector<Branch> returned_branches_;
    /// What `empty_into` has taken, and the tasks done, for the gauges.
    Tally emptied_;
    double done_ = 0;
    Gauges gauges_;
};

}  // namespace ktour
