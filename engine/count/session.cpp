#include "count/session.hpp"

#include <fmt/core.h>

#include <utility>

#include "count/describe.hpp"

namespace ktour {
namespace {

int checked_threads(const Options& options) {
    const int threads = options.threads ? *options.threads : default_threads();
    if (threads < 1 || threads > Arena::max_threads) {
        throw Error(fmt::format("{} threads: the number must be from 1 to {}", threads,
                                Arena::max_threads));
    }
    return threads;
}

void check_options(const Options& options) {
    if (const auto depth = options.split_depth) {
        if (*depth < 0 || *depth > max_split_depth) {
            throw Error(
                fmt::format("split depth {}: it must be from 0 to {}", *depth, max_split_depth));
        }
        if (options.method == Method::sweep) throw Error("a sweep has no split depth");
    }
    if (!options.scratch.empty()) scratch_space(options.scratch);
}

std::string shard_words(Shard shard) {
    return shard.count == 1 ? "the whole count"
                            : fmt::format("shard {}/{}", shard.index, shard.count);
}

}  // namespace

Session::Session(const Job& of, Observer& watcher)
    : job(of),
      observer(watcher),
      supervisor(of.options.stop, of.options.time_limit),
      arena(checked_threads(of.options)),
      cpu_at_start_(cpu_seconds()),
      stored_{of.subject, of.options.method, of.shard, of.options.split_depth} {
    check_options(job.options);
    report.threads = arena.threads();
    report.loads.resize(arena.threads());
    if (!job.options.checkpoint.empty()) open_checkpoint();
}

void Session::open_checkpoint() {
    file_.emplace(job.options.checkpoint);
    if (!file_->found()) return file_->check_writable();

    stored_ = checkpoint_from_text(*file_->found(), file_->name());
    const auto refuse = [&](const std::string& what) {
        throw Error(fmt::format("{} is of {}", file_->name(), what));
    };
    if (!same_subject(stored_.subject, job.subject)) {
        refuse("another problem: " + describe(stored_.subject));
    }
    if (stored_.shard != job.shard) {
        refuse(shard_words(stored_.shard) + ", not of " + shard_words(job.shard));
    }
    const Options& options = job.options;
    if (!stored_.holds_work()) stored_.split_depth = options.split_depth;
    if (!stored_.holds_work() || stored_.method == Method::automatic) return;
    if ((options.method != Method::automatic && options.method != stored_.method) ||
        (options.split_depth && stored_.method == Method::sweep)) {
        refuse(fmt::format("another method: {}", name(stored_.method)));
    }
    // The automatic depth may also be named.
    const int used =
        stored_.current ? stored_.current->split_depth : stored_.finished.back().split_depth;
    if (options.split_depth == used) return;
    if (options.split_depth && options.split_depth != stored_.split_depth) {
        refuse("another split depth: " +
               (stored_.split_depth ? std::to_string(*stored_.split_depth) : "the automatic one"));
    }
}

std::optional<Method> Session::stored_method() const {
    return stored_.holds_work() ? std::optional(stored_.method) : std::nullopt;
}

void Session::begin(Method method, const Recipe& recipe) {
    report.method = stored_.method = method;
    shares_.assign(1, 0);
    for (const Term& term : recipe.terms()) {
        // A folded board is half the length at most, and far cheaper than that when it is short.
        shares_.push_back(shares_.back() + (term.proof ? 1e-6 : term.folded ? 0.05 : 1));
    }
    const double all = shares_.back();
    for (double& share : shares_) share /= all;

    if (!file_) return;
    if (!file_->found()) return write({});
    const std::size_t terms = recipe.terms().size();
    if (stored_.finished.size() > terms) throw Error(file_->name() + " does not fit this count");
    if (stored_.finished.size() < terms) file_->check_writable();
    earlier_wall_ = stored_.wall;
    earlier_cpu_ = stored_.cpu;
    report.status.progress.fraction = std::max(stored_.fraction, shares_[stored_.finished.size()]);
    report.terms = stored_.finished;
    observer.resumed(earlier_wall_, stored_.finished.size() == terms);
}

void Session::check_plan(std::uint64_t fingerprint) const {
    if (stored_.current && stored_.current->fingerprint != fingerprint) {
        throw Error(file_->name() + " divides the count otherwise than this program does");
    }
}

void Session::show(Status status) {
    const std::size_t term = report.terms.size();
    Progress& progress = status.progress;
    progress.fraction = shares_[term] + progress.fraction * (shares_[term + 1] - shares_[term]);
    if (status.phase == Status::Phase::planning) {
        progress.fraction = report.status.progress.fraction;
    }
    const Seconds now = supervisor.elapsed();
    progress.elapsed = earlier_wall_ + now;
    for (const TermResult& finished : report.terms) status.tries += finished.tries;
    // Speeds are this run's own, since an earlier one may have had other threads or another
    // machine, and are over its last half or three quarters, since caches start cold.
    if (status.phase != Status::Phase::planning) {
        if (!baseline_) baseline_ = next_baseline_ = status;
        if (now >= 2 * (next_baseline_.progress.elapsed - earlier_wall_)) {
            baseline_ = std::exchange(next_baseline_, status);
        }
    }
    if (baseline_ && progress.elapsed > baseline_->progress.elapsed) {
        const Seconds spent = progress.elapsed - baseline_->progress.elapsed;
        const double gained = progress.fraction - baseline_->progress.fraction;
        if (gained > 0) progress.remaining = spent * (1 - progress.fraction) / gained;
        status.tries_per_second = BigCount(status.tries - baseline_->tries).get_d() / spent.count();
    }
    report.status = std::move(status);
    observer.progress(report.status);
}

bool Session::save_is_due(Bytes bytes) const {
    if (!file_) return false;
    // Unless the user says otherwise, saving takes at most about a twelfth of the time.
    const Seconds affordable(12 * static_cast<double>(bytes) / bytes_per_second_);
    const Seconds interval =
        job.options.checkpoint_every.value_or(std::max(Seconds(60), affordable));
    return supervisor.elapsed() - last_save_ >= interval;
}

void Session::write(const CheckpointFile::Payload& blocks) {
    const Stopwatch clock;
    stored_.wall = earlier_wall_ + supervisor.elapsed();
    stored_.cpu = earlier_cpu_ + Seconds(cpu_seconds() - cpu_at_start_);
    stored_.fraction = report.status.progress.fraction;
    stored_.finished = report.terms;
    const Bytes size = file_->save(to_text(stored_), blocks);
    constexpr Bytes large = 64 << 20;
    if (size > large) bytes_per_second_ = static_cast<double>(size) / clock.elapsed().count();
    unsaved_terms_ = false;
    observer.saved(size, clock.elapsed());
}

void Session::try_to_write(const CheckpointFile::Payload& blocks) {
    try {
        write(blocks);
    } catch (const Error& error) {
        observer.save_failed(error.what());
    }
    last_save_ = supervisor.elapsed();
}

void Session::save(TermState state, const CheckpointFile::Payload& blocks) {
    if (!file_) return;
    stored_.current = std::move(state);
    try_to_write(blocks);
}

void Session::finish_term(TermResult result) {
    report.terms.push_back(std::move(result));
    report.status.progress.fraction = shares_[report.terms.size()];
    stored_.current.reset();
    unsaved_terms_ = true;
    if (save_is_due()) try_to_write({});
}

Report Session::end(const Recipe& recipe) {
    // A term's state is never written here: a sweep's would lack its blocks.
    if (file_ && unsaved_terms_ && !stored_.current) try_to_write({});
    std::vector<BigCount> values;
    for (const TermResult& term : report.terms) {
        values.push_back(term.value);
        report.tries += term.tries;
        report.tasks += term.tasks;
        report.split_depth = std::max(report.split_depth, term.split_depth);
    }
    report.outcome = supervisor.cause();
    if (values.size() == recipe.terms().size()) {
        report.outcome = Outcome::complete;
        if (job.shard.count == 1) report.answer = recipe.combine(values);
    }
    report.wall = earlier_wall_ + supervisor.elapsed();
    report.cpu = earlier_cpu_ + Seconds(cpu_seconds() - cpu_at_start_);
    return std::move(report);
}

}  // namespace ktour
