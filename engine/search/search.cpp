#include "search/search.hpp"

#include <concurrentqueue.h>

#include <algorithm>
#include <thread>

namespace ktour {
namespace {

using TourBatch = std::vector<SquareId>;

/// All queued batches together hold about this many squares, however slow the reader is.
constexpr std::size_t queued_squares = 1 << 20;

}  // namespace

// TBB's own queues wait on spin locks; moodycamel's is lock-free, and keeps each sender's order.
struct Search::Queues {
    moodycamel::ConcurrentQueue<Receipt> receipts;
    moodycamel::ConcurrentQueue<TourBatch> batches;
    std::atomic<int> queued{0};
    std::atomic<bool> dropped_tours{false};
};

/// One worker's end of the queues.
class alignas(128) Search::Sender final : public Outbox {
public:
    Sender(Queues& queues, const Halt& halt, int threads)
        : queues_(queues),
          halt_(halt),
          most_batches_(16 * threads),
          batch_size_(queued_squares / most_batches_),
          receipt_token_(queues.receipts),
          batch_token_(queues.batches) {}

    void send(Receipt&& receipt) override {
        if (!queues_.receipts.enqueue(receipt_token_, std::move(receipt))) throw std::bad_alloc();
    }

    void send(std::span<const SquareId> tour) override {
        batch_.insert(batch_.end(), tour.begin(), tour.end());
        if (batch_.size() >= batch_size_) flush();
    }

    // A slow reader slows the search: a worker waits here until there is room.
    void flush() override {
        if (batch_.empty()) return;
        while (queues_.queued.load() >= most_batches_ && !halt_.requested()) {
            std::this_thread::sleep_for(std::chrono::microseconds(500));
        }
        if (halt_.requested()) {
            queues_.dropped_tours = true;
        } else {
            ++queues_.queued;
            if (!queues_.batches.enqueue(batch_token_, batch_)) throw std::bad_alloc();
        }
        batch_.clear();
    }

private:
    Queues& queues_;
    const Halt& halt_;
    int most_batches_;
    std::size_t batch_size_;
    moodycamel::ProducerToken receipt_token_;
    moodycamel::ProducerToken batch_token_;
    TourBatch batch_;
};

Search::Search(const SearchJob& job, Arena& arena, SearchState state)
    : job_(job),
      arena_(arena),
      ledger_(job.plan.stems.size(), std::move(state)),
      start_(ledger_),
      queues_(std::make_unique<Queues>()) {
    for (int thread = 0; thread < arena.threads(); ++thread) {
        senders_.push_back(std::make_unique<Sender>(*queues_, job.halt, arena.threads()));
        workers_.push_back(std::make_unique<Worker>(job, *senders_.back()));
    }
}

Search::~Search() = default;

void Search::work() {
    const std::size_t stems = job_.plan.stems.size();
    const std::size_t batch = job_.plan.batch;
    const auto& begun = start_.totals().begun;
    const Bookmark from_the_top;
    arena_.for_each((stems + batch - 1) / batch, [&](std::size_t item, int worker) {
        for (std::size_t stem = item * batch; stem < std::min(stems, (item + 1) * batch); ++stem) {
            if (job_.halt.requested()) return;
            if (start_.done()[stem]) continue;
            const auto bookmark = begun.find(stem);
            workers_[worker]->run(stem, bookmark == begun.end() ? from_the_top : bookmark->second);
        }
    });
}

void Search::collect(const std::function<void(const Receipt&)>& on_receipt) {
    for (Receipt receipt; queues_->receipts.try_dequeue(receipt);) {
        ledger_.book(receipt);
        if (on_receipt) on_receipt(receipt);
    }
}

bool Search::deliver(const TourSink& sink) {
    TourBatch batch;
    if (!queues_->batches.try_dequeue(batch)) return false;
    const std::size_t squares = job_.question.graph->size();
    for (std::size_t first = 0; first < batch.size(); first += squares) {
        sink(std::span(batch).subspan(first, squares));
    }
    --queues_->queued;
    return true;
}

bool Search::complete() const { return ledger_.complete() && !queues_->dropped_tours; }

SearchProgress Search::progress() const {
    const SearchState& totals = ledger_.totals();
    SearchProgress progress{0, totals.tasks, totals.tours, totals.tries};
    double stems = ledger_.stems_done();
    for (const auto& worker : workers_) {
        const Gauges& gauges = worker->gauges();
        progress.tours += BigCount(gauges.tours.load(std::memory_order_relaxed));
        progress.tries += BigCount(gauges.tries.load(std::memory_order_relaxed));
        stems += gauges.share.load(std::memory_order_relaxed);
    }
    const auto all = static_cast<double>(job_.plan.stems.size());
    progress.fraction = ledger_.complete() ? 1 : std::clamp(stems / all, 0.0, 1.0);
    return progress;
}

}  // namespace ktour
