#include "tours/listing.hpp"

#include <algorithm>

#include "count/count.hpp"
#include "ktour/text.hpp"
#include "methods/search_method.hpp"
#include "write/tour_writer.hpp"

namespace ktour {
namespace {

/// How much text is worth gathering before it is written.
constexpr std::size_t text_piece = 1 << 16;
constexpr std::uint64_t few_tours = 100;

TourEncoder encoder_for(const MoveGraph& graph, TourLayout layout) {
    return [&graph, layout = std::move(layout), squares = std::vector<Square>(graph.size())](
               std::span<const SquareId> tour, std::string& out) mutable {
        std::ranges::transform(tour, squares.begin(), [&](SquareId id) { return graph.place(id); });
        layout(squares, out);
    };
}

class TakingTurns final : public Unit {
public:
    TakingTurns(Unit& search, const Rival& rival, const Halt& halt)
        : search_(search), rival_(rival), turn_(&halt) {}

    void advance(const Halt& /*pause*/) override {
        const Seconds start = clock_.elapsed();
        rival_();
        end_of_turn_ = 2 * clock_.elapsed() - start;
        turn_.withdraw();
        search_.advance(turn_);
    }
    [[nodiscard]] bool is_finished() const override { return search_.is_finished(); }
    [[nodiscard]] Status status() const override { return search_.status(); }
    [[nodiscard]] Pace pace() const override { return search_.pace(); }
    [[nodiscard]] Seconds serve() override {
        if (clock_.elapsed() > end_of_turn_.load()) turn_.request();
        return search_.serve();
    }

private:
    Unit& search_;
    const Rival& rival_;
    const Stopwatch clock_;
    std::atomic<Seconds> end_of_turn_{Seconds(0)};
    Halt turn_;
};

TermResult list_term(Run& run, Setting& setting, const Term& term, TreeUse use,
                     const TourOutlet& outlet, Report& report, const Rival& rival) {
    if (const std::optional<Proof>& proof = term.proof) {
        setting.observer.proved(*proof);
        std::string record;
        if (proof->tours > 0) outlet.make_encoder()(std::array{SquareId{0}}, record);
        if (proof->tours > 0) run.ask([&] { return outlet.take(record); });
        return {proof->tours};
    }
    const std::unique_ptr<TermCount> search = listing_by(report.method, setting, term, use, outlet);
    search->prepare(nullptr);
    search->announce();
    try {
        TakingTurns in_turns(*search, rival, run.runtime().halt);
        run.work_on(rival ? static_cast<Unit&>(in_turns) : *search);
    } catch (const Halted&) {
        search->add_costs(report);
        throw;
    }
    return search->result();
}

/// `make_layout` is called once for each worker.
void list(Run& run, const Problem& problem, Observer& observer, TreeUse use,
          const std::function<TourLayout()>& make_layout, TourOutlet outlet, Report& report,
          const Rival& rival = {}) {
    const Options& options = run.options();
    const Instance instance = make_instance(problem, &run.runtime());
    outlet.make_encoder = [&] { return encoder_for(*instance.graph, make_layout()); };
    report.method = options.method == Method::naive ? Method::naive : Method::search;
    Setting setting{problem,       options,  division_of(report.numbering),
                    run.runtime(), observer, options.split_depth};
    const Terms terms(problem, instance, report.method, setting.division, &run.runtime(),
                      Terms::Values::listed);
    double all = 0;
    for (const Term& term : terms.all()) all += relative_cost(term);
    Span span{0, 0};
    for (const Term& term : terms.all()) {
        span = {span.to, &term == &terms.all().back() ? 1 : span.to + relative_cost(term) / all};
        as_term(run, span, report, [&] {
            report.terms.push_back(list_term(run, setting, term, use, outlet, report, rival));
        });
    }
    report.answer = answer_of(report, terms);
}

/// Gathers the records of tours into text, and hands that on in large pieces.
class TourText {
public:
    TourText(const Problem& problem, TourFormat format, std::uint64_t limit,
             const std::function<bool(std::string_view)>& write)
        : problem_(problem),
          format_(format),
          limit_(limit),
          write_(write),
          frame_(format, problem) {
        if (limit == 0) throw Error("a listing's limit must be at least 1");
        if (format == TourFormat::svg) check_sheet_size(limit);
        check_format(format, problem.board);
    }

    // These return whether more is wanted.
    bool flush() {
        wanted_ = wanted_ && (text_.empty() || write_(text_));
        text_.clear();
        return wanted_;
    }
    bool add_record(std::string_view record) {
        frame_.add(record, text_);
        return (text_.size() < text_piece || flush()) && frame_.tours() < limit_;
    }
    bool add_tour(Tour tour) {
        if (!layout_) layout_ = make_tour_layout(format_, problem_);
        std::string record;
        layout_(tour, record);
        add_record(record);
        return wanted_;
    }

    Listed finish(Report report) {
        frame_.finish(report.outcome, text_);
        // The result's own members follow the tours, which could not wait for them.
        if (format_ == TourFormat::json)
            text_ += "," + report_json(problem_, report).substr(1) + "\n";
        if (!flush()) {
            report.outcome =
                report.outcome == Outcome::complete ? Outcome::stopped : report.outcome;
            report.answer.reset();
        }
        return {std::move(report), frame_.tours()};
    }

private:
    const Problem& problem_;
    TourFormat format_;
    std::uint64_t limit_;
    const std::function<bool(std::string_view)>& write_;
    TourFrame frame_;
    TourLayout layout_;
    std::string text_;
    bool wanted_ = true;
};

}  // namespace

void check_listing(const Problem& problem, const Options& options) {
    if ((options.method != Method::automatic && !is_search(options.method)) ||
        selects_halves(options)) {
        throw Error("the sweep counts tours but cannot list them");
    }
    if (!options.checkpoint.empty()) throw Error("a listing cannot keep a checkpoint");
    if (options.shard.count != 1) throw Error("a listing cannot be divided into shards");
    if (problem.breakdown != Breakdown::none)
        throw Error("a listing cannot be by start or by move");
}

void list_within(Run& run, const Problem& problem, const TourVisitor& visit, Observer& observer,
                 Report& report, const Rival& rival) {
    std::vector<Square> tour;
    const auto take = [&](std::string_view record) {
        read_squares(record, tour);
        return visit(tour);
    };
    list(
        run, problem, observer, TreeUse::listing, [] { return append_squares; }, {.take = take},
        report, rival);
}

Report run_listing(const Problem& problem, const TourVisitor& visit, const Options& options,
                   const Tuning& tuning) {
    check_listing(problem, options);
    Run run(options, tuning);
    return run.perform(
        [&](Report& report) { list_within(run, problem, visit, run.observer(), report); });
}

Report run_listing(const Problem& problem, const TourVisitor& visit, const Options& options) {
    return run_listing(problem, visit, options, {});
}

Result for_each_tour(const Problem& problem, const TourVisitor& visit, const Options& options) {
    return result_of(run_listing(problem, visit, options));
}

Listed write_tours(const Problem& problem, TourFormat format, std::uint64_t limit,
                   const std::function<bool(std::string_view)>& write, const Options& options) {
    TourText text(problem, format, limit, write);
    if (limit == 1)
        return text.finish(find_tour(problem, [&](Tour tour) { text.add_tour(tour); }, options));
    check_listing(problem, options);
    Run run(options);
    return text.finish(run.perform([&](Report& report) {
        list(
            run, problem, run.observer(),
            limit <= few_tours ? TreeUse::listing_a_few : TreeUse::listing,
            [&] { return make_tour_layout(format, problem); },
            {.take = [&](std::string_view record) { return text.add_record(record); },
             .idle = [&] { return text.flush(); }},
            report);
    }));
}

Listed write_sample(const Problem& problem, TourFormat format, std::uint64_t tours,
                    std::uint64_t seed, const std::function<bool(std::string_view)>& write,
                    const Options& options, Uniformity uniformity) {
    TourText text(problem, format, tours, write);
    return text.finish(sample_tours(
        problem, tours, seed, [&](Tour tour) { return text.add_tour(tour); }, options, uniformity));
}

}  // namespace ktour
