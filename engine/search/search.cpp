#include "search/search.hpp"

#include <algorithm>
#include <utility>

#include "search/ending_table.hpp"

namespace ktour {
namespace {

/// Tiny tasks go to the arena in ranges, so that there are at most about this many.
constexpr std::size_t most_ranges = 4096;

/// Sorts ranges, and joins those that meet.
void tidy(std::vector<TaskRange>& ranges) {
    std::ranges::sort(ranges, {}, &TaskRange::first);
    std::vector<TaskRange> joined;
    for (const TaskRange range : ranges) {
        if (!joined.empty() && joined.back().last == range.first) {
            joined.back().last = range.last;
        } else if (range.size() > 0) {
            joined.push_back(range);
        }
    }
    ranges = std::move(joined);
}

}  // namespace

SearchState first_state(const TaskList& list) {
    SearchState state;
    if (!list.tasks.empty()) state.waiting = {{0, list.tasks.size()}};
    for (const std::uint64_t tries : list.root_tries) state.tries += big(tries);
    return state;
}

Search::Search(SearchContext context, Arena& arena, SearchState state)
    : context_(std::move(context)),
      arena_(arena),
      state_(std::move(state)),
      earlier_{static_cast<double>(context_.list.tasks.size()), state_.tours, state_.tries} {
    for (const TaskRange range : state_.waiting) earlier_.done -= static_cast<double>(range.size());
    for (const Branch& branch : state_.branches) earlier_.done -= branch.whole_share();
    for (int worker = 0; worker < arena.threads(); ++worker) {
        context_.workers.push_back(std::make_unique<Worker>(context_, worker));
    }
}

void Search::run(const Halt& pause, std::size_t end) {
    const auto has_work = [&] {
        return !state_.branches.empty() ||
               (!state_.waiting.empty() && state_.waiting.front().first < end);
    };
    while (has_work() && !pause.requested()) {
        EndingTable* const endings = context_.endings;
        if (endings != nullptr && endings->wants_to_grow()) {
            endings->grow(arena_, context_.halt);
            continue;
        }
        // Workers request this one themselves when the table has filled.
        Halt own_pause(&pause);
        run_until_paused(own_pause, end);
    }
}

void Search::run_until_paused(Halt& pause, std::size_t end) {
    const std::vector<Branch> branches = std::exchange(state_.branches, {});
    std::vector<TaskRange> ranges;
    const std::size_t size = context_.list.tasks.size() / most_ranges + 1;
    for (TaskRange& waiting : state_.waiting) {
        while (waiting.first < std::min(waiting.last, end)) {
            ranges.push_back({waiting.first, std::min({waiting.first + size, waiting.last, end})});
            waiting.first = ranges.back().last;
        }
    }

    std::vector<char> taken(branches.size() + ranges.size());
    const auto take = [&](std::size_t item, Arena::Context& context) {
        taken[item] = 1;
        Worker& worker = *context_.workers[context.worker()];
        if (item < branches.size()) return worker.run(branches[item], context);
        worker.run(ranges[item - branches.size()], context);
    };
    context_.pause = &pause;
    arena_.for_each(taken.size(), take, pause);

    for (const auto& worker : context_.workers) worker->empty_into(state_);
    for (std::size_t item = 0; item < taken.size(); ++item) {
        if (taken[item] != 0) continue;
        if (item < branches.size()) {
            state_.branches.push_back(branches[item]);
        } else {
            state_.waiting.push_back(ranges[item - branches.size()]);
        }
    }
    tidy(state_.waiting);
}

SearchProgress Search::progress() const {
    SearchProgress progress = earlier_;
    for (const auto& worker : context_.workers) {
        const Gauges& gauges = worker->gauges();
        progress.tours += BigCount(gauges.tours.load(std::memory_order_relaxed));
        progress.tries += BigCount(gauges.tries.load(std::memory_order_relaxed));
        progress.done += gauges.done.load(std::memory_order_relaxed);
    }
    return progress;
}

}  // namespace ktour
