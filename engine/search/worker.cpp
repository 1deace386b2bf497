#include "search/worker.hpp"

#include <algorithm>
#include <utility>

#include "search/ending_table.hpp"

namespace ktour {
namespace {

/// A task for whichever worker takes it.
template <class Work>
Arena::Task task_for(SearchContext& search, Work work) {
    return [&search, work = std::move(work)](Arena::Context& thief) {
        search.workers[thief.worker()]->run(work, thief);
    };
}

}  // namespace

Worker::Worker(SearchContext& search, int index)
    : search_(search),
      index_(index),
      cursor_(search.tree.cursor()),
      emitter_(search.instance, search.kind),
      on_tour_([this](std::span<const SquareId> tour) {
          emitter_.emit(search_.tree.roots()[*root_], tour, on_image_);
      }),
      on_image_([this](std::span<const SquareId> tour) {
          ++tally_.tours;
          if (search_.tours != nullptr) search_.tours->send(index_, tour);
      }) {}

void Worker::run(TaskRange tasks, Arena::Context& context) {
    while (tasks.size() > 0) {
        if (search_.pause->requested()) return hand_back(tasks);
        const PrefixTask& task = search_.list.tasks[tasks.first++];
        context.count_task();
        go_to(task.root, search_.list.path(task));
        explore(1, tasks, context);
    }
}

void Worker::run(const Branch& branch, Arena::Context& context) {
    if (search_.pause->requested()) return returned_branches_.push_back(branch);
    TaskRange none;
    if (go_to(branch.root, branch.path)) return explore(branch.share, none, context);
    done_ += branch.share;
}

// Neighbouring tasks differ in their last choices only, so the cursor climbs no further than that.
bool Worker::go_to(std::uint32_t root, std::span<const std::uint8_t> path) {
    if (root_ != root) {
        root_ = root;
        path_.clear();
        cursor_->enter(root);
    }
    const std::size_t common = std::ranges::mismatch(path_, path).in1 - path_.begin();
    for (; path_.size() > common; path_.pop_back()) cursor_->ascend();
    for (const std::uint8_t choice : path.subspan(common)) {
        if (!cursor_->descend(choice)) return false;
        path_.push_back(choice);
    }
    return true;
}

void Worker::explore(double share, TaskRange& later, Arena::Context& context) {
    double given = 0;
    if (cursor_->choices() == 0) {
        const std::optional<unsigned> weight = emitter_.weight(search_.tree.roots()[*root_]);
        if (weight && search_.tours == nullptr) {
            tally_.tours += *weight;
        } else {
            on_tour_(cursor_->tour());
        }
    } else {
        const std::optional<unsigned> weight =
            search_.tours == nullptr ? emitter_.weight(search_.tree.roots()[*root_]) : std::nullopt;
        Walk& walk = weight ? cursor_->count(search_.endings) : cursor_->visit(on_tour_);
        for (;;) {
            const Tally found = walk.advance(search_.tuning.nodes_per_poll);
            tally_ += {found.tours * weight.value_or(0), found.tries};
            if (walk.is_finished()) break;
            if (search_.stopping == Stopping::at_once && search_.halt.requested()) {
                // The whole node goes back, so that the search does not pass for finished.
                returned_branches_.push_back({*root_, path_, share});
                return hand_back(later);
            }
            given += poll(walk, share, later, context);
            show(share * (1 - walk.share_left()) - given);
        }
    }
    done_ += share - given;
    show(0);
}

double Worker::poll(Walk& walk, double share, TaskRange& later, Arena::Context& context) {
    if (search_.tuning.halt_at_first_poll) search_.halt.request();
    const bool pausing = search_.pause->requested() || context.has_failed();
    double given = 0;
    if (pausing) {
        // Deepest first, as this walk would have gone on. Then no pause makes the list much longer.
        std::vector<Walk::Part> parts = walk.give_away(SIZE_MAX);
        for (; !parts.empty(); parts.pop_back())
            given +=
                returned_branches_.emplace_back(branch_of(std::move(parts.back()), share)).share;
        hand_back(later);
        return given;
    }
    while (later.size() > 0 && context.should_share()) give_away(later, context);
    while (context.should_share()) {
        std::vector<Walk::Part> parts = walk.give_away(1);
        if (parts.empty()) break;
        Branch branch = branch_of(std::move(parts.front()), share);
        given += branch.share;
        context.give_away(task_for(search_, std::move(branch)));
    }
    return given;
}

Branch Worker::branch_of(Walk::Part part, double share) const {
    part.path.insert(part.path.begin(), path_.begin(), path_.end());
    return {*root_, std::move(part.path), share * part.share};
}

void Worker::hand_back(TaskRange& tasks) {
    if (tasks.size() > 0) returned_tasks_.push_back(std::exchange(tasks, {}));
}

void Worker::give_away(TaskRange& tasks, Arena::Context& context) {
    const std::size_t middle = tasks.first + tasks.size() / 2;
    context.give_away(task_for(search_, TaskRange{middle, std::exchange(tasks.last, middle)}));
}

void Worker::show(double done_in_walk) {
    constexpr auto relaxed = std::memory_order_relaxed;
    gauges_.tours.store(static_cast<double>(emptied_.tours + tally_.tours), relaxed);
    gauges_.tries.store(static_cast<double>(emptied_.tries + tally_.tries), relaxed);
    gauges_.done.store(done_ + done_in_walk, relaxed);
    if (search_.tours != nullptr) search_.tours->flush(index_);
    if (search_.endings != nullptr && search_.endings->wants_to_grow()) search_.pause->request();
}

void Worker::empty_into(SearchState& state) {
    state.tours += big(tally_.tours);
    state.tries += big(tally_.tries);
    emptied_ += std::exchange(tally_, {});
    std::ranges::move(std::exchange(returned_tasks_, {}), std::back_inserter(state.waiting));
    std::ranges::move(std::exchange(returned_branches_, {}), std::back_inserter(state.branches));
}

}  // namespace ktour
