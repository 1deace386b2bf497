#include "count/count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "count/plan.hpp"
#include "methods/sweeping.hpp"
#include "methods/way_back.hpp"

namespace ktour {
namespace {

/// The share of all the work that lies in the terms before this one.
double share_before(const Terms& terms, std::size_t term) {
    double before = 0;
    double all = 0;
    for (std::size_t index = 0; index < terms.all().size(); ++index)
        (index < term ? before : all) += relative_cost(terms.all()[index]);
    return before / (before + all);
}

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
            if (status.phase == Status::Phase::planning)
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

    [[nodiscard]] Plan checked_plan() {
        const bool is_new = checkpoint_.is_kept() && !record_.was_found && prefix_.empty();
        try {
            Plan plan = make_plan(setting_, instance_, record_,
                                  [this](std::size_t term) { return saved(term); });
            if (plan.refusal) throw OutOfReach(*plan.refusal);
            report_.method = plan.choice.method;
            if (is_new) run_.save();
            return plan;
        } catch (const Halted&) {
            if (is_new) run_.note_progress();
            throw;
        }
    }

    void plan_and_count() {
        if (prefix_.empty()) checkpoint_.verify(run_.runtime());
        Plan plan = checked_plan();
        const Terms& terms = *plan.terms;
        Observer& observer = setting_.observer;
        if (plan.proof) observer.proved(*plan.proof);
        if (!plan.choice.reason.empty()) observer.chose(plan.choice.method, plan.choice.reason);
        if (!plan.warning.empty()) observer.warned(plan.warning);
        const std::size_t finished_earlier = report_.terms.size();
        if (record_.was_found)
            observer.resumed(record_.wall, finished_earlier == terms.all().size());
        if (record_.was_found && finished_earlier < terms.all().size())
            checkpoint_.check_writable();

        if (plan.way_back) {
            announce_sweep(plan.way_back->route().size(), run_.runtime(), observer);
            go_back(run_, *plan.way_back, report_,
                    [&] { report_.terms = count_by_going_back(*plan.way_back, instance_, terms); });
        }
        while (report_.terms.size() < terms.all().size()) count_next_term(plan);
        recheck(plan, finished_earlier);
        checkpoint_.drop_all_named(prefix_ + "term ");
        if (setting_.options.shard.count == 1) report_.answer = answer_of(report_, terms);
    }

    void count_next_term(Plan& plan) {
        const std::size_t index = report_.terms.size();
        const std::vector<Term>& terms = plan.terms->all();
        if (const std::optional<Proof>& proof = terms[index].proof) {
            // The first shard has all of a proved term.
            report_.terms.push_back({setting_.options.shard.index == 1 ? proof->tours : 0});
        } else {
            if (terms.size() > 1)
                setting_.observer.term_begins(index, terms.size(), terms[index].label);
            std::unique_ptr<TermCount> count = std::move(plan.first);
            if (!count) count = prepared(plan, index, saved(index));
            as_term(run_, *plan.terms, report_, [&] { work_on(*count, index); });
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
        if (const Refusal refusal = count->prepare(saved)) throw OutOfReach(*refusal);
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
    /// As it was last shown.
    std::atomic<double> fraction_;
};

}  // namespace

void count_within(Run& run, const Problem& problem, Observer& observer, const std::string& prefix,
                  Report& report) {
    Count(run, problem, observer, prefix, report).run();
}

void as_term(Run& run, const Terms& terms, const Report& report,
             const std::function<void()>& work) {
    const double from = share_before(terms, report.terms.size());
    const double to = share_before(terms, report.terms.size() + 1);
    BigCount tries;
    for (const TermResult& finished : report.terms) tries += finished.tries;
    const auto frame = [&](Status& status) {
        status.progress.fraction = std::lerp(from, to, status.progress.fraction);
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
