#include "tours/sample.hpp"

#include <algorithm>
#include <set>

#include "count/breakdown.hpp"
#include "ktour/tours.hpp"
#include "runtime/random.hpp"
#include "search/emitter.hpp"
#include "sweep/backward/unranking.hpp"

namespace ktour {
namespace {

/// One way back carries tours of so many squares in all.
constexpr double squares_in_a_batch = 16 << 20;

BigCount below(const BigCount& bound, Random& random) {
    constexpr std::size_t bits_at_a_time = 32;
    const std::size_t bits = mpz_sizeinbase(bound.get_mpz_t(), 2);
    for (;;) {
        BigCount number;
        for (std::size_t done = 0; done < bits; done += bits_at_a_time) {
            const std::size_t more = std::min(bits_at_a_time, bits - done);
            number = (number << more) + random.below(std::size_t{1} << more);
        }
        if (number < bound) return number;
    }
}

/// Draws from tours that a sweep counts as they are, and that include the wanted ones. The others
/// are thrown back, which leaves the rest as even as they were.
class Sampler {
public:
    Sampler(Run& run, std::uint64_t seed) : run_(run), random_(seed) {
        Problem wider = run.problem;
        if (run.instance.shape == Shape::numberings)
            wider = clues_as_moves(wider, run.instance).value();
        if (run.instance.distinct) wider.convention = Convention::undirected;
        const bool free_ends = !fixes_a_step(wider) && run.instance.wanted_symmetry() == nullptr;
        if (wider.closure == Closure::strictly_open && free_ends) wider.closure = Closure::open;
        throws_back_ = run.instance.distinct || wider.closure != run.problem.closure;
        const Terms terms(wider, make_instance(wider), Method::sweep, Numbering::latest);
        for (const Term& term : terms.all()) {
            if (!term.proof && obvious_cycles(tour_graph(term.instance)) != 0U)
                sources_.push_back({term.instance});
        }
    }

    /// Whether a graph is too small for a sweep, though it has cycles.
    [[nodiscard]] bool is_tiny() const {
        return run_.instance.graph->size() == 1 ||
               std::ranges::any_of(sources_, [](const Source& source) {
                   return obvious_cycles(tour_graph(source.instance)).has_value();
               });
    }

    std::optional<BigCount> draw(std::uint64_t tours, const TourVisitor& visit) {
        // With one source, the sweep that counts it is the first batch's too.
        for (Source& source : sources_.size() > 1 ? std::span(sources_) : std::span<Source>())
            go_back(source, 0);
        std::uint64_t drawn = 0;
        for (std::uint64_t kept = 0; kept < tours;) {
            const double yield =
                throws_back_ ? static_cast<double>(kept + 1) / static_cast<double>(drawn + 8) : 1;
            const double most = squares_in_a_batch / run_.instance.graph->size() + 1;
            const auto size =
                static_cast<std::size_t>(std::min(most, static_cast<double>(tours - kept) / yield));
            draws_.clear();
            for (Source& source : sources_) go_back(source, size);
            if (draws_.empty()) return BigCount(0);
            for (auto next = draws_.begin(); next != draws_.end() && kept < tours;
                 ++next, ++drawn) {
                if (!is_kept(*next)) continue;
                ++kept;
                if (!visit(numbering_of(*next))) return {};
            }
        }
        if (throws_back_) return {};
        return cycles() * sources_.front().instance.directions();
    }

private:
    struct Source {
        Instance instance;
        BigCount cycles{};
    };

    struct Draw {
        const Source* source;
        BigCount number;
        /// For its direction, and for whether it is kept.
        std::size_t luck;
        std::vector<SquareId> tour{};
    };

    [[nodiscard]] BigCount cycles() const {
        BigCount all;
        for (const Source& source : sources_) all += source.cycles;
        return all;
    }

    void make_draws(std::size_t size) {
        // A multiple of every number of images, and of directions beside them.
        constexpr std::size_t lucks = 1680;
        for (const BigCount all = cycles(); all > 0 && draws_.size() < size;) {
            Draw& draw = draws_.emplace_back(Draw{sources_.data(), below(all, random_), 0});
            draw.luck = below(lucks, random_).get_ui();
            for (; draw.number >= draw.source->cycles; ++draw.source)
                draw.number -= draw.source->cycles;
        }
    }

    /// Counts the source, makes the draws if there are none yet, and finds the tours of its own.
    void go_back(Source& source, std::size_t size) {
        std::vector<Draw*> own;
        const auto pick = [&](const BigCount& cycles) {
            source.cycles = cycles;
            make_draws(size);
            std::vector<BigCount> numbers;
            for (Draw& draw : draws_) {
                if (draw.source == &source) numbers.push_back(own.emplace_back(&draw)->number);
            }
            return numbers;
        };
        if (planned_ != &source) {
            rewind_.reset();
            rewind_ = plan_rewind(run_, source.instance);
            planned_ = &source;
        }
        work_on(run_, *rewind_, [&] {
            const auto found = cycles_by_number(*rewind_, pick);
            auto draw = own.begin();
            for (const std::vector<EdgeId>& cycle : found)
                (*draw++)->tour = tour_of(rewind_->graph(), cycle);
        });
    }

    /// A shape is drawn as often as it has images, so each of those is kept only that seldom.
    [[nodiscard]] bool is_kept(const Draw& draw) const {
        const Instance& instance = run_.instance;
        const std::vector<SquareId>& tour = draw.tour;
        if (instance.closure == Closure::strictly_open &&
            instance.graph->is_move(tour.front(), tour.back()))
            return false;
        if (!instance.distinct) return true;
        const auto moves_under = [&](const Symmetry& symmetry) {
            std::set<Link> moves;
            for (std::size_t step = instance.closure == Closure::closed ? 0 : 1; step < tour.size();
                 ++step)
                moves.insert(
                    image_of({tour[(step + tour.size() - 1) % tour.size()], tour[step]}, symmetry));
            return moves;
        };
        std::set<std::set<Link>> images;
        const Symmetry& wanted = instance.graph->symmetries()[instance.graph->wanted_flip()];
        for (const Symmetry& symmetry : instance.graph->symmetries()) {
            const std::set<Link> image = moves_under(symmetry);
            if (image == moves_under(product(wanted, symmetry))) images.insert(image);
        }
        return draw.luck / 2 % images.size() == 0;
    }

    [[nodiscard]] std::vector<Square> numbering_of(const Draw& draw) const {
        const Instance& counted = draw.source->instance;
        std::vector<SquareId> tour;
        std::size_t direction = 0;
        Emitter(counted, TreeKind::pruned)
            .emit({}, draw.tour, [&](std::span<const SquareId> numbering) {
                if (direction++ == draw.luck % counted.directions())
                    tour.assign(numbering.begin(), numbering.end());
            });
        // Clues that became required moves still say where a cycle starts, and which way it runs.
        for (int turn = 0; turn < 2 && !run_.instance.accepts(tour); ++turn) {
            const Clue clue = run_.instance.clues.at(0);
            std::ranges::reverse(tour);
            const auto at = std::ranges::find(tour, clue.square) - tour.begin();
            std::ranges::rotate(
                tour, tour.begin() + (at - clue.step + std::ssize(tour)) % std::ssize(tour));
        }
        if (!run_.instance.accepts(tour))
            throw Error("a tour that was drawn is not one of those wanted");
        return run_.instance.graph->places_of(tour);
    }

    Run& run_;
    Random random_;
    bool throws_back_ = false;
    std::vector<Source> sources_;
    std::vector<Draw> draws_;
    const Source* planned_ = nullptr;
    std::unique_ptr<Rewind> rewind_;
};

/// Options for a count or a listing in the service of this run.
Options helping(Run& run) {
    return {.threads = run.arena.threads(),
            .memory = run.options.memory,
            .scratch = run.options.scratch,
            .on_progress = [&](const Progress&) { run.keep_planning(); }};
}

/// A halt of this run ends the count too, which then has no answer.
BigCount count_for(Run& run) {
    const Report report = run_count(run.problem, helping(run));
    if (!report.answer) throw Halted();
    return report.answer->count;
}

BigCount draw_from_a_listing(Run& run, std::uint64_t tours, std::uint64_t seed,
                             const TourVisitor& visit) {
    std::vector<std::vector<Square>> all;
    run_listing(
        run.problem, [&](Tour tour) { return !all.emplace_back(tour.begin(), tour.end()).empty(); },
        helping(run));
    // A listing that was cut short would give an uneven sample.
    run.keep_planning();
    std::ranges::sort(all);
    Random random(seed);
    for (; tours > 0 && !all.empty() && visit(all[below(all.size(), random).get_ui()]); --tours)
        run.keep_planning();
    return all.size();
}

}  // namespace

std::optional<BigCount> draw_tours(Run& run, std::uint64_t tours, std::uint64_t seed,
                                   const TourVisitor& visit) {
    if (const std::optional<Proof> proof = prove(run.problem, run.instance);
        proof && proof->tours == 0) {
        run.observer.proved(*proof);
        return BigCount(0);
    }
    if (const auto obstacle = sweep_obstacle(run.problem, run.instance, Numbering::latest))
        throw Error("no uniform sample is possible: it takes a sweep, which cannot " + *obstacle);
    Sampler sampler(run, seed);
    if (sampler.is_tiny()) return draw_from_a_listing(run, tours, seed, visit);
    // If every path were closable, all would be thrown back for ever.
    const bool none = run.problem.closure == Closure::strictly_open && count_for(run) == 0;
    std::optional<BigCount> count = none ? BigCount(0) : sampler.draw(tours, visit);
    if (count == 0) run.observer.proved({0, "the sweep counted them"});
    return count;
}

Report sample_tours(const Problem& problem, std::uint64_t tours, std::uint64_t seed,
                    const TourVisitor& visit, const Options& options) {
    if (tours == 0) throw Error("a sample must have at least 1 tour");
    if (!options.checkpoint.empty() || options.shard.count != 1 ||
        problem.breakdown != Breakdown::none)
        throw Error("a sample has no checkpoint, no shards and no breakdown");
    if (options.split_depth || selects_halves(options) ||
        (options.method != Method::automatic && options.method != Method::sweep))
        throw Error("only a whole sweep can draw a sample");
    Run run(problem, options, {});
    run.report.method = Method::sweep;
    bool wanted = true;
    std::optional<BigCount> count;
    try {
        count = draw_tours(run, tours, seed, [&](Tour tour) { return wanted = visit(tour); });
    } catch (const Halted&) {
        return run.end(nullptr);
    }
    Report report = run.end(nullptr);
    if (wanted) report.outcome = Outcome::complete;
    if (wanted && count) report.answer = Answer{*count};
    return report;
}

}  // namespace ktour
