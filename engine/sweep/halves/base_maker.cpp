#include "sweep/halves/base_maker.hpp"

#include <fcntl.h>

#include <thread>

#include "runtime/digest.hpp"
#include "runtime/write_once.hpp"

namespace ktour {
namespace {

namespace fs = std::filesystem;

std::string role_of(const fs::path& path) { return "the base '" + path.string() + "'"; }
fs::path turn_of(const fs::path& path) { return path.string() + ".ktour-new"; }

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return !path.empty() && fs::exists(path, ignored);
}

}  // namespace

BaseMaker::BaseMaker(const HalvesContext& context, Side side, PatternFilter wanted)
    : context_(context),
      half_(context.cut[side]),
      sliced_(context.slicing.base_slots(side)),
      wanted_(std::move(wanted)),
      identity_(identity_of(half_, sliced_, context.files.shared ? nullptr : &wanted_)) {
    if (!context.files.prefix.empty())
        path_ = context.files.prefix.string() + hex(identity_) + ".base";
}

void BaseMaker::prepare(const std::optional<BaseState>& saved, const Sweep::Source& source) {
    if (is_there(path_)) return;
    const bool resumes = saved && saved->identity == identity_;
    PlanOptions options = context_.planning;
    if (!context_.files.shared) options.wanted = wanted_;
    plan_.emplace(half_.order, LegRange{0, half_.base, resumes ? saved->touched : max_slots},
                  options, context_.memory.budget(), context_.memory.arena(), context_.halt);
    context_.memory.make_way_for(plan_->plan());
    sweep_ =
        std::make_unique<Sweep>(plan_->plan(), context_.memory, context_.halt, context_.stopping);
    // A smaller budget than the last run's may have needed other legs.
    if (resumes && saved->legs == plan_->plan().fingerprint()) {
        sweep_->load(saved->sweep, source);
    } else {
        sweep_->start();
    }
}

std::optional<BaseState> BaseMaker::state() const {
    if (!sweep_ || abandoned_) return {};
    return BaseState{identity_, plan_->touched(), plan_->plan().fingerprint(), sweep_->state()};
}

bool BaseMaker::wait_for_turn(const Halt& pause) {
    while (!turn_ && !is_there(path_)) {
        File turn(turn_of(path_), O_RDWR | O_CREAT | O_NOFOLLOW, role_of(path_));
        if (turn.try_lock() && turn.is_at(turn_of(path_))) {
            turn_ = std::move(turn);
        } else if (pause.requested()) {
            return false;
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
    }
    return true;
}

std::unique_ptr<Base> BaseMaker::advance(const Halt& pause) {
    if (context_.files.shared && !wait_for_turn(pause)) return nullptr;
    auto base = std::make_unique<Base>(context_.memory, sliced_);
    if (!sweep_ || is_there(path_)) {
        end_turn();
        if (sweep_) sweep_->discard();
        abandoned_ = true;
        base->load(File(path_, O_RDONLY, role_of(path_)), identity_, wanted_, context_.halt);
        return base;
    }
    sweep_->advance(pause);
    if (!sweep_->finished()) return nullptr;
    // A half-emptied layer could not be saved, so with a checkpoint this is not cut short.
    const Halt never;
    sweep_->drain([&](const BlockHeader& header, auto counters) { base->add(header, counters); },
                  context_.stopping == Stopping::resumably ? never : context_.halt);
    if (!path_.empty()) write(*base);
    return base;
}

void BaseMaker::write(Base& base) {
    try {
        write_once(path_, role_of(path_), [&](const File& draft) { base.save(draft, identity_); });
    } catch (const Error& failure) {
        save_failure_ = failure.what();
    }
    end_turn();
}

void BaseMaker::end_turn() {
    std::error_code ignored;
    if (turn_) fs::remove(turn_of(path_), ignored);
    turn_.reset();
}

}  // namespace ktour
