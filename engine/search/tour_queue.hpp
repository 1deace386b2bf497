// Carries the tours of a listing from the workers to the calling thread, without a lock.
//
// Each worker lays out its own tours, as text or as squares, and sends them in batches. The queue
// is bounded, so a slow reader slows the search and memory stays small.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "problem/move_graph.hpp"
#include "runtime/halt.hpp"

namespace ktour {

/// Appends a tour's record. It belongs to one worker.
using TourEncoder = std::function<void(std::span<const SquareId> tour, std::string& out)>;

class TourQueue {
public:
    /// `make_encoder` is called once for each worker.
    TourQueue(int workers, const std::function<TourEncoder()>& make_encoder, const Halt& halt);
    ~TourQueue();

    // For the workers. Both wait while the queue is full, and drop tours once the run is halted.
    void send(int worker, std::span<const SquareId> tour);
    /// Lets go of any tours that are waiting for a batch to fill.
    void flush(int worker);

    /// Hands `take` the records of one batch, and says whether there was one.
    bool deliver(const std::function<void(std::string_view)>& take);
    /// Whether every tour that was sent and flushed has been delivered.
    [[nodiscard]] bool is_drained() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ktour
