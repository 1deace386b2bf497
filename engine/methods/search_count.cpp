// A search as a unit of work, whether it counts or lists.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "ktour/text.hpp"
#include "methods/search_forecast.hpp"
#include "methods/search_json.hpp"
#include "methods/search_share.hpp"
#include "runtime/digest.hpp"
#include "search/ending_table.hpp"

namespace ktour {

/// A table of endings, with all the budget that it may grow to.
struct Endings {
    explicit Endings(Memory& memory) : grant(&memory), table(take_budget(memory)) {}

    Grant grant;
    EndingTable table;

private:
    Bytes take_budget(Memory& memory) {
        // The longest list of tasks takes about this much.
        constexpr Bytes for_tasks = 12 << 20;
        grant.grow(memory.room() - std::min(memory.room() / 2, for_tasks), "the table of endings");
        return grant.bytes();
    }
};

namespace {

class SearchCount final : public TermCount {
public:
    SearchCount(Method method, Setting& setting, const Term& term, TreeUse use,
                const TourOutlet* outlet)
        : setting_(setting),
          runtime_(setting.runtime),
          instance_(term.instance),
          tree_(sample_tree(instance_, method, use, setting.division, runtime_)),
          outlet_(outlet),
          repeats_(outlet != nullptr ? 1 : Emitter(instance_, tree_.kind).repeats()) {}

    [[nodiscard]] std::optional<Seconds> rough_time() const override {
        return rough_search_time(instance_, tree_.sample, tree_.shares_endings, setting_.division);
    }

    [[nodiscard]] Forecast forecast() override {
        return forecast_search(instance_, tree_, setting_);
    }

    void describe(Estimate& estimate) override { estimate.search = {.tries = tree_.sample.tries}; }

    void prepare(const SavedUnit* saved) override {
        const Halt& halt = runtime_.halt;
        const Shard shard = setting_.options.shard;
        const std::optional<int> depth =
            saved != nullptr ? int_from(saved->state.at("split_depth")) : setting_.split_depth;
        if (outlet_ == nullptr) {
            list_ = tasks_to_count(tree_, depth, shard, setting_.division, halt);
        } else {
            list_ = split_tree(
                *tree_.tree, tree_.sample,
                {.split_depth = depth, .first_root = tree_.tree->start_at_a_tour(halt)}, halt);
            queue_.emplace(runtime_.arena.threads(), outlet_->make_encoder, halt);
        }
        if (outlet_ == nullptr && runtime_.tuning.remember_endings &&
            has_endings(instance_, tree_.kind)) {
            if (!setting_.endings) setting_.endings = std::make_shared<Endings>(runtime_.memory);
            endings_ = &setting_.endings->table;
            power_ = power_of_quickening(tree_.sample.tries, endings_->most_bytes());
        }
        if (saved != nullptr) check_division(*saved, list_.order_fingerprint);
        search_.emplace(SearchContext{instance_, tree_.kind, *tree_.tree, list_, runtime_.tuning,
                                      endings_, queue_ ? &*queue_ : nullptr, runtime_.halt},
                        runtime_.arena,
                        saved != nullptr ? search_state_from(saved->state, *tree_.tree, list_)
                                         : first_state(list_));
        tasks_at_start_ = share_of_tasks(search_->progress());
        shown_ = shown_at_start_ =
            saved != nullptr ? saved->state.value("done", tasks_at_start_) : 0;
        if (tree_.kind == TreeKind::naive && saved == nullptr && shard.count == 1)
            start_ = Start{0, 0, 0, search_->state().tries};
    }

    void announce() const override {
        std::string line = fmt::format("{}: {}, split depth {}, {}",
                                       tree_.kind == TreeKind::naive ? "Naive search" : "Search",
                                       counted(runtime_.arena.threads(), "thread"),
                                       list_.split_depth, counted(list_.tasks.size(), "task"));
        if (endings_ != nullptr)
            line += "; the table of endings may grow to " +
                    size_text(static_cast<double>(endings_->most_bytes()));
        setting_.observer.noted(line);
        if (list_.task_depth == list_.split_depth) return;
        setting_.observer.noted(
            fmt::format("The tasks are the nodes at depth {}, as a deeper list would be too long; "
                        "idle threads steal below that",
                        list_.task_depth));
    }

    void advance(const Halt& pause) override {
        while (start_ && start_->end < list_.tasks.size() &&
               list_.tasks[start_->end].root == start_->root)
            ++start_->end;
        search_->run(pause, start_ ? start_->end : SIZE_MAX);
        if (start_) tell_finished_starts();
        while (queue_ && !queue_->is_drained() && !pause.requested())
            std::this_thread::sleep_for(patience);
    }

    [[nodiscard]] bool is_finished() const override {
        const bool has_told_all = !start_ || start_->root == tree_.tree->roots().size();
        return search_->state().is_finished() && has_told_all &&
               (!queue_ || queue_->is_drained()) && wanted_;
    }

    [[nodiscard]] SavedUnit saved() const override {
        SavedUnit unit{{{"division", hex(list_.order_fingerprint)},
                        {"split_depth", list_.split_depth},
                        {"done", shown_.load()}}};
        unit.state.update(to_json(search_->state(), *tree_.tree));
        return unit;
    }

    [[nodiscard]] Status status() const override {
        const SearchProgress now = search_->progress();
        shown_ = std::max(shown_.load(), share_of_time(now));
        return {.progress = {.fraction = shown_},
                .done = tasks_done(now),
                .total = list_.tasks.size(),
                .tours = now.tours / repeats_,
                .tries = now.tries};
    }

    [[nodiscard]] Pace pace() const override {
        return endings_ != nullptr ? Pace::fitful : Pace::steady;
    }

    [[nodiscard]] Seconds serve() override {
        if (!queue_) return TermCount::serve();
        const bool any = queue_->deliver([this](std::string_view record) {
            if (wanted_ && !outlet_->take(record)) wanted_ = false;
        });
        if (!any && wanted_ && !outlet_->idle()) wanted_ = false;
        if (!wanted_) runtime_.halt.request();
        return any ? Seconds(0) : patience;
    }

    [[nodiscard]] TermResult result() const override {
        const SearchState& state = search_->state();
        return {state.tours, state.tries, list_.tasks.size(), list_.split_depth, list_.fingerprint};
    }

    void add_costs(Report& report) const override {
        if (is_finished()) return;
        report.tries = search_->state().tries;
        report.tasks = status().done;
        report.split_depth = list_.split_depth;
    }

private:
    /// How long a listed tour may wait to be delivered.
    static constexpr Seconds patience = std::chrono::microseconds(500);

    /// The naive method takes one start square at a time, to report each.
    struct Start {
        std::size_t root;
        /// Its tasks come before this one.
        std::size_t end;
        /// The totals before it began.
        BigCount tours;
        BigCount tries;
    };

    // The shares of a task's parts add up to 1 only roughly.
    [[nodiscard]] std::uint64_t tasks_done(const SearchProgress& now) const {
        return std::min<std::uint64_t>(static_cast<std::uint64_t>(std::max(now.done + 1e-6, 0.0)),
                                       list_.tasks.size());
    }

    [[nodiscard]] double share_of_tasks(const SearchProgress& now) const {
        if (tasks_done(now) == list_.tasks.size()) return 1;
        return std::max(now.done, 0.0) / static_cast<double>(list_.tasks.size());
    }

    [[nodiscard]] double share_of_time(const SearchProgress& now) const {
        const double tasks = share_of_tasks(now);
        if (tasks == 1) return 1;
        if (outlet_ != nullptr && tree_.sample.tours > 0)
            return share_of_listing(tasks, {now.tries.get_d(), now.tours.get_d()},
                                    {tree_.sample.tries, tree_.sample.tours});
        const double of_this_run = std::max(0.0, tasks - tasks_at_start_) / (1 - tasks_at_start_);
        return std::lerp(shown_at_start_, 1.0, std::pow(of_this_run, power_));
    }

    void tell_finished_starts() {
        const SearchState& state = search_->state();
        if (!state.branches.empty()) return;
        const std::vector<RootCase>& roots = tree_.tree->roots();
        const std::size_t unfinished =
            state.waiting.empty() ? roots.size() : list_.tasks[state.waiting.front().first].root;
        for (; start_->root < unfinished; ++start_->root) {
            setting_.observer.start_done(
                instance_.graph->place(roots[start_->root].moves.front().first),
                state.tours - start_->tours,
                state.tries - start_->tries + big(list_.root_tries[start_->root]));
            start_->tours = state.tours;
            start_->tries = state.tries;
        }
    }

    Setting& setting_;
    Runtime& runtime_;
    const Instance& instance_;
    SampledTree tree_;
    const TourOutlet* outlet_;
    unsigned repeats_;
    TaskList list_;
    std::optional<TourQueue> queue_;
    EndingTable* endings_ = nullptr;
    std::optional<Search> search_;
    std::optional<Start> start_;
    // For the share of the time: where this run began, how it quickens, and what was last shown.
    double tasks_at_start_ = 0;
    double shown_at_start_ = 0;
    double power_ = 1;
    mutable std::atomic<double> shown_{0};
    /// False once the outlet has said to stop.
    std::atomic<bool> wanted_{true};
};

}  // namespace

std::unique_ptr<TermCount> by_search(Method method, Setting& setting, const Term& term) {
    return std::make_unique<SearchCount>(method, setting, term, TreeUse::counting, nullptr);
}

std::unique_ptr<TermCount> listing_by(Method method, Setting& setting, const Term& term,
                                      TreeUse use, const TourOutlet& outlet) {
    return std::make_unique<SearchCount>(method, setting, term, use, &outlet);
}

}  // namespace ktour
