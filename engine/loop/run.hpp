// One call of the library, and the one loop that runs, reports, stops and saves its units.
//
// A command is plain code that runs on a thread of its own, and hands each unit to `work_on`. The
// calling thread meanwhile shows progress, runs callbacks, and asks the unit to pause when a save
// is due. A stop is a Halted that unwinds the command, once the unit in hand is saved.
#pragma once

#include "loop/relay.hpp"
#include "loop/unit.hpp"
#include "stored/checkpoint.hpp"

namespace ktour {

class Run {
public:
    /// Checks the options, and locks the checkpoint if one is named.
    explicit Run(const Options& options, const Tuning& tuning = {});

    /// Runs the command, once. That fills in what it knows of the report, and this adds the outcome
    /// and the costs.
    [[nodiscard]] Report perform(const std::function<void(Report&)>& command);

    // The rest is for the command.

    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] Runtime& runtime() { return runtime_; }
    [[nodiscard]] Checkpoint& checkpoint() { return checkpoint_; }
    [[nodiscard]] Observer& observer() { return relay_; }
    [[nodiscard]] Seconds elapsed() const { return supervisor_.elapsed(); }
    [[nodiscard]] Seconds cpu_time() const;

    /// Works on a unit until it is finished. Meanwhile the checkpoint has it under `name`, and then
    /// no more. Throws Halted.
    void work_on(Unit& unit, const std::string& name = {});

    /// Does `work`, during which every save has `record` under this name. Its last value stays.
    void recording(const std::string& name, const std::function<SavedUnit()>& record,
                   const std::function<void()>& work);
    /// Does `work`, during which `frame` turns each status into that of the larger whole. It is
    /// called on the calling thread.
    void framing(const std::function<void(Status&)>& frame, const std::function<void()>& work);

    /// Says how long all the work of the command is forecast to take.
    void expect(Seconds time);

    /// Says that a record has changed, and saves if that is due.
    void note_progress();
    /// Saves now. Throws Error if that fails.
    void save();

    /// Runs a callback on the calling thread. If it returns false, this stops the run and throws
    /// Halted.
    void ask(const std::function<bool()>& callback);

private:
    using Records = std::map<std::string, std::function<SavedUnit()>>;

    void advance_to_the_end(Unit& unit);
    /// A failure is only told to the observer.
    void save_changes();
    [[nodiscard]] Bytes write();

    // These are for the calling thread, and so are the last five members.
    [[nodiscard]] Seconds tick();
    void show();

    const Options& options_;
    Runtime runtime_;
    Supervisor supervisor_;
    Relay relay_;
    Checkpoint checkpoint_;
    const double cpu_at_start_;
    Records records_;
    bool has_changed_ = false;
    Halt pause_{&runtime_.halt};

    Unit* unit_ = nullptr;
    /// The outermost first.
    std::vector<const std::function<void(Status&)>*> frames_;
    ProgressMeter meter_;
    Status shown_{.phase = Status::Phase::planning};
    Stopwatch since_shown_;
};

}  // namespace ktour
