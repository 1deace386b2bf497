// The count by halves: first the bases, and then the slices.
#include <fmt/format.h>

#include "ktour/text.hpp"
#include "methods/slice_runner.hpp"
#include "methods/slicing_options.hpp"
#include "runtime/digest.hpp"
#include "stored/problem_json.hpp"
#include "sweep/halves/base.hpp"

namespace ktour {
namespace {

/// With the wait until the disk has it.
constexpr Nanoseconds time_per_saved_byte(2.5);

class Halves final : public TermCount {
public:
    Halves(Setting& setting, const Term& term, Cut cut, Grant grant)
        : setting_(setting),
          instance_(term.instance),
          grant_(std::move(grant)),
          cut_(std::move(cut)) {
        slice_on(setting.options.slice_on);
    }

    [[nodiscard]] std::optional<Seconds> rough_time() const override {
        return rough_halves_time(cut_, slicing_->slices(), instance_.graph->size());
    }

    [[nodiscard]] Forecast forecast() override {
        Forecast forecast;
        if (is_beyond_any_machine(cut_.peak())) {
            forecast.obstacle = shortfall(cut_.peak(), setting_.machine);
        } else {
            forecast = Forecast(own_forecast());
            forecast.cost.wall += time_to_write();
        }
        return forecast;
    }

    void describe(Estimate& estimate) override {
        HalvesEstimate& halves =
            estimate.halves.emplace(HalvesEstimate{.cut = static_cast<int>(cut_.vertices.size()),
                                                   .slices = slicing_->slices(),
                                                   .planned = !is_beyond_any_machine(cut_.peak())});
        if (!halves.planned) return;
        halves.time = own_forecast().cost.wall;
        halves.base_time = forecast_->bases.wall;
        for (int index = 1; index <= setting_.shards && std::cmp_less_equal(index, halves.slices);
             ++index) {
            Seconds time{0};
            for (const Slice& slice : slicing_->slices_of({index, setting_.shards}))
                time += forecast_->slices.at(slice.pattern).cost.wall;
            halves.slowest_shard = std::max(halves.slowest_shard, time);
        }
    }

    void prepare(const SavedUnit* saved) override {
        const Options& options = setting_.options;
        if (saved != nullptr) {
            const Json& squares = saved->state.value("sliced_on", to_json(squares_));
            if (!options.slice_on && squares != to_json(squares_)) slice_on(squares_from(squares));
            check_division(*saved, division());
            gauge_.fraction = saved->state.value("done", 0.0);
        }
        list_.emplace(
            own_slices(), options.rechecks, saved != nullptr ? &saved->state : nullptr,
            saved != nullptr ? SliceWork::begun_in(saved->state) : std::vector<Pattern>());
        slices_done_ = list_->slices_done();
        storage_.emplace(setting_.runtime, own_forecast().size);
        context_.emplace(HalvesContext{setting_, cut_, *slicing_, *forecast_, *storage_, gauge_});
        for (const Side side : cut_.sides_with_a_base())
            bases_.emplace_back(*context_, side, wanted_of(side), saved);
        runner_.emplace(*context_, *list_, saved);
        for (BaseMaker& base : bases_) {
            if (!is_finished()) base.find_file();
        }
        book();
        if (BaseMaker* const first = base_to_make(); first != nullptr && !is_finished())
            first->prepare();
    }

    void announce() const override {
        std::string squares;
        for (const Square square : squares_)
            squares += " " + square_name(square, setting_.problem.board);
        const std::size_t slices = list_->slices().size();
        Observer& observer = setting_.observer;
        observer.noted(fmt::format(
            "Halves: {}, a cut of {}, {}{}{}", counted(setting_.runtime.arena.threads(), "thread"),
            cut_.vertices.size(), slices == slicing_->slices() ? "" : fmt::format("{} of ", slices),
            counted(slicing_->slices(), "slice"), squares.empty() ? "" : " on" + squares));
        if (bases_.front().base())
            observer.noted("The base, from which the slices start, is read from its file");
    }

    void advance(const Halt& pause) override {
        if (BaseMaker* const base = base_to_make()) {
            base->advance(pause, fraction_done() + share_of_base() - share_of_writing());
        } else {
            count_slices(pause);
        }
        book();
    }

    [[nodiscard]] bool is_finished() const override { return list_->to_sweep().empty(); }

    [[nodiscard]] SavedUnit saved() const override {
        SavedUnit unit{{{"division", hex(division())},
                        {"done", fraction()},
                        {"sliced_on", to_json(squares_)}}};
        list_->save_into(unit.state);
        has_unsaved_slices_ = false;
        for (const BaseMaker& base : bases_) base.save_into(unit);
        runner_->save_into(unit);
        return unit;
    }

    [[nodiscard]] bool salvage() override {
        runner_->drop_begun();
        gauge_.fraction = fraction_done();
        return has_unsaved_slices_;
    }

    [[nodiscard]] Status status() const override {
        Progress progress{.fraction = fraction()};
        if (const auto made = static_cast<std::size_t>(bases_made_.load());
            made < bases_.size() && slices_done_ < list_->slices().size()) {
            const double written =
                bases_[made].time_writing() * bases_.size() / (time_to_write() + Nanoseconds(1));
            progress.fraction += std::min(1.0, written) * share_of_writing();
            return {.phase = Status::Phase::making_a_base,
                    .progress = progress,
                    .done = static_cast<std::uint64_t>(gauge_.turn),
                    .total = static_cast<std::uint64_t>(bases_[made].squares())};
        }
        return {.phase = Status::Phase::slicing,
                .progress = progress,
                .done = slices_done_,
                .total = list_->slices().size()};
    }
    [[nodiscard]] Bytes bytes_to_save() const override {
        return gauge_.bytes + runner_->bytes_to_save();
    }

    [[nodiscard]] TermResult result() const override {
        TermResult result{.value = 0, .division = division(), .sliced_on = squares_};
        for (const Slice& slice : list_->slices()) {
            const SliceCount& count =
                result.slices.emplace_back(list_->count_of(slice, instance_.directions()));
            result.value += count.count * count.times;
        }
        std::ranges::sort(result.slices, {}, &SliceCount::pattern);
        return result;
    }

    void add_costs(Report& report) const override {
        report.scratch.add(storage_->store.scratch_use());
    }

    [[nodiscard]] std::vector<std::filesystem::path> own_files() const override {
        std::vector<std::filesystem::path> files;
        std::ranges::transform(bases_, std::back_inserter(files), &BaseMaker::own_file);
        return files;
    }

private:
    void slice_on(const std::optional<std::vector<Square>>& squares) {
        slicing_.emplace(slicing_on(squares, cut_, *instance_.graph, setting_.problem.board));
        squares_ = instance_.graph->places_of(slicing_->vertices());
        forecast_.reset();
    }

    [[nodiscard]] std::vector<Slice> own_slices() const {
        const Options& options = setting_.options;
        if (!options.slice) return slicing_->slices_of(options.shard);
        return {named_slice(*slicing_, squares_, options, setting_.problem.board)};
    }

    const HalvesForecast& own_forecast() {
        if (!forecast_)
            forecast_ = forecast_halves(cut_, *slicing_, own_slices(), setting_.machine,
                                        setting_.care, setting_.runtime);
        return *forecast_;
    }

    /// It covers both halves, the slices and their sizes, which deal them to the shards.
    [[nodiscard]] std::uint64_t division() const {
        Digest digest;
        for (const Half& half : cut_.halves) digest.add_number(identity_of(half, 0, nullptr));
        digest.add(std::as_bytes(std::span(slicing_->vertices())));
        for (const Slice& slice : slicing_->slices_of({})) {
            digest.add(std::as_bytes(std::span(slice.pattern)));
            digest.add_number(slice.equals);
            digest.add_number(static_cast<std::uint64_t>(slice.size));
        }
        return digest.value();
    }

    /// The part of a base for all this count's slices, done or not, so that it is the same in every
    /// run. With a flip it covers their images too.
    [[nodiscard]] Filter wanted_of(Side side) const {
        std::vector<Pattern> patterns;
        std::ranges::transform(list_->slices(), std::back_inserter(patterns), &Slice::pattern);
        Filter wanted = slicing_->at_base(patterns, side);
        if (!cut_.flip) return wanted;
        std::ranges::copy(slicing_->at_base(patterns, Side::lower).allowed,
                          std::back_inserter(wanted.allowed));
        std::ranges::sort(wanted.allowed);
        return wanted;
    }

    [[nodiscard]] BaseMaker* base_to_make() {
        const auto base =
            std::ranges::find_if(bases_, [](const BaseMaker& maker) { return !maker.base(); });
        return base == bases_.end() ? nullptr : &*base;
    }

    void count_slices(const Halt& pause) {
        gauge_.bytes = 0;
        runner_->advance(pause, {&bases_.front(), &bases_.back()}, [&](const Slice& slice) {
            has_unsaved_slices_ = true;
            slices_done_ = list_->slices_done();
            const SliceCount count = list_->count_of(slice, instance_.directions());
            setting_.observer.slice_done(count, count.rechecked);
        });
    }

    /// The bases' files, while all threads wait.
    [[nodiscard]] Seconds time_to_write() const {
        const bool has_files = !setting_.files.empty() || !setting_.options.base_folder.empty();
        return (has_files ? forecast_->base_bytes : 0) * time_per_saved_byte;
    }
    [[nodiscard]] Seconds work_of_writing() const {
        return time_to_write() * std::min(setting_.machine.threads, cores_);
    }
    [[nodiscard]] Seconds all_work() const {
        return forecast_->bases.work + work_of_writing() + runner_->work_in_all() + Nanoseconds(1);
    }
    // These are for one base.
    [[nodiscard]] double share_of_base() const {
        return (forecast_->bases.work + work_of_writing()) / all_work() /
               static_cast<double>(bases_.size());
    }
    [[nodiscard]] double share_of_writing() const {
        return work_of_writing() / all_work() / static_cast<double>(bases_.size());
    }

    /// Without a base that is only begun.
    [[nodiscard]] double fraction_done() const {
        return bases_made_ * share_of_base() + runner_->work_done() / all_work();
    }
    [[nodiscard]] double fraction() const {
        return std::min(1.0, std::max(fraction_done(), gauge_.fraction.load()));
    }

    void book() {
        bases_made_ = static_cast<int>(std::ranges::count_if(
            bases_, [](const BaseMaker& maker) { return maker.base().has_value(); }));
        gauge_.fraction = is_finished() ? 1 : fraction();
    }

    Setting& setting_;
    const Instance& instance_;
    Grant grant_;
    Cut cut_;
    std::optional<Slicing> slicing_;
    std::vector<Square> squares_;
    std::optional<HalvesForecast> forecast_;
    std::optional<SliceList> list_;
    const int cores_ = default_threads();
    Gauge gauge_;
    std::atomic<std::size_t> slices_done_{0};
    std::optional<Storage> storage_;
    std::optional<HalvesContext> context_;
    /// One, if the halves share it.
    std::deque<BaseMaker> bases_;
    std::atomic<int> bases_made_{0};
    mutable bool has_unsaved_slices_ = false;
    std::optional<SliceRunner> runner_;
};

}  // namespace

// A board with no room for two halves, or a folded one, is small enough to be swept whole.
std::unique_ptr<TermCount> by_halves(Method method, Setting& setting, const Term& term) {
    const MoveGraph& moves = *term.instance.graph;
    {
        Grant grant = grant_for_orders(moves, setting.runtime.memory);
        const CycleGraph graph = tour_graph(term.instance);
        std::optional<Cut> cut;
        if (!obvious_cycles(graph)) cut = choose_cut(graph, moves, setting.runtime.halt);
        if (cut) return std::make_unique<Halves>(setting, term, std::move(*cut), std::move(grant));
    }
    if (setting.options.slice)
        throw Error("the board has no room for two halves, and so no slices");
    return by_sweep(method, setting, term);
}

SavedUnit reopened(const TermResult& finished, const Term& term) {
    Json state{{"division", hex(finished.division)}, {"sliced_on", to_json(finished.sliced_on)}};
    for (const SliceCount& slice : finished.slices) {
        state["slices"][slice.pattern] =
            BigCount(slice.count / term.instance.directions()).get_str();
        if (slice.rechecked) state["rechecked"].push_back(slice.pattern);
    }
    return {state};
}

}  // namespace ktour
