// A search in progress: workers in the arena, and their results merging without a lock.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "run/arena.hpp"
#include "search/worker.hpp"

namespace ktour {

struct SearchProgress {
    double fraction = 0;
    std::uint64_t tasks = 0;
    /// With those of running tasks, so never a basis for a result.
    BigCount tours;
    BigCount tries;
};

/// `work` runs on one thread. Everything else belongs to one other, and may overlap with it.
class Search {
public:
    Search(const SearchJob& job, Arena& arena, SearchState state);
    ~Search();

    /// Runs the tasks that are not done, until all are or the run is halted.
    void work();

    /// Books the receipts that have come in, and shows each to `on_receipt` if there is one.
    void collect(const std::function<void(const Receipt&)>& on_receipt = {});

    /// Hands `sink` some of the queued tours, and says whether there were any.
    bool deliver(const TourSink& sink);

    /// Whether every task is booked, and every tour was queued.
    [[nodiscard]] bool complete() const;
    [[nodiscard]] const Ledger& ledger() const { return ledger_; }
    [[nodiscard]] SearchProgress progress() const;
    /// Only once `work` has returned.
    [[nodiscard]] const Worker& worker(int thread) const { return *workers_[thread]; }

private:
    struct Queues;
    class Sender;

    const SearchJob& job_;
    Arena& arena_;
    Ledger ledger_;
    /// The ledger as it was at the start, which workers may read.
    const Ledger start_;
    std::unique_ptr<Queues> queues_;
    std::vector<std::unique_ptr<Sender>> senders_;
    std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace ktour
