#include "search/tour_queue.hpp"

#include <concurrentqueue.h>

#include <deque>
#include <thread>

namespace ktour {
namespace {

/// All queued batches together hold about this much, however slow the reader is.
constexpr std::size_t queued_bytes = 4 << 20;
constexpr int batches_per_worker = 32;

}  // namespace

// TBB's own queues wait on spin locks; moodycamel's is lock-free, and keeps each sender's order.
struct TourQueue::State {
    struct Batch {
        std::string records;
        /// Where each record ends.
        std::vector<std::uint32_t> ends;
    };
    struct alignas(128) Sender {
        moodycamel::ProducerToken token;
        TourEncoder encode;
        Batch batch;
    };

    State(const Halt& of_run, int workers)
        : halt(of_run), most_batches(batches_per_worker * workers) {}

    const Halt& halt;
    int most_batches;
    std::size_t batch_bytes = queued_bytes / most_batches;
    moodycamel::ConcurrentQueue<Batch> batches;
    std::deque<Sender> senders;
    std::atomic<int> queued{0};
    std::atomic<bool> dropped_tours{false};
};

TourQueue::TourQueue(int workers, const std::function<TourEncoder()>& make_encoder,
                     const Halt& halt)
    : state_(std::make_unique<State>(halt, workers)) {
    for (int worker = 0; worker < workers; ++worker) {
        state_->senders.push_back({moodycamel::ProducerToken(state_->batches), make_encoder(), {}});
    }
}

TourQueue::~TourQueue() = default;

void TourQueue::send(int worker, std::span<const SquareId> tour) {
    if (state_->halt.requested()) return state_->dropped_tours.store(true);
    State::Sender& sender = state_->senders[worker];
    State::Batch& batch = sender.batch;
    sender.encode(tour, batch.records);
    batch.ends.push_back(static_cast<std::uint32_t>(batch.records.size()));
    if (batch.records.size() >= state_->batch_bytes) flush(worker);
}

void TourQueue::flush(int worker) {
    State& state = *state_;
    State::Sender& sender = state.senders[worker];
    if (sender.batch.ends.empty()) return;
    while (state.queued.load() >= state.most_batches && !state.halt.requested()) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    if (state.halt.requested()) {
        state.dropped_tours = true;
    } else {
        ++state.queued;
        if (!state.batches.enqueue(sender.token, sender.batch)) throw std::bad_alloc();
    }
    sender.batch.records.clear();
    sender.batch.ends.clear();
}

bool TourQueue::deliver(const std::function<void(std::string_view)>& take) {
    State::Batch batch;
    if (!state_->batches.try_dequeue(batch)) return false;
    std::size_t start = 0;
    for (const std::size_t end : batch.ends) {
        take(std::string_view(batch.records).substr(start, end - start));
        start = end;
    }
    --state_->queued;
    return true;
}

bool TourQueue::is_drained() const { return state_->queued == 0 && !state_->dropped_tours; }

}  // namespace ktour
