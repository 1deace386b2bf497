#include <algorithm>

#include "count/method_choice.hpp"
#include "count/terms.hpp"
#include "run/digest.hpp"
#include "search/search.hpp"

namespace ktour {
namespace {

/// Tells the observer of each start square of the naive method, in turn.
class StartReporter {
public:
    StartReporter(const SearchJob& job, Observer& observer)
        : job_(job), observer_(observer), starts_(job.tree.roots().size()) {
        for (const Stem& stem : job.plan.stems) ++starts_[stem.root].stems_left;
    }

    void book(const Receipt& receipt) {
        Start& start = starts_[job_.plan.stems[receipt.stem].root];
        start.tally.tours += receipt.tally.tours;
        start.tally.tries += receipt.tally.tries;
        start.stems_left -= receipt.stem_done ? 1 : 0;
    }

    void report_finished() {
        for (; next_ < starts_.size() && starts_[next_].stems_left == 0; ++next_) {
            const Tally& tally = starts_[next_].tally;
            observer_.start_done(
                job_.question.graph->place(job_.tree.roots()[next_].moves[0].first),
                big(tally.tours), big(tally.tries + job_.plan.root_tries[next_]));
        }
    }

private:
    struct Start {
        Tally tally;
        std::size_t stems_left = 0;
    };

    const SearchJob& job_;
    Observer& observer_;
    std::vector<Start> starts_;
    std::size_t next_ = 0;
};

/// A term's search from its plan to its result. Counting and listing differ only in their ticks.
class SearchRun {
public:
    SearchRun(Session& session, const Term& term, bool listing)
        : session_(session),
          kind_(tree_kind(session.report.method)),
          tree_(make_tree(term.question, tree_options(session.job, session.report.method))),
          plan_(split(term.question, listing)),
          job_{term.question, kind_, *tree_, plan_, session.supervisor.halt(), listing},
          repeats_(listing ? 1 : Emitter(term.question, kind_).repeats()),
          search_(job_, session.arena, first_state()) {
        if (kind_ == TreeKind::naive && !session.stored_term() && session.job.shard.count == 1) {
            starts_.emplace(job_, session.observer);
        }
        session.observer.search_begins(
            {session.arena.threads(), plan_.split_depth, plan_.tasks, plan_.stems_are_tasks});
        tick();
    }

    [[nodiscard]] Search& search() { return search_; }

    void tick() {
        search_.collect([&](const Receipt& receipt) {
            if (starts_) starts_->book(receipt);
        });
        if (starts_) starts_->report_finished();
        const SearchProgress now = search_.progress();
        session_.show({.progress = {.fraction = now.fraction},
                       .done = now.tasks,
                       .total = plan_.tasks,
                       .total_is_exact = plan_.stems_are_tasks,
                       .tours = now.tours / repeats_,
                       .tries = now.tries});
        if (session_.save_is_due()) save();
    }

    std::optional<TermResult> finish(bool all_delivered) {
        tick();
        Report& report = session_.report;
        for (int thread = 0; thread < session_.arena.threads(); ++thread) {
            report.loads[thread].tasks += search_.worker(thread).tasks();
            report.loads[thread].busy += search_.worker(thread).busy();
        }
        const SearchState& totals = search_.ledger().totals();
        if (search_.complete() && all_delivered) {
            return TermResult{totals.tours, totals.tries, totals.tasks, plan_.split_depth,
                              plan_.fingerprint};
        }
        save();
        report.tries = search_.progress().tries;
        report.tasks = totals.tasks;
        report.split_depth = plan_.split_depth;
        return {};
    }

private:
    TaskPlan split(const Question& question, bool listing) {
        TaskPlanOptions options{session_.split_depth(), session_.job.shard};
        if (session_.stored_term()) options.split_depth = session_.stored_term()->split_depth;
        if (listing || kind_ == TreeKind::naive) options.order = TaskOrder::in_turn;
        if (listing) options.first_root = tree_->scout([&] { return !session_.supervisor.poll(); });
        return plan_tasks(*tree_, planning_sample(*tree_, question, kind_), options);
    }

    /// A checkpoint names stems by their places in this shard's order, so that is part of its plan.
    [[nodiscard]] std::uint64_t order_fingerprint() const {
        Digest digest;
        digest.add_number(plan_.fingerprint);
        for (const Stem& stem : plan_.stems) digest.add_number(stem.first_choice + stem.root);
        return digest.value();
    }

    [[nodiscard]] SearchState first_state() const {
        if (const auto& stored = session_.stored_term()) {
            session_.check_plan(order_fingerprint());
            return std::get<SearchState>(stored->state);
        }
        SearchState state;
        for (const std::uint64_t tries : plan_.root_tries) state.tries += big(tries);
        return state;
    }

    void save() {
        if (!session_.has_checkpoint()) return;
        session_.save({order_fingerprint(), plan_.split_depth, search_.ledger().state()});
    }

    Session& session_;
    TreeKind kind_;
    std::unique_ptr<Tree> tree_;
    TaskPlan plan_;
    SearchJob job_;
    unsigned repeats_;
    Search search_;
    std::optional<StartReporter> starts_;
};

}  // namespace

TreeOptions tree_options(const Job& job, Method method) {
    // A small board would take longer to clear a large table than to be searched without one.
    const Bytes table = Bytes{16} << std::min(job.subject.problem.board.squares() / 2, 21);
    return {tree_kind(method), job.cpu, job.remember_endings ? table : 0};
}

std::optional<TermResult> search_term(Session& session, const Term& term) {
    SearchRun run(session, term, false);
    session.supervisor.run([&] { run.search().work(); }, [&] { run.tick(); });
    return run.finish(true);
}

std::optional<TermResult> list_term(Session& session, const Term& term,
                                    const std::function<bool(Tour)>& visit) {
    SearchRun run(session, term, true);
    const MoveGraph& graph = *term.question.graph;
    std::vector<Square> squares(graph.size());
    bool wanted = true;
    const TourSink hand_over = [&](std::span<const SquareId> tour) {
        if (!wanted) return;
        std::ranges::transform(tour, squares.begin(), [&](SquareId id) { return graph.place(id); });
        wanted = visit(squares);
    };
    // Delivers until the queue is empty or the run is halted; true in the first case.
    Stopwatch since_tick;
    const auto drain = [&] {
        for (;;) {
            if (!wanted) session.supervisor.halt().request();
            if (session.supervisor.poll()) return false;
            if (since_tick.elapsed() > std::chrono::milliseconds(20)) {
                run.tick();
                since_tick = {};
            }
            if (run.search().deliver(hand_over)) continue;
            session.observer.idle();
            return true;
        }
    };
    session.supervisor.run([&] { run.search().work(); }, drain, std::chrono::microseconds(500));
    return run.finish(drain());
}

}  // namespace ktour
