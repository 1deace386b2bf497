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

/// A node takes time in proportion to the words of a bitboard.
int nodes_per_poll(const SearchContext& search) {
    const int words = std::max(1, search.instance.graph->size() / 64);
    return std::max(1, search.tuning.nodes_per_poll / words);
}

}  // namespace

Worker::Worker(SearchContext& search, int index)
    : search_(search),
      index_(index),
      nodes_per_poll_(nodes_per_poll(search)),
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
    Branch branch{.share = 1};
    while (tasks.size() > 0) {
        if (search_.pause->requested()) return hand_back(tasks);
        const PrefixTask& task = search_.list.tasks[tasks.first++];
        context.count_task();
        go_to(task.root, search_.list.path(task));
        branch.root = task.root;
        branch.path = path_;
        explore(branch, tasks, context);
    }
}

void Worker::run(Branch branch, Arena::Context& context) {
    TaskRange none;
    do {
        if (search_.pause->requested()) return returned_branches_.push_back(std::move(branch));
        if (go_to(branch.root, branch.path)) {
            explore(branch, none, context);
        } else {
            done_ += branch.share;
        }
    } while (branch.move_on());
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

void Worker::explore(Branch& branch, TaskRange& later, Arena::Context& context) {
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
            const Tally found = walk.advance(nodes_per_poll_);
            tally_ += {found.tours * weight.value_or(0), found.tries};
            if (walk.is_finished()) break;
            given += poll(walk, branch, later, context);
            show(branch.share * (1 - walk.share_left()) - given);
        }
    }
    done_ += branch.share - given;
    show(0);
}

double Worker::poll(Walk& walk, Branch& branch, TaskRange& later, Arena::Context& context) {
    if (search_.tuning.halt_at_first_poll) search_.halt.request();
    double given = 0;
    if (search_.pause->requested() || context.has_failed()) {
        hand_back(later);
        std::optional<Branch> rest = walk.take_untried(SIZE_MAX, branch);
        if (!rest) return 0;
        given = rest->whole_share();
        // One branch for all that this worker holds, so that pauses do not multiply them.
        const std::vector<Offshoot> above = std::exchange(branch.offshoots, {});
        rest->offshoots.insert(rest->offshoots.begin(), above.begin(), above.end());
        returned_branches_.push_back(*std::move(rest));
        return given;
    }
    while (later.size() > 0 && context.should_share()) give_away(later, context);
    while (!branch.offshoots.empty() && context.should_share())
        context.give_away(task_for(search_, branch.split_off()));
    while (context.should_share()) {
        std::optional<Branch> part = walk.take_untried(1, branch);
        if (!part) break;
        given += part->share;
        context.give_away(task_for(search_, *std::move(part)));
    }
    return given;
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
