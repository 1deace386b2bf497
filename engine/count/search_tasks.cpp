// The tasks of a search, whether it counts or lists.
#include <algorithm>

#include "count/search_json.hpp"
#include "count/search_method.hpp"
#include "search/ending_table.hpp"

namespace ktour {
namespace {

EndingTable* table_for(Run& run, const SampledTree& tree, const TourOutlet* outlet) {
    if (outlet != nullptr || !run.tuning.remember_endings ||
        !has_endings(tree.instance, tree.kind)) {
        return nullptr;
    }
    // The program and its list of tasks take about this much.
    constexpr Bytes reserve = 24 << 20;
    const Bytes budget = run.budget();
    if (!run.endings)
        run.endings = std::make_shared<EndingTable>(budget - std::min(budget / 2, reserve));
    return run.endings.get();
}

class SearchTasks final : public Tasks {
public:
    SearchTasks(Run& run, const SampledTree& tree, TaskList list, const TourOutlet* outlet)
        : run_(run),
          tree_(tree),
          list_(std::move(list)),
          outlet_(outlet),
          queue_(outlet == nullptr ? nullptr
                                   : std::make_unique<TourQueue>(run.arena.threads(),
                                                                 outlet->make_encoder, run.halt())),
          endings_(table_for(run, tree, outlet)),
          repeats_(outlet != nullptr ? 1 : Emitter(tree.instance, tree.kind).repeats()),
          search_({tree.instance, tree.kind, *tree.tree, list_, run.tuning, endings_, queue_.get(),
                   run.supervisor.halt()},
                  run.arena, state_to_begin_with()) {
        const bool whole = !run.checkpoint.stored().current && run.options.shard.count == 1;
        if (tree.kind == TreeKind::naive && whole) start_ = Start{0, 0, 0, search_.state().tries};
    }

    [[nodiscard]] std::uint64_t fingerprint() const override { return list_.order_fingerprint; }

    void announce() const override {
        run_.observer.search_begins({run_.report.method, run_.arena.threads(), list_.split_depth,
                                     list_.task_depth, list_.tasks.size(),
                                     endings_ != nullptr ? endings_->most_bytes() : 0});
    }

    void run(const Halt& pause) override {
        if (!start_) return search_.run(pause);
        while (start_->end < list_.tasks.size() && list_.tasks[start_->end].root == start_->root) {
            ++start_->end;
        }
        search_.run(pause, start_->end);
    }

    void tell() override {
        const SearchState& state = search_.state();
        if (!start_ || !state.branches.empty()) return;
        const std::vector<RootCase>& roots = tree_.tree->roots();
        const std::size_t unfinished =
            state.waiting.empty() ? roots.size() : list_.tasks[state.waiting.front().first].root;
        for (; start_->root < unfinished; ++start_->root) {
            run_.observer.start_done(
                tree_.instance.graph->place(roots[start_->root].moves.front().first),
                state.tours - start_->tours,
                state.tries - start_->tries + big(list_.root_tries[start_->root]));
            start_->tours = state.tours;
            start_->tries = state.tries;
        }
    }

    bool serve() override {
        if (!queue_) return false;
        const bool any = queue_->deliver(
            [this](std::string_view record) { wanted_ = wanted_ && outlet_->take(record); });
        if (!any) wanted_ = wanted_ && outlet_->idle();
        if (!wanted_) run_.supervisor.halt().request();
        return any;
    }

    [[nodiscard]] Seconds patience() const override {
        return queue_ ? std::chrono::microseconds(500) : Tasks::patience();
    }

    [[nodiscard]] Status status() const override {
        const SearchProgress now = search_.progress();
        const auto tasks = static_cast<double>(list_.tasks.size());
        // The shares of a task's parts add up to 1 only roughly.
        const double done = std::clamp(now.done + 1e-6, 0.0, tasks);
        return {.progress = {.fraction = done < tasks ? std::max(now.done, 0.0) / tasks : 1},
                .done = static_cast<std::uint64_t>(done),
                .total = list_.tasks.size(),
                .tours = now.tours / repeats_,
                .tries = now.tries};
    }

    [[nodiscard]] Pace pace() const override {
        return endings_ != nullptr ? Pace::quickening : Pace::steady;
    }

    [[nodiscard]] std::optional<TermResult> result() const override {
        const SearchState& state = search_.state();
        if (!state.is_finished() || !wanted_ || (queue_ && !queue_->is_drained())) return {};
        return TermResult{state.tours, state.tries, list_.tasks.size(), list_.split_depth,
                          list_.fingerprint};
    }

    void add_costs(Report& report) const override {
        if (result()) return;
        report.tries = search_.state().tries;
        report.tasks = status().done;
        report.split_depth = list_.split_depth;
    }

    [[nodiscard]] Json save() const override {
        return {{"split_depth", list_.split_depth},
                {"search", to_json(search_.state(), *tree_.tree)}};
    }

private:
    /// The naive method takes one start square at a time, to report each.
    struct Start {
        std::size_t root;
        /// Its tasks come before this one.
        std::size_t end;
        /// The totals before it began.
        BigCount tours;
        BigCount tries;
    };

    [[nodiscard]] SearchState state_to_begin_with() const {
        SearchState state = first_state(list_);
        run_.checkpoint.resume(list_.order_fingerprint, [&](const Json& saved) {
            state = search_state_from(saved.at("search"), *tree_.tree, list_);
        });
        return state;
    }

    Run& run_;
    const SampledTree& tree_;
    TaskList list_;
    const TourOutlet* outlet_;
    std::unique_ptr<TourQueue> queue_;
    EndingTable* endings_;
    unsigned repeats_;
    Search search_;
    std::optional<Start> start_;
    /// False once the outlet has said to stop.
    bool wanted_ = true;
};

}  // namespace

std::unique_ptr<Tasks> make_search_tasks(Run& run, const SampledTree& tree, TaskList list,
                                         const TourOutlet* outlet) {
    return std::make_unique<SearchTasks>(run, tree, std::move(list), outlet);
}

}  // namespace ktour
