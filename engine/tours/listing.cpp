// A listing is a search whose tours go to an outlet: a visitor, or text.
#include <algorithm>

#include "count/search_method.hpp"
#include "ktour/text.hpp"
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

void list_term(Run& run, const Term& term, TreeUse use, const TourOutlet& outlet) {
    if (const std::optional<Proof>& proof = term.proof) {
        run.observer.proved(*proof);
        std::string record;
        if (proof->tours > 0) outlet.make_encoder()(std::array{SquareId{0}}, record);
        if (proof->tours > 0 && !outlet.take(record)) throw Halted();
        return run.finish_term({proof->tours});
    }
    check_searchable(term.instance);
    SampledTree tree;
    std::unique_ptr<Tasks> tasks;
    run.plan([&] {
        tree = sample_term(run, term, run.report.method, use);
        const SplitOptions options{.split_depth = run.options.split_depth,
                                   .first_root = tree.tree->start_at_a_tour(run.halt())};
        tasks = make_search_tasks(
            run, tree, split_tree(*tree.tree, tree.sample, options, run.halt()), &outlet);
    });
    run.execute(*tasks);
}

/// `make_layout` is called once for each worker.
Report list(const Problem& problem, const Options& options, const Tuning& tuning, TreeUse use,
            const std::function<TourLayout()>& make_layout, TourOutlet outlet) {
    check_listing(problem, options);
    Run run(problem, options, tuning);
    outlet.make_encoder = [&] { return encoder_for(*run.instance.graph, make_layout()); };
    const Method method = options.method == Method::naive ? Method::naive : Method::search;
    const Terms terms(problem, run.instance, method, run.report.numbering, Terms::Values::listed);
    run.begin(method, terms);
    try {
        for (const Term& term : terms.all()) list_term(run, term, use, outlet);
    } catch (const Halted&) {
        return run.end(nullptr);
    }
    return run.end(&terms);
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

Report run_listing(const Problem& problem, const std::function<bool(Tour)>& visit,
                   const Options& options, const Tuning& tuning) {
    std::vector<Square> tour;
    const auto take = [&](std::string_view record) {
        read_squares(record, tour);
        return visit(tour);
    };
    return list(problem, options, tuning, TreeUse::listing, [] { return append_squares; },
                {.take = take});
}

Report run_listing(const Problem& problem, const std::function<bool(Tour)>& visit,
                   const Options& options) {
    return run_listing(problem, visit, options, {});
}

Listed write_tours(const Problem& problem, TourFormat format, std::uint64_t limit,
                   const std::function<bool(std::string_view)>& write, const Options& options) {
    TourText text(problem, format, limit, write);
    if (limit == 1)
        return text.finish(find_tour(problem, [&](Tour tour) { text.add_tour(tour); }, options));
    return text.finish(
        list(problem, options, {}, limit <= few_tours ? TreeUse::listing_a_few : TreeUse::listing,
             [&] { return make_tour_layout(format, problem); },
             {.take = [&](std::string_view record) { return text.add_record(record); },
              .idle = [&] { return text.flush(); }}));
}

Listed write_sample(const Problem& problem, TourFormat format, std::uint64_t tours,
                    std::uint64_t seed, const std::function<bool(std::string_view)>& write,
                    const Options& options) {
    TourText text(problem, format, tours, write);
    return text.finish(sample_tours(
        problem, tours, seed, [&](Tour tour) { return text.add_tour(tour); }, options));
}

}  // namespace ktour
