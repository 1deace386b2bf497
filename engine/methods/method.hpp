// What every method offers. docs/architecture.md says where a new one goes.
#pragma once

#include <memory>

#include "ktour/events.hpp"
#include "loop/options.hpp"
#include "loop/unit.hpp"
#include "methods/costs.hpp"
#include "methods/forecast.hpp"
#include "terms/terms.hpp"

namespace ktour {

struct Endings;

/// What the methods of one count are given.
struct Setting {
    const Problem& problem;
    const Options& options;
    Division division;
    Runtime& runtime;
    Observer& observer;
    /// As the user gave it when the count began.
    std::optional<int> split_depth{};
    /// The start of the name of any file that goes with the checkpoint; empty if there is none.
    std::filesystem::path files{};
    /// Made by the first search that needs it. All terms have one graph, and so share endings.
    std::shared_ptr<Endings> endings{};
    /// What forecasts are for. An estimate may ask about another machine, and about more shards.
    Machine machine = machine_of(runtime);
    int shards = options.shard.count;
    /// As for a Survey.
    double care = 1;
};

[[nodiscard]] inline Stopping stopping_of(const Setting& setting) {
    return setting.files.empty() ? Stopping::at_once : Stopping::resumably;
}

/// One term, as one method counts it. Making it is cheap beside `prepare`, which comes before any
/// use as a Unit.
class TermCount : public Unit {
public:
    /// See costs.hpp. Nothing if the term is beyond this method on any machine.
    [[nodiscard]] virtual std::optional<Seconds> rough_time() const = 0;
    /// Of this run's shard. Throws Halted.
    [[nodiscard]] virtual Forecast forecast() = 0;
    /// Adds to an estimate what only this method can tell. Throws Halted.
    virtual void describe(Estimate& estimate) = 0;
    /// Gets ready to count, going on from `saved` unless that is null. Throws Halted, Unfit, and
    /// OutOfReach if its forecast does not fit.
    virtual void prepare(const SavedUnit* saved) = 0;
    /// Tells the observer how the work is laid out.
    virtual void announce() const = 0;

    /// Once it is finished.
    [[nodiscard]] virtual TermResult result() const = 0;
    /// Adds to the report what the result does not say, whether or not there is one.
    virtual void add_costs(Report& report) const = 0;
    /// Files that it keeps beside the checkpoint, which go once the finished term is saved.
    [[nodiscard]] virtual std::vector<std::filesystem::path> own_files() const { return {}; }
};

// These throw Halted. The setting and the term must outlive the result.

[[nodiscard]] std::unique_ptr<TermCount> count_by(Method method, Setting& setting,
                                                  const Term& term);

[[nodiscard]] std::unique_ptr<TermCount> by_search(Method method, Setting& setting,
                                                   const Term& term);
[[nodiscard]] std::unique_ptr<TermCount> by_sweep(Method method, Setting& setting,
                                                  const Term& term);
[[nodiscard]] std::unique_ptr<TermCount> by_halves(Method method, Setting& setting,
                                                   const Term& term);

/// A finished count by halves as a unit again, which can go on to recheck some of its slices.
[[nodiscard]] SavedUnit reopened(const TermResult& finished, const Term& term);

/// Throws Error or Json::exception if it names none.
[[nodiscard]] Method method_from(const Json& json);

}  // namespace ktour
