#include "tours/sample.hpp"

#include <algorithm>

#include "count/count.hpp"
#include "ktour/tours.hpp"
#include "methods/sweeping.hpp"
#include "methods/way_back.hpp"
#include "runtime/random.hpp"
#include "sweep/backward/unranking.hpp"
#include "tours/approximate_sample.hpp"

namespace ktour {
namespace {

/// One way back carries tours of at most so many squares in all, and they take at most this much of
/// the memory that is left.
constexpr double squares_in_a_batch = 16 << 20;
constexpr double batch_of_memory = 0.25;
/// A tour on its way back has two states, four long numbers and its places in a few lists, and for
/// each square an edge and a number, in lists that grow by doubling.
constexpr double bytes_per_tour = 640;
constexpr double bytes_per_square = 16;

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

/// Numbers the cycles of all pools, draws numbers, and goes back through the sweeps to find their
/// tours.
class Sampler {
public:
    Sampler(Run& run, const Pools& pools, std::uint64_t seed, Report& report)
        : run_(run), source_(pools), report_(report), random_(seed), grant_(&run.runtime().memory) {
        for (const sampling::WeightedInstance& pool : pools.all())
            pools_.push_back({pool.instance});
    }

    std::optional<BigCount> draw(std::uint64_t tours, const TourVisitor& visit) {
        const double squares = pools_.front().instance.graph->size();
        const double each = bytes_per_tour + bytes_per_square * squares;
        const auto room = static_cast<double>(run_.runtime().memory.room());
        const double most =
            std::max(1.0, std::min({squares_in_a_batch / squares, batch_of_memory * room / each,
                                    static_cast<double>(tours) * (source_.throws_back() ? 8 : 1)}));
        grant_.grow(static_cast<Bytes>(most * each), "the sample");
        // With one pool, the sweep that counts it is the first batch's too.
        for (Pool& pool : pools_.size() > 1 ? std::span(pools_) : std::span<Pool>())
            draw_from(pool, 0);
        std::uint64_t drawn = 0;
        for (std::uint64_t kept = 0; kept < tours;) {
            const double yield = source_.throws_back() ? static_cast<double>(kept + 1) /
                                                             static_cast<double>(drawn + 8)
                                                       : 1;
            const auto size =
                static_cast<std::size_t>(std::min(most, static_cast<double>(tours - kept) / yield));
            draws_.clear();
            for (Pool& pool : pools_) draw_from(pool, size);
            if (draws_.empty()) return BigCount(0);
            for (auto next = draws_.begin(); next != draws_.end() && kept < tours;) {
                std::vector<std::vector<Square>> some;
                for (std::size_t held = 0;
                     next != draws_.end() && kept < tours && held < squares_at_a_time;
                     ++next, ++drawn) {
                    held += next->tour.size();
                    if (!source_.is_kept(*next)) continue;
                    ++kept;
                    some.push_back(source_.numbering_of(*next));
                }
                run_.ask([&] { return std::ranges::all_of(some, std::cref(visit)); });
                if (kept < tours) run_.runtime().halt.check();
            }
        }
        if (source_.throws_back()) return {};
        return cycles() * pools_.front().instance.directions();
    }

private:
    /// Tours are handed to the calling thread in lots of about so many squares: a few milliseconds'
    /// worth.
    static constexpr std::size_t squares_at_a_time = 1 << 14;

    struct Pool {
        Instance instance;
        BigCount cycles{};
    };

    struct Draw : DrawnTour {
        BigCount number;
    };

    [[nodiscard]] BigCount cycles() const {
        BigCount all;
        for (const Pool& pool : pools_) all += pool.cycles;
        return all;
    }

    void make_draws(std::size_t size) {
        for (const BigCount all = cycles(); all > 0 && draws_.size() < size;) {
            Draw& draw = draws_.emplace_back(Draw{{}, below(all, random_)});
            draw.luck = below(DrawnTour::lucks, random_).get_ui();
            for (; draw.number >= pools_[draw.pool].cycles; ++draw.pool)
                draw.number -= pools_[draw.pool].cycles;
        }
    }

    /// Counts the pool, makes the draws if there are none yet, and finds the tours of its own.
    void draw_from(Pool& pool, std::size_t size) {
        std::vector<Draw*> own;
        const auto pick = [&](const BigCount& cycles) {
            pool.cycles = cycles;
            make_draws(size);
            std::vector<BigCount> numbers;
            for (Draw& draw : draws_) {
                if (&pools_[draw.pool] == &pool) numbers.push_back(own.emplace_back(&draw)->number);
            }
            return numbers;
        };
        if (planned_ != &pool) {
            rewind_.reset();
            rewind_ = std::make_unique<Rewind>(pool.instance, run_.runtime());
            if (const Refusal& refusal = rewind_->refusal())
                throw OutOfReach(
                    *refusal +
                    ". With --approximate, a sample needs no sweep and is nearly uniform");
            announce_needs(rewind_->route().size(), run_.runtime(), run_.observer());
            planned_ = &pool;
        }
        go_back(run_, *rewind_, report_, [&] {
            const auto found = cycles_by_number(*rewind_, pick);
            auto draw = own.begin();
            for (const std::vector<EdgeId>& cycle : found) {
                run_.runtime().halt.check();
                (*draw++)->tour = tour_of(rewind_->graph(), cycle);
            }
        });
    }

    Run& run_;
    const Pools& source_;
    Report& report_;
    Random random_;
    Grant grant_;
    std::vector<Pool> pools_;
    std::vector<Draw> draws_;
    const Pool* planned_ = nullptr;
    std::unique_ptr<Rewind> rewind_;
};

/// Only the count is wanted of it, and nobody is told of it.
bool has_no_tour(Run& run, const Problem& problem) {
    Observer nobody;
    Report count;
    run.framing(
        [](Status& status) {
            status = {.phase = Status::Phase::planning,
                      .progress = {.elapsed = status.progress.elapsed}};
        },
        [&] { count_within(run, problem, nobody, "", count); });
    return count.answer.value().count == 0;
}

BigCount draw_from_a_listing(Run& run, const Problem& problem, std::uint64_t tours,
                             std::uint64_t seed, const TourVisitor& visit) {
    std::vector<std::vector<Square>> all;
    Observer nobody;
    Report listing;
    list_within(
        run, problem,
        [&](Tour tour) { return !all.emplace_back(tour.begin(), tour.end()).empty(); }, nobody,
        listing);
    std::ranges::sort(all);
    Random random(seed);
    for (; tours > 0 && !all.empty(); --tours) {
        run.runtime().halt.check();
        run.ask([&] { return visit(all[below(all.size(), random).get_ui()]); });
    }
    return all.size();
}

std::optional<BigCount> draw_tours(Run& run, const Problem& problem, const Instance& instance,
                                   std::uint64_t tours, std::uint64_t seed,
                                   const TourVisitor& visit, Uniformity uniformity,
                                   Report& report) {
    if (const std::optional<Proof> proof = prove(problem, instance); proof && proof->tours == 0) {
        run.observer().proved(*proof);
        return BigCount(0);
    }
    if (const auto obstacle = sweep_obstacle(problem, instance, {}))
        throw Error("no uniform sample is possible: it takes a sweep, which cannot " + *obstacle);
    const Pools pools(problem, instance, run.runtime());
    if (pools.is_tiny()) return draw_from_a_listing(run, problem, tours, seed, visit);
    if (uniformity == Uniformity::approximate) {
        if (draw_approximately(run, pools, tours, seed, visit)) return {};
        run.observer().proved({0, "forced moves rule them all out"});
        return BigCount(0);
    }
    // If every path were closable, all would be thrown back for ever.
    const bool none = pools.all().empty() ||
                      (problem.closure == Closure::strictly_open && has_no_tour(run, problem));
    std::optional<BigCount> count =
        none ? BigCount(0) : Sampler(run, pools, seed, report).draw(tours, visit);
    if (count == 0) run.observer().proved({0, "the sweep counted them"});
    return count;
}

}  // namespace

void sample_within(Run& run, const Problem& problem, const Instance& instance, std::uint64_t tours,
                   std::uint64_t seed, const TourVisitor& visit, Uniformity uniformity,
                   Report& report) {
    report.method = Method::sweep;
    if (const std::optional<BigCount> count =
            draw_tours(run, problem, instance, tours, seed, visit, uniformity, report))
        report.answer = Answer{*count};
}

Report sample_tours(const Problem& problem, std::uint64_t tours, std::uint64_t seed,
                    const TourVisitor& visit, const Options& options, Uniformity uniformity) {
    if (tours == 0) throw Error("a sample must have at least 1 tour");
    if (!options.checkpoint.empty() || options.shard.count != 1 ||
        problem.breakdown != Breakdown::none)
        throw Error("a sample has no checkpoint, no shards and no breakdown");
    if (options.split_depth || selects_halves(options) ||
        (options.method != Method::automatic && options.method != Method::sweep))
        throw Error("only a whole sweep can draw a sample");
    Run run(options);
    return run.perform([&](Report& report) {
        sample_within(run, problem, make_instance(problem, &run.runtime()), tours, seed, visit,
                      uniformity, report);
    });
}

}  // namespace ktour
