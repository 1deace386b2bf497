#include "count/count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "count/outlook.hpp"
#include "count/plan.hpp"
#include "methods/sweeping.hpp"
#include "methods/way_back.hpp"

namespace ktour {
namespace {

/// The work of a plan that comes first, ready to begin: one pass that gives every term, or else the
/// first term that is left to count.
struct FirstWork {
    std::unique_ptr<Rewind> way_back;
    std::unique_ptr<TermCount> term;
};

class Count {
public:
    Count(Run& run, const Problem& problem, Observer& observer, std::string prefix, Report& report)
        : run_(run),
          checkpoint_(run.checkpoint()),
          prefix_(std::move(prefix)),
          report_(report),
          instance_(make_instance(problem, &run.runtime())),
          record_(record_for(problem, run.options(), checkpoint_, prefix_)),
          setting_{problem,       run.options(), division_of(record_.numbering),
                   run.runtime(), observer,      record_.split_depth},
          began_(run.elapsed()),
          cpu_at_start_(run.cpu_time()),
          fraction_(record_.fraction) {
        // "FILE." or "FILE.8x8.".
        if (checkpoint_.is_kept())
            setting_.files = checkpoint_.path().string() + "." +
                             (prefix_.empty() ? "" : prefix_.substr(0, prefix_.size() - 1) + ".");
        report.method = record_.method;
        report.numbering = record_.numbering;
        report.terms = record_.finished;
        report.wall = record_.wall;
        report.cpu = record_.cpu;
    }

    void run() {
        const auto frame = [this, earlier = record_.wall](Status& status) {
            status.progress.elapsed += earlier;
            status.progress.fraction = std::max(status.progress.fraction, fraction_.load());
            fraction_ = status.progress.fraction;
        };
        run_.framing(frame, [&] {
            run_.recording(
                name_of_count(prefix_), [this] { return record_now(); }, [&] { plan_and_count(); });
        });
    }

private:
    [[nodiscard]] SavedUnit record_now() const {
        CountRecord record = record_;
        record.method = report_.method;
        record.finished = report_.terms;
        record.wall += run_.elapsed() - began_;
        record.cpu += run_.cpu_time() - cpu_at_start_;
        record.fraction = fraction_;
        return {to_json(record)};
    }

    [[nodiscard]] const SavedUnit* saved(std::size_t term) const {
        return checkpoint_.find(name_of_term(prefix_, term));
    }

    void plan_and_count() {
        if (prefix_.empty()) checkpoint_.verify(run_.runtime());
        const bool is_new = checkpoint_.is_kept() && !record_.was_found && prefix_.empty();
        Plan plan;
        FirstWork first;
        try {
            Candidates candidates(setting_, instance_);
            plan = make_plan(candidates, record_);
            if (plan.refusal) throw OutOfReach(*plan.refusal);
            announce(plan);
            first = begin(plan, candidates);
        } catch (const Halted&) {
            if (is_new) run_.note_progress();
            throw;
        }
        report_.method = plan.choice.method;
        if (is_new) run_.save();
        count(plan, std::move(first));
    }

    void announce(const Plan& plan) {
        Observer& observer = setting_.observer;
        if (plan.proof) observer.proved(*plan.proof);
        if (!plan.choice.reason.empty()) observer.chose(plan.choice.method, plan.choice.reason);
        if (!plan.warning.empty()) observer.warned(plan.warning);
        if (!record_.was_found) return;
        const bool is_finished = record_.finished.size() == plan.terms->all().size();
        observer.resumed(record_.wall, is_finished);
        if (!is_finished) checkpoint_.check_writable();
    }

    [[nodiscard]] FirstWork begin(const Plan& plan, Candidates& candidates) {
        const Method method = plan.choice.method;
        const std::size_t term = next_to_count(plan, record_);
        if (!is_search(method)) run_.runtime().memory.open_reserve();
        if (term == plan.terms->all().size()) return {};
        const Forecast& forecast = candidates.forecast(method);
        // Threads beyond the cores take turns.
        const Seconds time = std::max(forecast.cost.wall, forecast.cost.work / default_threads());
        announce_forecast(forecast, (1 - record_.fraction) * time,
                          record_.holds_work ? Start::resumed : Start::afresh, setting_);
        if (prefix_.empty() && !forecast.is_lower_bound) run_.expect(time);
        shares_ = candidates.shares(method);

        FirstWork first;
        if (method == Method::sweep && can_go_back(setting_, instance_) &&
            !obvious_cycles(tour_graph(instance_))) {
            if (candidates.goes_back(method))
                first.way_back = std::make_unique<Rewind>(instance_, run_.runtime());
            if (first.way_back && !first.way_back->refusal()) return first;
            first.way_back.reset();
            setting_.observer.warned("one pass for all does not fit, so each is counted alone");
        }
        first.term = candidates.take(method, term);
        first.term->prepare(saved(term));
        return first;
    }

    void count(const Plan& plan, FirstWork first) {
        const Terms& terms = *plan.terms;
        const std::size_t finished_earlier = report_.terms.size();
        if (Rewind* const rewind = first.way_back.get()) {
            announce_sweep(rewind->route().size(), run_.runtime(), setting_.observer);
            go_back(run_, *rewind, report_,
                    [&] { report_.terms = count_by_going_back(*rewind, instance_, terms); });
        }
        while (report_.terms.size() < terms.all().size()) count_next_term(plan, first.term);
        recheck(plan, finished_earlier);
        checkpoint_.drop_all_named(prefix_ + "term ");
        if (setting_.options.shard.count == 1) report_.answer = answer_of(report_, terms);
    }

    void count_next_term(const Plan& plan, std::unique_ptr<TermCount>& ready) {
        const std::size_t index = report_.terms.size();
        const std::vector<Term>& terms = plan.terms->all();
        if (const std::optional<Proof>& proof = terms[index].proof) {
            // The first shard has all of a proved term.
            report_.terms.push_back({setting_.options.shard.index == 1 ? proof->tours : 0});
        } else {
            if (terms.size() > 1)
                setting_.observer.term_begins(index, terms.size(), terms[index].label);
            std::unique_ptr<TermCount> count = std::move(ready);
            if (!count) count = prepared(plan, index, saved(index));
            as_term(run_, {shares_[index], shares_[index + 1]}, report_,
                    [&] { work_on(*count, index); });
            report_.terms.push_back(count->result());
        }
        run_.note_progress();
    }

    /// Makes up the rechecks of the terms that an earlier run finished.
    void recheck(const Plan& plan, std::size_t terms) {
        const std::int64_t asked = setting_.options.rechecks;
        for (std::size_t index = 0; index < terms; ++index) {
            TermResult& finished = report_.terms[index];
            if (finished.slices.empty() ||
                std::ranges::count_if(finished.slices, &SliceCount::rechecked) >= asked)
                continue;
            const SavedUnit again = saved(index) != nullptr
                                        ? *saved(index)
                                        : reopened(finished, plan.terms->all()[index]);
            const std::unique_ptr<TermCount> count = prepared(plan, index, &again);
            work_on(*count, index);
            finished = count->result();
            run_.note_progress();
        }
        if (const int rechecked = slices_rechecked(report_); rechecked < asked) {
            setting_.observer.warned(
                fmt::format("{} of the {} slices asked for are rechecked: no other has a mirror "
                            "image that is not itself",
                            rechecked, asked));
        }
    }

    [[nodiscard]] std::unique_ptr<TermCount> prepared(const Plan& plan, std::size_t index,
                                                      const SavedUnit* saved) {
        std::unique_ptr<TermCount> count =
            count_by(plan.choice.method, setting_, plan.terms->all()[index]);
        if (const Refusal refusal = count->forecast().obstacle) throw OutOfReach(*refusal);
        count->prepare(saved);
        return count;
    }

    void work_on(TermCount& count, std::size_t index) {
        count.announce();
        try {
            run_.work_on(count, name_of_term(prefix_, index));
        } catch (const Halted&) {
            count.add_costs(report_);
            throw;
        }
        count.add_costs(report_);
        for (const std::filesystem::path& file : count.own_files())
            checkpoint_.remove_after_save(file);
    }

    Run& run_;
    Checkpoint& checkpoint_;
    const std::string prefix_;
    Report& report_;
    const Instance instance_;
    const CountRecord record_;
    Setting setting_;
    const Seconds began_;
    const Seconds cpu_at_start_;
    /// The part of the time that lies before each term, and then 1.
    std::vector<double> shares_;
    /// As it was last shown.
    std::atomic<double> fraction_;
};

}  // namespace

void count_within(Run& run, const Problem& problem, Observer& observer, const std::string& prefix,
                  Report& report) {
    Count(run, problem, observer, prefix, report).run();
}

void as_term(Run& run, Span span, const Report& report, const std::function<void()>& work) {
    BigCount tries;
    for (const TermResult& finished : report.terms) tries += finished.tries;
    const auto frame = [&](Status& status) {
        status.progress.fraction = std::lerp(span.from, span.to, status.progress.fraction);
        status.tries += tries;
    };
    run.framing(frame, work);
}

Answer answer_of(const Report& report, const Terms& terms) {
    std::vector<BigCount> values;
    std::ranges::transform(report.terms, std::back_inserter(values), &TermResult::value);
    return terms.combine(values);
}

Result result_of(const Report& report) {
    Result result{.outcome = report.outcome, .method = report.method};
    if (report.answer) result.count = report.answer->count.get_str();
    return result;
}

int slices_rechecked(const Report& report) {
    std::ptrdiff_t slices = 0;
    for (const TermResult& term : report.terms)
        slices += std::ranges::count_if(term.slices, &SliceCount::rechecked);
    return static_cast<int>(slices);
}

Report run_count(const Problem& problem, const Options& options, const Tuning& tuning) {
    Run run(options, tuning);
    return run.perform(
        [&](Report& report) { count_within(run, problem, run.observer(), "", report); });
}

Report run_count(const Problem& problem, const Options& options) {
    return run_count(problem, options, {});
}

Result count(const Problem& problem, const Options& options) {
    if (options.shard.count != 1) throw Error("a shard has no count of its own: use run_count");
    return result_of(run_count(problem, options));
}

}  // namespace ktour
