// One thread's part of a search: it runs the prefix tasks under a stem on its own cursor.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "run/supervisor.hpp"
#include "search/emitter.hpp"
#include "search/ledger.hpp"

namespace ktour {

/// What all workers of a search share.
struct SearchJob {
    const Question& question;
    TreeKind kind;
    const Tree& tree;
    const TaskPlan& plan;
    const Halt& halt;
    /// Whether the tours themselves are wanted, and not only their number.
    bool listing;
};

/// Work that is not yet on a receipt, for progress lines only.
struct Gauges {
    std::atomic<double> tours{0};
    std::atomic<double> tries{0};
    /// The part of the current stem since its last receipt.
    std::atomic<double> share{0};
    static_assert(std::atomic<double>::is_always_lock_free);
};

/// Where a worker's results go.
class Outbox {
public:
    virtual ~Outbox() = default;
    virtual void send(Receipt&& receipt) = 0;
    virtual void send(std::span<const SquareId> tour) = 0;
    /// Lets go of any tours that are waiting for a batch to fill.
    virtual void flush() = 0;
};

class alignas(128) Worker {
public:
    Worker(const SearchJob& job, Outbox& outbox);

    /// Runs the tasks of a stem from `bookmark` on, until they are done or the run is halted.
    void run(std::size_t stem, const Bookmark& bookmark);

    [[nodiscard]] const Gauges& gauges() const { return gauges_; }
    [[nodiscard]] std::uint64_t tasks() const { return tasks_; }
    [[nodiscard]] Seconds busy() const { return busy_; }

private:
    /// The part of the stem that a node stands for, if all choices were of one size.
    struct Span {
        double start;
        double size;
        [[nodiscard]] Span part(int turn, int parts) const {
            return {start + size * turn / parts, size / parts};
        }
    };

    bool find_tasks(Span span, bool on_bookmark);
    bool run_task(Span span);
    bool explore(Span span, double pieces);
    bool explore_whole();
    void send_receipt(bool stem_done, double share);
    void show_work();

    const SearchJob& job_;
    Outbox& outbox_;
    std::unique_ptr<Cursor> cursor_;
    Emitter emitter_;
    Pulse pulse_;

    const RootCase* root_ = nullptr;
    std::optional<unsigned> weight_;
    std::size_t levels_to_tasks_ = 0;
    const Bookmark* bookmark_ = nullptr;
    ChoicePath path_;
    /// The finished tasks since the last receipt, and the running one.
    Receipt receipt_;
    Tally running_;
    double share_sent_ = 0;

    Gauges gauges_;
    std::uint64_t tasks_ = 0;
    Seconds busy_{0};
};

}  // namespace ktour
