#include "sweep/halves/halves.hpp"

#include <fmt/format.h>

namespace ktour {
namespace {

/// The bases may keep this much of the budget. The rest of them waits in the scratch file.
constexpr double bases_of_budget = 0.4;
/// Of a slice's work, in each half. The rest is the join.
constexpr double half_of_slice = 0.4;

}  // namespace

Halves::Halves(const HalvesContext& context, std::vector<Assignment> assignments, SliceCounts done,
               CpuPath cpu)
    : context_(context),
      assignments_(std::move(assignments)),
      done_(std::move(done)),
      sides_(context.cut.sides_with_a_base()),
      join_(context.cut, context.memory, context.memory.budget().bins, cpu) {
    double mine = 0;
    double left = 0;
    std::size_t known = 0;
    for (const Assignment& assignment : assignments_) {
        mine += assignment.slice.size * (assignment.recheck ? 2 : 1);
        left += assignment.slice.size * static_cast<double>(patterns_of(assignment).size());
        known += done_.count(assignment.slice.pattern);
    }
    if (known != done_.size())
        throw Error("the checkpoint names slices that this count does not have");
    const double slice_work = context.cut.slice_work / context.slicing.total_size();
    const double all = context.cut.base_work + slice_work * mine;
    base_share_ = context.cut.base_work / all / static_cast<double>(sides_.size());
    slice_share_ = slice_work / all;
    booked_ = slice_share_ * (mine - left);
    skip_what_is_done();
}

std::vector<Pattern> Halves::patterns_of(const Assignment& assignment) const {
    const auto known = done_.find(assignment.slice.pattern);
    std::vector<Pattern> patterns;
    if (known == done_.end()) patterns.push_back(assignment.slice.pattern);
    if (assignment.recheck && (known == done_.end() || !known->second.rechecked))
        patterns.push_back(assignment.slice.flipped.value());
    return patterns;
}

void Halves::skip_what_is_done() {
    while (!finished() && patterns_of(assignments_[next_]).empty()) ++next_;
    slices_done_ = next_;
}

void Halves::prepare(const std::optional<BaseState>& saved, const Sweep::Source& source) {
    if (finished()) return;
    begin_base();
    // Of two bases, the saved sweep may be the second's.
    if (saved && sides_.size() > 1 && std::filesystem::exists(maker_->path())) {
        maker_->prepare({}, {});
        make_base(Halt());
        begin_base();
    }
    maker_->prepare(saved, source);
}

// The wanted part is that of all slices, done or not, so that it is the same in every run. With a
// flip it covers their images too.
void Halves::begin_base() {
    const Side base = sides_[bases_.size()];
    std::vector<Pattern> patterns;
    patterns.reserve(assignments_.size());
    for (const Assignment& assignment : assignments_) patterns.push_back(assignment.slice.pattern);
    PatternFilter wanted = context_.slicing.at_base(patterns, base);
    if (context_.cut.flip) {
        std::ranges::copy(context_.slicing.at_base(patterns, Side::lower).allowed,
                          std::back_inserter(wanted.allowed));
        std::ranges::sort(wanted.allowed);
    }
    maker_ = std::make_unique<BaseMaker>(context_, base, std::move(wanted));
}

void Halves::make_base(const Halt& pause) {
    watch(maker_->sweep(), base_share_);
    std::unique_ptr<Base> base = maker_->advance(pause);
    if (!base) return;
    book(base_share_);
    base_files_.push_back(maker_->path());
    save_failure_ = maker_->save_failure();
    maker_.reset();
    for (const Assignment& assignment : std::span(assignments_).subspan(next_)) {
        for (const Pattern& pattern : patterns_of(assignment)) {
            for (const Side side : {Side::upper, Side::lower}) {
                if (context_.cut.base_of(side) != sides_[bases_.size()]) continue;
                base->expect(context_.slicing.at_base({pattern}, side));
            }
        }
    }
    const auto usable = static_cast<double>(context_.memory.budget().usable);
    const bool sweeps_on = context_.cut[Side::lower].base < context_.cut[Side::lower].order.taken;
    if (sweeps_on) base->make_way(static_cast<Bytes>(bases_of_budget * usable) / sides_.size());
    bases_.push_back(std::move(base));
}

void Halves::advance(const Halt& pause) try {
    if (finished()) return;
    if (bases_.size() < sides_.size()) {
        if (!maker_) {
            begin_base();
            maker_->prepare({}, {});
        }
        return make_base(pause);
    }
    const Slice& slice = assignments_[next_].slice;
    const Pattern pattern = patterns_of(assignments_[next_]).front();
    const BigCount tours = count(pattern, slice);
    CountedSlice& known = done_.try_emplace(slice.pattern, CountedSlice{tours}).first->second;
    if (tours != known.cycles) {
        throw Error(fmt::format(
            "slice {} has {} tours, but its mirror image {} has {}, so the count is withheld",
            slice.pattern, known.cycles.get_str(), pattern, tours.get_str()));
    }
    known.rechecked = pattern != slice.pattern;
    skip_what_is_done();
} catch (const Halted&) {
    return;
}

BigCount Halves::count(const Pattern& pattern, const Slice& slice) {
    const double share = slice_share_ * slice.size;
    sweep_half(Side::lower, pattern, half_of_slice * share);
    sweep_half(Side::upper, pattern, half_of_slice * share);
    const BigCount tours = join_.run(context_.halt);
    book((1 - 2 * half_of_slice) * share);
    if (tours % slice.swept != 0) throw_failed_check();
    return tours / slice.swept;
}

void Halves::sweep_half(Side side, const Pattern& pattern, double share) {
    const Half& half = context_.cut[side];
    const Halt& halt = context_.halt;
    Base& base = *bases_[static_cast<int>(context_.cut.base_of(side))];
    const PatternFilter at_base = context_.slicing.at_base({pattern}, side);
    const PatternFilter at_cut = context_.slicing.at_cut(pattern, side);
    const auto to_join = [&](const BlockHeader& header, std::span<const std::byte> counters) {
        if (at_cut(header.profile)) join_.add(side, header, counters);
    };
    if (half.base == half.order.taken) {
        base.take(at_base, to_join, halt);
        return book(share);
    }

    PlanOptions options = context_.planning;
    options.wanted = at_cut;
    std::tie(options.first_profiles, options.first_bits) = base.survey(at_base, halt);
    int& touched = touched_[static_cast<int>(side)];
    const FittedPlan fitted(half.order, {half.base, half.order.taken, touched}, options,
                            context_.memory.budget(), context_.memory.arena(), halt);
    options = {};
    touched = fitted.touched();
    context_.memory.make_way_for(fitted.plan());
    Sweep sweep(fitted.plan(), context_.memory, halt, Stopping::at_once);
    sweep.start([&](Layer& first) {
        const auto enter = [&](BlockHeader header, std::span<const std::byte> counters) {
            header.profile = fitted.entering(header.profile);
            if (fitted.plan().starts_from(header.profile)) first.add(header, counters);
        };
        base.take(at_base, enter, halt);
    });
    watch(&sweep, share);
    try {
        sweep.advance(halt);
    } catch (...) {
        book(0);
        throw;
    }
    book(share * sweep.fraction());
    halt.check();
    sweep.drain(to_join, halt);
}

void Halves::watch(const Sweep* sweep, double share) {
    const std::lock_guard lock(progress_mutex_);
    watched_ = sweep;
    watched_share_ = share;
    making_base_ = maker_ != nullptr;
}

void Halves::book(double share) {
    const std::lock_guard lock(progress_mutex_);
    watched_ = nullptr;
    booked_ += share;
}

double Halves::fraction() const {
    if (slices_done_ == assignments_.size()) return 1;
    const std::lock_guard lock(progress_mutex_);
    return std::min(1.0,
                    booked_ + (watched_ != nullptr ? watched_share_ * watched_->fraction() : 0));
}

Bytes Halves::layer_bytes() const {
    const std::lock_guard lock(progress_mutex_);
    return watched_ != nullptr && making_base_ ? watched_->layer_bytes() : 0;
}

}  // namespace ktour
