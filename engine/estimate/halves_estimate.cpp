#include "estimate/estimator.hpp"
#include "ktour/system.hpp"
#include "methods/slicing_options.hpp"
#include "methods/sweeping.hpp"
#include "sweep/halves/halves_needs.hpp"

namespace ktour {
namespace {

double counters_of(const ProfileSource& profiles) {
    double counters = 0;
    for (std::size_t part = 0; part < profiles.parts; ++part) {
        profiles.visit(part, [&](Profile profile, std::uint32_t) {
            counters += static_cast<double>(pairings[profile.ends()]);
        });
    }
    return counters;
}

/// Makes the route of every pass of the count, each from the profiles that the one before could
/// leave.
class PassSizes {
public:
    PassSizes(const Estimator& estimator, const Cut& cut, const Slicing& slicing)
        : estimator_(estimator), cut_(cut), slicing_(slicing) {}

    /// False if this machine has no room for the routes.
    [[nodiscard]] bool measure() {
        double base_bytes = 0;
        for (const Side side : cut_.sides_with_a_base()) {
            const Source first = first_layer();
            std::unique_ptr<Route>& base = bases_[static_cast<int>(side)];
            base = route_of(cut_[side],
                            {0, profiles_of(first, nullptr, estimator_.setting.runtime.halt)},
                            cut_[side].base, {}, base_bytes);
            if (!base->is_whole()) return false;
            base_work += base->size().work;
            base_bytes +=
                counters_of(base->last_profiles()) * counter_bytes(base->size().last_bits);
        }
        held = std::max(held, base_bytes);
        return std::ranges::all_of(slicing_.slices_of({}),
                                   [&](const Slice& slice) { return measure(slice); });
    }

    double base_work = 0;
    std::map<Pattern, double> slice_work;
    /// The most that the passes of the bases, or of one slice, hold at once, and their largest
    /// chunk.
    double held = 0;
    double chunk = 0;
    /// As RouteSize::chain, over all the passes.
    double chain = 0;

private:
    [[nodiscard]] bool measure(const Slice& slice) {
        double& work = slice_work[slice.pattern];
        double resting = 0;
        for (const Side side : {Side::lower, Side::upper}) {
            const Half& half = cut_[side];
            const Route& base = *bases_[static_cast<int>(cut_.base_of(side))];
            const ProfileSource all = base.last_profiles();
            const Filter at_base = slicing_.at_base({slice.pattern}, side);
            const ProfileSource own{all.parts,
                                    [&](std::size_t part, const ProfileSource::Visitor& visit) {
                                        all.visit(part, [&](Profile profile, std::uint32_t bits) {
                                            if (at_base(profile)) visit(profile, bits);
                                        });
                                    }};
            const std::unique_ptr<Route> route =
                route_of(half, {half.base, own}, half.order.taken,
                         {{half.order.taken, slicing_.at_cut(slice.pattern, side)}}, resting);
            if (!route->is_whole()) return false;
            const bool moves = !route->legs().empty();
            const double counters = counters_of(moves ? route->last_profiles() : own);
            work += route->size().work + Cut::steps_per_join * counters;
            resting += counters * counter_bytes((moves ? *route : base).size().last_bits);
        }
        held = std::max(held, resting);
        return true;
    }

    /// So many bytes rest beside it.
    [[nodiscard]] std::unique_ptr<Route> route_of(const Half& half,
                                                  const std::pair<int, ProfileSource>& from,
                                                  int last, const std::map<int, Filter>& filters,
                                                  double resting) {
        Runtime& runtime = estimator_.setting.runtime;
        const auto sizing = [&](int touched) {
            return std::make_unique<Route>(
                cut_into_legs(half.order, {from.first, last, touched}, runtime.halt),
                RouteOptions{.sources = {from}, .filters = filters, .to_run = false}, runtime);
        };
        std::unique_ptr<Route> route = fit_route(sizing, estimator_.machine);
        held = std::max(held, resting + route->size().largest_layer);
        chunk = std::max(chunk, route->size().largest_chunk);
        chain += route->size().chain;
        return route;
    }

    const Estimator& estimator_;
    const Cut& cut_;
    const Slicing& slicing_;
    std::array<std::unique_ptr<Route>, 2> bases_;
};

/// The work of the dearest of so many shards, without the base.
double slowest_shard(const Slicing& slicing, const PassSizes& sizes, int shards) {
    double slowest = 0;
    for (int index = 1; std::cmp_less_equal(index, slicing.slices()) && index <= shards; ++index) {
        double work = 0;
        for (const Slice& slice : slicing.slices_of({index, shards}))
            work += sizes.slice_work.at(slice.pattern);
        slowest = std::max(slowest, work);
    }
    return slowest;
}

}  // namespace

std::optional<HalvesEstimate> estimate_halves(const Estimator& estimator, const Instance& term) {
    const Setting& setting = estimator.setting;
    const Grant grant = grant_for_orders(*term.graph, setting.runtime.memory);
    const CycleGraph graph = tour_graph(term);
    const std::optional<Cut> cut =
        obvious_cycles(graph) ? std::nullopt : choose_cut(graph, *term.graph, setting.runtime.halt);
    if (!cut) return {};
    const Slicing slicing =
        slicing_on(setting.options.slice_on, *cut, *term.graph, setting.problem.board);
    HalvesEstimate result{.cut = static_cast<int>(cut->vertices.size()),
                          .slices = slicing.slices(),
                          .refusal = shortfall(*cut, estimator.machine)};
    PassSizes sizes(estimator, *cut, slicing);
    const Stopwatch clock;
    result.planned = estimator.makes_routes(cut->peak()) && sizes.measure();
    if (!result.planned) return result;
    const Seconds planning = clock.elapsed();
    const double wanted = sizes.held + 2 * sizes.chunk;
    result.memory = std::min(wanted, static_cast<double>(estimator.machine.memory));
    result.scratch = wanted - result.memory;

    const double terms = estimator.terms;
    const double work = sizes.base_work + slowest_shard(slicing, sizes, 1);
    const Seconds per_unit =
        terms * estimator.time_per_unit_of_sweep(work / std::max(1.0, sizes.chain));
    result.base_time = sizes.base_work * per_unit;
    result.time = terms * planning + work * per_unit +
                  Seconds(2 * terms * result.scratch / disk_bytes_per_second);
    result.slowest_shard = slowest_shard(slicing, sizes, setting.options.shard.count) * per_unit;
    return result;
}

}  // namespace ktour
