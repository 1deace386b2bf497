// The sweep as a run sees it.
#include "count/sweep_method.hpp"

#include <cmath>

#include "count/trial.hpp"
#include "runtime/digest.hpp"
#include "sweep/kernel/pairings.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour {
namespace {

constexpr Seconds time_to_start = std::chrono::milliseconds(5);

/// Numbering 1 covered the legs alone. Stored blocks also rest on how pairings are ranked.
std::uint64_t full_fingerprint(const SweepPlan& plan, Numbering numbering) {
    if (numbering == Numbering::first) return plan.fingerprint();
    Digest digest;
    digest.add_number(plan.fingerprint());
    digest.add_number(digest_of_ranks());
    return digest.value();
}

/// A term whose cycles show at a glance.
class NoTasks final : public Tasks {
public:
    explicit NoTasks(unsigned value) : value_(value) {}

    [[nodiscard]] std::uint64_t fingerprint() const override { return 0; }
    void announce() const override {}
    void run(const Halt& /*pause*/) override {}
    [[nodiscard]] Status status() const override { return {Status::Phase::sweeping, {1}}; }
    [[nodiscard]] std::optional<TermResult> result() const override { return TermResult{value_}; }
    void add_costs(Report& /*report*/) const override {}
    [[nodiscard]] Json save() const override { return Json::object(); }

private:
    unsigned value_;
};

class SweepTasks final : public Tasks {
public:
    SweepTasks(Run& run, std::unique_ptr<SweepPlan> plan, const SweepLimits& limits,
               unsigned directions)
        : run_(run),
          plan_(std::move(plan)),
          limits_(limits),
          directions_(directions),
          fingerprint_(full_fingerprint(*plan_, run.report.numbering)),
          memory_(divide_budget(plan_->size(), limits), limits, run.arena),
          sweep_(*plan_, memory_, run.halt(),
                 run.checkpoint.is_kept() ? Stopping::resumably : Stopping::at_once) {
        const auto load = [&](const Json& saved) {
            sweep_.load(sweep_state_from(saved.at("sweep")), payload_of(run));
        };
        if (!run.checkpoint.resume(fingerprint_, load)) sweep_.start();
    }

    [[nodiscard]] std::uint64_t fingerprint() const override { return fingerprint_; }

    void announce() const override { announce_sweep(run_, *plan_, memory_.budget(), limits_); }

    void run(const Halt& pause) override { sweep_.advance(pause); }

    [[nodiscard]] Status status() const override {
        return {.phase = Status::Phase::sweeping,
                .progress = {.fraction = sweep_.fraction()},
                .done = sweep_.leg(),
                .total = plan_->legs().size()};
    }

    [[nodiscard]] std::optional<TermResult> result() const override {
        if (!sweep_.finished()) return {};
        const SweepResult result = sweep_.result();
        return TermResult{.value = result.cycles * directions_,
                          .fingerprint = fingerprint_,
                          .check = Residue(Wide{result.check.value()} * directions_).value()};
    }

    void add_costs(Report& report) const override {
        report.peak_scratch = std::max(report.peak_scratch, memory_.peak_scratch());
    }

    [[nodiscard]] Json save() const override { return {{"sweep", to_json(sweep_.state())}}; }
    void save_payload(const CheckpointFile::Sink& sink) const override { sweep_.save(sink); }
    [[nodiscard]] Bytes bytes_to_save() const override { return sweep_.layer_bytes(); }

private:
    Run& run_;
    std::unique_ptr<SweepPlan> plan_;
    SweepLimits limits_;
    unsigned directions_;
    std::uint64_t fingerprint_;
    SweepMemory memory_;
    Sweep sweep_;
};

/// The sizes that boards of this rough cost have tended to have.
SweepSize guess_size(const RoughCost& cost) {
    constexpr double live_counters = 0.6;
    constexpr double live_profiles = 0.25;
    constexpr double work_per_counter = 1.6;
    constexpr double bytes_per_counter = 5;
    constexpr double largest_chunks_share = 0.1;
    constexpr double plan_bytes_per_profile = 0.1;
    return {.counters = live_counters * cost.counters,
            .profiles = live_profiles * cost.profiles,
            .work = work_per_counter * live_counters * cost.counters,
            .chain = largest_chunks_share * work_per_counter * live_counters * cost.counters,
            .largest_layer = bytes_per_counter * cost.peak_counters,
            .largest_chunk = largest_chunks_share * bytes_per_counter * cost.peak_counters,
            .plan = plan_bytes_per_profile * cost.profiles};
}

class WholeSweepPlan final : public TermPlan {
public:
    WholeSweepPlan(Run& run, const Term& term)
        : run_(run), directions_(term.instance.directions()) {
        const CycleGraph graph = tour_graph(term.instance);
        obvious_ = obvious_cycles(graph);
        order_ = choose_order(graph, *term.instance.graph, run.halt());
    }

    [[nodiscard]] std::optional<Forecast> forecast() const override {
        if (too_large_to_plan(order_.cost)) return {};
        return Forecast{time_to_start + order_.cost.work() * time_per_counter};
    }

    void estimate(double terms, Effort effort, Estimate& whole) override {
        // A plan with more profiles in a layer takes more than a few seconds.
        constexpr double most_quick_profiles = 2e7;
        const SweepLimits limits = sweep_limits(run_);
        const RoughCost& cost = order_.cost;
        SweepEstimate& result = whole.sweep.emplace();
        result.frontier = cost.frontier;
        result.budget = static_cast<double>(limits.memory);
        SweepSize size = guess_size(cost);
        const Stopwatch planning;
        try {
            if (too_large_to_plan(cost)) check_rough_cost(cost, limits);
            if (!obvious_ &&
                (effort == Effort::thorough || cost.peak_profiles < most_quick_profiles)) {
                run_.plan([&] { size = plan_legs({{}, default_memory(), false})->size(); });
                result.planned = true;
            }
            check_needs(divide_budget(size, limits).needs, limits);
        } catch (const OutOfReach& error) {
            result.refusal = error.what();
        }
        result.counters = terms * size.counters;
        if (!std::isfinite(size.work)) return;
        result.needs = divide_budget(size, limits).needs;
        result.time = planning.elapsed();

        // What spills is written and read in each leg where the layer is near its largest.
        const double large_legs =
            size.counters / std::max(1.0, cost.peak_counters) / (most_steps - 1);
        result.time += size.work * time_per_unit_of_sweep(run_, size.work / size.chain) +
                       Seconds(2 * result.needs.scratch * large_legs / disk_bytes_per_second);
        result.time *= terms;
    }

    [[nodiscard]] std::unique_ptr<Tasks> make_tasks() override {
        const Shard shard = run_.options.shard;
        if (obvious_)
            return std::make_unique<NoTasks>(shard.index == 1 ? *obvious_ * directions_ : 0);
        const SweepLimits limits = sweep_limits(run_);
        check_rough_cost(order_.cost, limits);
        auto plan = plan_legs({shard, limits.memory, true, run_.tuning.tile_every_chunk});
        check_needs(divide_budget(plan->size(), limits).needs, limits);
        return std::make_unique<SweepTasks>(run_, std::move(plan), limits, directions_);
    }

private:
    [[nodiscard]] std::unique_ptr<SweepPlan> plan_legs(PlanOptions options) const {
        options.fraction_made = &run_.planned;
        return std::make_unique<SweepPlan>(cut_into_legs(order_, {0, order_.taken}, run_.halt()),
                                           std::move(options), run_.arena, run_.halt());
    }

    Run& run_;
    unsigned directions_;
    std::optional<unsigned> obvious_;
    SweepOrder order_;
};

}  // namespace

SweepLimits sweep_limits(const Run& run) {
    const std::filesystem::path& scratch = run.options.scratch;
    return {run.budget(), scratch.empty() ? default_scratch() : scratch,
            run.forecast_threads.value_or(run.arena.threads())};
}

void warn_of_tmpfs(Run& run, const SweepLimits& limits) {
    run.observer.warned(
        "the scratch folder '" + limits.scratch.string() +
        "' is on a tmpfs, so what spills there is memory too; give --scratch a folder on a disk");
}

void announce_sweep(Run& run, const SweepPlan& plan, const SweepBudget& budget,
                    const SweepLimits& limits) {
    const SweepNeeds& needs = budget.needs;
    run.observer.sweep_begins({limits.threads, plan.legs().size(), plan.size().counters,
                               plan.size().work, static_cast<double>(limits.memory), needs.memory,
                               needs.scratch, limits.scratch});
    if (needs.scratch > 0 && is_in_memory(limits.scratch)) warn_of_tmpfs(run, limits);
}

Json to_json(const SweepState& state) {
    return {{"leg", state.leg}, {"waiting", state.waiting}, {"arrived", state.arrived}};
}

SweepState sweep_state_from(const Json& json) {
    return {number_from(json.at("leg")), number_from(json.at("waiting")),
            number_from(json.at("arrived"))};
}

Sweep::Source payload_of(Run& run) {
    return [&run](std::span<std::byte> out) {
        run.halt().check();
        run.checkpoint.read_payload(out);
    };
}

std::unique_ptr<TermPlan> plan_sweep(Run& run, const Term& term, Method /*method*/) {
    return std::make_unique<WholeSweepPlan>(run, term);
}

}  // namespace ktour
