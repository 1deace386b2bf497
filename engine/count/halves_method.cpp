// The count by halves as a run sees it.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "count/halves_estimate.hpp"
#include "count/sweep_method.hpp"
#include "ktour/boards.hpp"
#include "ktour/text.hpp"
#include "runtime/digest.hpp"
#include "sweep/halves/halves.hpp"

namespace ktour {
namespace {

/// Planning and setting up the two sweeps of one slice.
constexpr Seconds time_per_slice = std::chrono::milliseconds(2);
/// A half's counters gain about a bit for each of its squares, and a limb of the join has so many.
constexpr double bits_per_limb = 40;

/// The digits go with the squares as the user has ordered them, if all are named.
Slice named_slice(const Slicing& slicing, const std::vector<Square>& squares, const Run& run) {
    const std::string& digits = run.options.slice.value();
    if (digits.size() != squares.size() || digits.find_first_not_of("012") != std::string::npos) {
        std::string names;
        for (const Square square : squares) names += " " + square_name(square, run.problem.board);
        throw Error(fmt::format("{} is no slice: it needs a digit from 0 to 2 for each of{}",
                                excerpt(digits), names));
    }
    const std::vector<Square> named = run.options.slice_on.value_or(squares);
    Pattern pattern = digits;
    for (std::size_t i = 0; i < squares.size() && std::ranges::is_permutation(named, squares); ++i)
        pattern[i] = digits[std::ranges::find(named, squares[i]) - named.begin()];
    return slicing.slice_of(pattern);
}

/// Slices that an earlier run has rechecked count towards those that the options ask for.
std::vector<Halves::Assignment> assign(std::vector<Slice> slices, const Options& options,
                                       const SliceCounts& done) {
    std::int64_t rechecks = options.rechecks;
    std::vector<Halves::Assignment> assignments;
    std::vector<std::size_t> candidates;
    for (Slice& slice : slices) {
        const auto known = done.find(slice.pattern);
        const bool rechecked = known != done.end() && known->second.rechecked;
        rechecks -= rechecked ? 1 : 0;
        if (slice.flipped && !rechecked) candidates.push_back(assignments.size());
        assignments.push_back({std::move(slice)});
    }
    std::ranges::shuffle(candidates, std::mt19937(std::random_device()()));
    candidates.resize(std::clamp<std::int64_t>(rechecks, 0, std::ssize(candidates)));
    for (const std::size_t index : candidates) assignments[index].recheck = true;
    return assignments;
}

BaseFiles base_files_of(const Options& options) {
    if (!options.base_folder.empty()) return {options.base_folder / "ktour-", true};
    if (!options.checkpoint.empty()) return {options.checkpoint.string() + "."};
    return {};
}

Json to_json(const BaseState& state) {
    return {{"identity", hex(state.identity)},
            {"touched", state.touched},
            {"legs", hex(state.legs)},
            {"sweep", to_json(state.sweep)}};
}

BaseState base_state_from(const Json& json) {
    const auto touched = static_cast<int>(number_from(json.at("touched"), max_slots));
    return {digest_from(json.at("identity")), touched, digest_from(json.at("legs")),
            sweep_state_from(json.at("sweep"))};
}

class HalvesTasks final : public Tasks {
public:
    /// With `finished`, it only rechecks that result's slices.
    HalvesTasks(Run& run, const Instance& instance, const Cut& cut, const Slicing& slicing,
                const SweepLimits& limits, const TermResult* finished)
        : run_(run),
          limits_(limits),
          directions_(instance.directions()),
          memory_(budget_for_halves(cut, slicing, limits), limits, run.arena),
          context_{cut,
                   slicing,
                   memory_,
                   run.halt(),
                   {.memory = limits.memory,
                    .tile_every_chunk = run.tuning.tile_every_chunk,
                    .fraction_made = &run.planned},
                   run.checkpoint.is_kept() ? Stopping::resumably : Stopping::at_once,
                   base_files_of(run.options)} {
        for (const Vertex vertex : slicing.vertices())
            squares_.push_back(instance.graph->place(vertex));
        SliceCounts done;
        std::optional<BaseState> base;
        const auto load = [&](const Json& saved) {
            const Json& state = saved.at("halves");
            for (const auto& slice : state.at("slices").items())
                done[slice.key()] = {count_from(slice.value())};
            for (const Json& pattern : state.value("rechecked", Json::array()))
                done.at(pattern.get<std::string>()).rechecked = true;
            if (state.contains("base")) base = base_state_from(state.at("base"));
        };
        if (finished == nullptr) {
            run.checkpoint.resume(fingerprint(), load);
        } else {
            run.checkpoint.check_fingerprint(finished->fingerprint, fingerprint());
            for (const SliceCount& slice : finished->slices)
                done[slice.pattern] = {slice.count / directions_, slice.rechecked};
        }
        assignments_ = assign(run.options.slice ? std::vector{named_slice(slicing, squares_, run)}
                                                : slicing.slices_of(run.options.shard),
                              run.options, done);
        halves_.emplace(context_, assignments_, std::move(done), run.report.cpu_path);
        told_ = halves_->slices_done();
        halves_->prepare(base, payload_of(run));
        if (const BaseMaker* const maker = halves_->maker();
            maker != nullptr && maker->plan() != nullptr) {
            base_size_ = maker->plan()->size();
        }
    }

    /// It covers both halves, the slices and their sizes, which deal them to the shards.
    [[nodiscard]] std::uint64_t fingerprint() const override {
        Digest digest;
        for (const Half& half : context_.cut.halves)
            digest.add_number(identity_of(half, 0, nullptr));
        digest.add(std::as_bytes(std::span(context_.slicing.vertices())));
        for (const Slice& slice : context_.slicing.slices_of({})) {
            digest.add(std::as_bytes(std::span(slice.pattern)));
            digest.add_number(slice.equals);
            digest.add_number(static_cast<std::uint64_t>(slice.size));
        }
        return digest.value();
    }

    void announce() const override {
        run_.observer.halves_begin({limits_.threads, static_cast<int>(context_.cut.vertices.size()),
                                    squares_, assignments_.size(), context_.slicing.slices(),
                                    static_cast<double>(limits_.memory),
                                    !assignments_.empty() && !base_size_});
        if (is_in_memory(limits_.scratch) && base_size_ &&
            base_size_->largest_layer > static_cast<double>(limits_.memory) / 3) {
            warn_of_tmpfs(run_, limits_);
        }
    }

    void run(const Halt& pause) override { halves_->advance(pause); }

    void tell() override {
        if (const std::string cause = halves_->take_save_failure(); !cause.empty())
            run_.observer.save_failed(cause);
        for (; told_ < halves_->slices_done(); ++told_) {
            const SliceCount slice = count_of(assignments_[told_].slice);
            run_.observer.slice_done(slice, slice.rechecked);
        }
    }

    [[nodiscard]] Status status() const override {
        return {.phase = Status::Phase::slicing,
                .progress = {.fraction = halves_->fraction()},
                .done = halves_->slices_done(),
                .total = assignments_.size()};
    }

    [[nodiscard]] std::optional<TermResult> result() const override {
        if (!halves_->finished()) return {};
        TermResult result{.value = 0, .fingerprint = fingerprint(), .sliced_on = squares_};
        for (const Halves::Assignment& assignment : assignments_) {
            const SliceCount& slice = result.slices.emplace_back(count_of(assignment.slice));
            result.value += slice.count * slice.times;
        }
        std::ranges::sort(result.slices, {}, &SliceCount::pattern);
        return result;
    }

    void add_costs(Report& report) const override {
        report.peak_scratch = std::max(report.peak_scratch, memory_.peak_scratch());
    }

    [[nodiscard]] std::vector<std::filesystem::path> own_files() const override {
        return context_.files.shared ? std::vector<std::filesystem::path>() : halves_->base_files();
    }

    [[nodiscard]] Json save() const override {
        Json state{{"slices", Json::object()}};
        for (const auto& [pattern, slice] : halves_->done()) {
            state["slices"][pattern] = slice.cycles.get_str();
            if (slice.rechecked) state["rechecked"].push_back(pattern);
        }
        if (const auto base = base_state()) state["base"] = to_json(*base);
        return {{"halves", state}};
    }
    void save_payload(const CheckpointFile::Sink& sink) const override {
        if (base_state()) halves_->maker()->sweep()->save(sink);
    }
    [[nodiscard]] Bytes bytes_to_save() const override { return halves_->layer_bytes(); }

private:
    [[nodiscard]] std::optional<BaseState> base_state() const {
        return halves_->maker() != nullptr ? halves_->maker()->state() : std::nullopt;
    }

    [[nodiscard]] SliceCount count_of(const Slice& slice) const {
        const CountedSlice& counted = halves_->done().at(slice.pattern);
        return {slice.pattern, slice.equals, counted.cycles * directions_, counted.rechecked};
    }

    Run& run_;
    SweepLimits limits_;
    unsigned directions_;
    SweepMemory memory_;
    HalvesContext context_;
    std::vector<Halves::Assignment> assignments_;
    std::vector<Square> squares_;
    std::optional<Halves> halves_;
    /// Of the first base, unless that comes from a file.
    std::optional<SweepSize> base_size_;
    std::size_t told_ = 0;
};

/// The vertices that the options name, which must lie in the cut.
std::optional<std::vector<Vertex>> vertices_to_slice(const Run& run, const Cut& cut) {
    if (!run.options.slice_on) return {};
    const MoveGraph& graph = *run.instance.graph;
    const Board& board = run.problem.board;
    std::vector<Vertex> vertices;
    for (const Square square : *run.options.slice_on) {
        if (!board.is_hole(square) && std::ranges::count(cut.vertices, graph.id(square)) > 0) {
            vertices.push_back(graph.id(square));
            continue;
        }
        std::string names;
        for (const Vertex vertex : cut.vertices) {
            if (vertex < graph.size()) names += " " + square_name(graph.place(vertex), board);
        }
        throw Error(fmt::format("cannot slice on {}: the squares between the halves are{}",
                                square_name(square, board), names));
    }
    return vertices;
}

class HalvesPlan final : public TermPlan {
public:
    HalvesPlan(Run& run, const Term& term, Cut cut)
        : run_(run),
          instance_(term.instance),
          cut_(std::move(cut)),
          slicing_(cut_, vertices_to_slice(run, cut_)) {}

    [[nodiscard]] std::optional<Forecast> forecast() const override {
        if (too_large_to_plan(cut_.peak())) return {};
        // Long counters cost a sweep in proportion, but the join as their square.
        const double limbs = std::ceil(instance_.graph->size() / 2.0 / bits_per_limb);
        const double work = cut_.base_work + cut_.slice_work + (limbs - 1) * cut_.join_work;
        return Forecast{work * time_per_counter +
                        static_cast<double>(slicing_.slices()) * time_per_slice};
    }

    void estimate(double terms, Effort effort, Estimate& whole) override {
        whole.halves = estimate_halves(run_, cut_, slicing_, terms, effort);
    }

    [[nodiscard]] std::unique_ptr<Tasks> make_tasks() override { return tasks_after(nullptr); }

    [[nodiscard]] std::unique_ptr<Tasks> make_rechecks(const TermResult& finished) override {
        return tasks_after(&finished);
    }

private:
    [[nodiscard]] std::unique_ptr<Tasks> tasks_after(const TermResult* finished) {
        const SweepLimits limits = sweep_limits(run_);
        check_halves(cut_, slicing_, limits);
        return std::make_unique<HalvesTasks>(run_, instance_, cut_, slicing_, limits, finished);
    }

    Run& run_;
    Instance instance_;
    Cut cut_;
    Slicing slicing_;
};

}  // namespace

// A board with no room for two halves, or a folded one, is small enough to be swept whole.
std::unique_ptr<TermPlan> plan_halves(Run& run, const Term& term, Method method) {
    const CycleGraph graph = tour_graph(term.instance);
    std::optional<Cut> cut;
    if (!obvious_cycles(graph)) cut = choose_cut(graph, *term.instance.graph, run.halt());
    if (!cut && run.options.slice)
        throw Error("the board has no room for two halves, and so no slices");
    if (!cut) return plan_sweep(run, term, method);
    return std::make_unique<HalvesPlan>(run, term, std::move(*cut));
}

}  // namespace ktour
