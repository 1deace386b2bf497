// A listing is a search whose tours go to an outlet: a visitor, or text.
#include <algorithm>

#include "count/search_method.hpp"
#include "formats/tour_writer.hpp"
#include "ktour/text.hpp"

namespace ktour {
namespace {

/// How much text is worth gathering before it is written.
constexpr std::size_t text_piece = 1 << 16;

void check_listing(const Problem& problem, const Options& options) {
    if ((options.method != Method::automatic && !is_search(options.method)) ||
        selects_halves(options)) {
        throw Error("the sweep counts tours but cannot list them");
    }
    if (!options.checkpoint.empty()) throw Error("a listing cannot keep a checkpoint");
    if (options.shard.count != 1) throw Error("a listing cannot be divided into shards");
    if (problem.breakdown != Breakdown::none) throw Error("a listing cannot be by start");
}

TourEncoder encoder_for(const MoveGraph& graph, TourLayout layout) {
    return [&graph, layout = std::move(layout), squares = std::vector<Square>(graph.size())](
               std::span<const SquareId> tour, std::string& out) mutable {
        std::ranges::transform(tour, squares.begin(), [&](SquareId id) { return graph.place(id); });
        layout(squares, out);
    };
}

void list_term(Run& run, const Term& term, const TourOutlet& outlet) {
    if (const auto proof = proof_for(run.problem, term.instance, run.report.method)) {
        run.observer.proved(*proof);
        std::string record;
        if (proof->tours > 0) outlet.make_encoder()(std::array{SquareId{0}}, record);
        if (proof->tours == 0 || outlet.take(record)) run.finish_term({proof->tours});
        return;
    }
    check_searchable(term.instance);
    SampledTree tree;
    std::unique_ptr<Tasks> tasks;
    run.plan([&] {
        tree = sample_term(run, term, run.report.method, TreeUse::listing);
        const SplitOptions options{.split_depth = run.options.split_depth,
                                   .first_root = tree.tree->start_at_a_tour(run.halt())};
        tasks = make_search_tasks(
            run, tree, split_tree(*tree.tree, tree.sample, options, run.halt()), &outlet);
    });
    run.execute(*tasks);
}

/// `make_layout` is called once for each worker.
Report list(const Problem& problem, const Options& options, const Tuning& tuning,
            const std::function<TourLayout()>& make_layout, TourOutlet outlet) {
    check_listing(problem, options);
    Run run(problem, options, tuning);
    outlet.make_encoder = [&] { return encoder_for(*run.instance.graph, make_layout()); };
    // Both methods hand over each tour once, so the search's terms serve for either.
    const Terms terms(problem, run.instance, Method::search);
    run.begin(options.method == Method::naive ? Method::naive : Method::search, terms);
    try {
        list_term(run, terms.all().front(), outlet);
    } catch (const Halted&) {
        return run.end(nullptr);
    }
    return run.end(&terms);
}

}  // namespace

Report run_listing(const Problem& problem, const std::function<bool(Tour)>& visit,
                   const Options& options, const Tuning& tuning) {
    std::vector<Square> tour;
    const auto take = [&](std::string_view record) {
        read_squares(record, tour);
        return visit(tour);
    };
    return list(problem, options, tuning, [] { return append_squares; }, {.take = take});
}

Report run_listing(const Problem& problem, const std::function<bool(Tour)>& visit,
                   const Options& options) {
    return run_listing(problem, visit, options, {});
}

Listed write_tours(const Problem& problem, TourFormat format, std::uint64_t limit,
                   const std::function<bool(std::string_view)>& write, const Options& options) {
    if (limit == 0) throw Error("a listing's limit must be at least 1");
    if (format == TourFormat::svg) check_sheet_size(limit);
    TourFrame frame(format, problem);
    std::string text;
    bool wanted = true;
    const auto flush = [&] {
        wanted = wanted && (text.empty() || write(text));
        text.clear();
        return wanted;
    };
    const auto take = [&](std::string_view record) {
        frame.add(record, text);
        return (text.size() < text_piece || flush()) && frame.tours() < limit;
    };
    const auto make_layout = [&] { return make_tour_layout(format, problem); };
    Report report = list(problem, options, {}, make_layout, {.take = take, .idle = flush});
    frame.finish(text);
    // The result's own members follow the tours, which could not wait for them.
    if (format == TourFormat::json) text += "," + report_json(problem, report).substr(1) + "\n";
    if (!flush()) {
        report.outcome = report.outcome == Outcome::complete ? Outcome::stopped : report.outcome;
        report.answer.reset();
    }
    return {std::move(report), frame.tours()};
}

}  // namespace ktour
