#include "search/worker.hpp"

#include <utility>

namespace ktour {
namespace {

/// Even a single task is taken in about this many pieces, so that the percentage moves.
constexpr double progress_pieces = 1024;
/// Under one stem, tiny tasks share a receipt until it holds this many tries.
constexpr Wide tries_per_receipt = 1 << 12;

}  // namespace

Worker::Worker(const SearchJob& job, Outbox& outbox)
    : job_(job),
      outbox_(outbox),
      cursor_(job.tree.cursor()),
      emitter_(job.question, job.kind),
      pulse_([this](std::uint64_t tours, std::uint64_t tries) {
          running_.tours += Wide{tours} * weight_.value_or(0);
          running_.tries += tries;
          show_work();
          outbox_.flush();
          return !job_.halt.requested();
      }) {}

void Worker::run(std::size_t stem, const Bookmark& bookmark) {
    const Stopwatch clock;
    const Stem& start = job_.plan.stems[stem];
    root_ = &job_.tree.roots()[start.root];
    weight_ = job_.listing ? std::nullopt : emitter_.weight(*root_);
    cursor_->enter(start.root);
    for (const int choice : job_.plan.path(start)) cursor_->descend(choice);
    levels_to_tasks_ = job_.plan.split_depth - start.depth;
    bookmark_ = &bookmark;
    share_sent_ = bookmark.share;
    path_.clear();
    receipt_ = {};
    receipt_.stem = stem;
    if (find_tasks({0, 1}, !bookmark.path.empty())) send_receipt(true, 1);
    busy_ += clock.elapsed();
}

// A receipt is cut just before a task starts, so its bookmark is the path of that task, and it
// holds every try above and before that task.
bool Worker::find_tasks(Span span, bool on_bookmark) {
    const int choices = cursor_->choices();
    if (path_.size() == levels_to_tasks_ || choices == 0) return run_task(span);
    on_bookmark = on_bookmark && path_.size() < bookmark_->path.size();
    const int first = cursor_->guided_choice();
    if (!on_bookmark) receipt_.tally.tries += choices;
    for (int turn = on_bookmark ? bookmark_->path[path_.size()] : 0; turn < choices; ++turn) {
        if (cursor_->descend((first + turn) % choices)) {
            path_.push_back(static_cast<std::uint8_t>(turn));
            if (!find_tasks(span.part(turn, choices), on_bookmark)) return false;
            path_.pop_back();
            cursor_->ascend();
        }
        on_bookmark = false;
    }
    show_work();
    return !job_.halt.requested();
}

bool Worker::run_task(Span span) {
    if (receipt_.tally.tries >= tries_per_receipt) send_receipt(false, span.start);
    if (!explore(span, progress_pieces / job_.plan.tasks)) return false;
    receipt_.tally.tours += running_.tours;
    receipt_.tally.tries += running_.tries;
    running_ = {};
    ++receipt_.tasks;
    ++tasks_;
    return true;
}

bool Worker::explore(Span span, double pieces) {
    gauges_.share.store(span.start - share_sent_, std::memory_order_relaxed);
    const int choices = cursor_->choices();
    if (pieces <= 1 || choices == 0) return explore_whole();
    running_.tries += choices;
    const int first = cursor_->guided_choice();
    for (int turn = 0; turn < choices; ++turn) {
        if (!cursor_->descend((first + turn) % choices)) continue;
        if (!explore(span.part(turn, choices), pieces / choices)) return false;
        cursor_->ascend();
    }
    return true;
}

bool Worker::explore_whole() {
    // Either call ends with a pulse, so no tour is still waiting when the receipt is cut.
    if (weight_) return cursor_->count(pulse_);
    const TourSink deliver = [this](std::span<const SquareId> tour) {
        ++running_.tours;
        if (job_.listing) outbox_.send(tour);
    };
    return cursor_->visit(pulse_, [&](auto tour) { emitter_.emit(*root_, tour, deliver); });
}

void Worker::send_receipt(bool stem_done, double share) {
    Receipt receipt = std::exchange(receipt_, {});
    receipt_.stem = receipt.stem;
    receipt.stem_done = stem_done;
    if (!stem_done) receipt.bookmark = {path_, share};
    share_sent_ = share;
    gauges_.share.store(0, std::memory_order_relaxed);
    show_work();
    outbox_.send(std::move(receipt));
}

void Worker::show_work() {
    gauges_.tours.store(static_cast<double>(receipt_.tally.tours + running_.tours),
                        std::memory_order_relaxed);
    gauges_.tries.store(static_cast<double>(receipt_.tally.tries + running_.tries),
                        std::memory_order_relaxed);
}

}  // namespace ktour
