// What every method offers. A new method is a TermPlan, its Tasks, and a line in methods.cpp.
#pragma once

#include <memory>
#include <optional>

#include "count/json.hpp"
#include "count/progress.hpp"
#include "ktour/estimate.hpp"
#include "runtime/halt.hpp"
#include "stored/checkpoint_file.hpp"

namespace ktour {

class Run;

/// A term's work, divided into tasks. `run` works on a thread of its own. Only `status`,
/// `bytes_to_save` and `serve` may be called meanwhile.
class Tasks {
public:
    virtual ~Tasks() = default;

    /// Covers all that a saved state relies on.
    [[nodiscard]] virtual std::uint64_t fingerprint() const = 0;
    /// Tells the observer how the work is laid out.
    virtual void announce() const = 0;

    /// Works until it is finished, has something to tell, or `pause` is requested.
    virtual void run(const Halt& pause) = 0;
    /// Tells the observer what the last `run` has brought.
    virtual void tell() {}
    /// Does some of what must be done on the calling thread, and says whether there was any.
    virtual bool serve() { return false; }
    /// How long the calling thread may leave `serve` waiting.
    [[nodiscard]] virtual Seconds patience() const { return std::chrono::milliseconds(20); }

    /// Its `progress` has only the fraction of this term.
    [[nodiscard]] virtual Status status() const = 0;
    [[nodiscard]] virtual Pace pace() const { return Pace::steady; }
    /// Present once all is done.
    [[nodiscard]] virtual std::optional<TermResult> result() const = 0;
    /// Adds to the report what the result does not say, whether or not there is one.
    virtual void add_costs(Report& report) const = 0;

    /// The state for a checkpoint: some JSON, and for large states a payload of so many bytes.
    [[nodiscard]] virtual Json save() const = 0;
    virtual void save_payload(const CheckpointFile::Sink& /*sink*/) const {}
    [[nodiscard]] virtual Bytes bytes_to_save() const { return 0; }
    /// Files that it keeps beside the checkpoint, which go once the finished term is saved.
    [[nodiscard]] virtual std::vector<std::filesystem::path> own_files() const { return {}; }
};

/// At fixed speeds, not this machine's, so that every shard of a count chooses its method alike.
struct Forecast {
    /// On one thread.
    Seconds time{0};
    /// A sample that died out before any tour may have missed nearly all of a tree, as on strips.
    bool is_lower_bound = false;
};

/// How one method would count one term. It is made once, and serves the forecast and the run.
class TermPlan {
public:
    virtual ~TermPlan() = default;

    /// Nothing if the term is beyond this method on any machine.
    [[nodiscard]] virtual std::optional<Forecast> forecast() const = 0;
    /// Fills in this method's part of an estimate, for so many terms like this one.
    virtual void estimate(double terms, Effort effort, Estimate& result) = 0;
    /// The tasks, which go on from the run's checkpoint if that has begun this term. They must not
    /// outlive this plan. Throws OutOfReach, before it counts anything, if they do not fit.
    [[nodiscard]] virtual std::unique_ptr<Tasks> make_tasks() = 0;
    /// The same for the rechecks that the options ask of a finished term with slices.
    [[nodiscard]] virtual std::unique_ptr<Tasks> make_rechecks(const TermResult& /*finished*/) {
        return nullptr;
    }
};

// Planning takes time, so these and `make_tasks` are called within Run::plan, and throw Halted.

[[nodiscard]] std::unique_ptr<TermPlan> plan_term(Run& run, const Term& term, Method method);

[[nodiscard]] std::unique_ptr<TermPlan> plan_search(Run& run, const Term& term, Method method);
[[nodiscard]] std::unique_ptr<TermPlan> plan_sweep(Run& run, const Term& term, Method method);
[[nodiscard]] std::unique_ptr<TermPlan> plan_halves(Run& run, const Term& term, Method method);

/// Whether a method visits the tours, and so has tries and a split depth.
[[nodiscard]] bool is_search(Method method);

}  // namespace ktour
