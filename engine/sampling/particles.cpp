#include "sampling/particles.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "runtime/random.hpp"
#include "sampling/orders.hpp"

namespace ktour::sampling {
namespace {

Real power_of_two(double bits) {
    if (std::isinf(bits)) return 0;
    const double whole = std::floor(bits);
    const Real rest(std::exp2(bits - whole));
    const auto shift = static_cast<mp_bitcnt_t>(std::abs(whole));
    return whole < 0 ? Real(rest >> shift) : Real(rest << shift);
}

}  // namespace

Particles::Particles(std::span<const WeightedInstance> instances, double constant, History history,
                     Runtime& runtime, const Halt& halt)
    : runtime_(runtime), history_(history), grant_(&runtime.memory), constant_(constant) {
    for (std::size_t place = 0; place < instances.size(); ++place) {
        halt.check();
        const auto& [instance, weight] = instances[place];
        grant_.grow(bytes_of_free_graph(*instance.graph), "sampling");
        CycleGraph graph = tour_graph(instance);
        if (const std::optional<unsigned> cycles = obvious_cycles(graph)) {
            constant_ += weight * *cycles;
        } else if (const std::optional<FreeGraph> free = free_graph(graph)) {
            Pool& pool = pools_.emplace_back(Pool{place, weight, std::move(graph), free->forced});
            if (!free->edges.empty()) choose_course(pool, *free, halt);
        }
    }
    share_out();
}

// A few small runs try each order. They have seeds of their own, and are no part of any estimate.
void Particles::choose_course(Pool& pool, const FreeGraph& graph, const Halt& halt) const {
    constexpr std::size_t particles = 128;
    constexpr std::size_t vertices_to_try = 4000;
    const std::size_t runs = std::clamp<std::size_t>(vertices_to_try / graph.size(), 1, 8);
    const Odds odds = odds_of(graph, halt);
    double least_roughness = HUGE_VAL;
    for (const std::vector<Vertex>& order : orders_for(graph, halt)) {
        auto course = std::make_unique<const Course>(graph, odds, order, runtime_, halt);
        Seats<std::monostate> seats(runtime_);
        seats.insist_on(bytes_of_swarm(*course, particles, History::forgotten));
        std::vector<SwarmResult> results(runs);
        seats.for_each(runs, [&](std::size_t run, std::size_t) {
            results[run] =
                run_swarm(*course, particles, History::forgotten, run, runtime_.arena, halt);
        });
        double roughness = 0;
        for (const SwarmResult& result : results) roughness += result.roughness;
        if (roughness >= least_roughness) continue;
        least_roughness = roughness;
        pool.course = std::move(course);
        pool.bits = std::ranges::max(results, {}, &SwarmResult::bits).bits;
    }
}

// The symmetric tours of a large board add next to nothing to a count of distinct ones. A pool in
// which no particle has finished may be of any size.
void Particles::share_out() {
    // A pool gets all the particles if it is within so many bits of the largest.
    constexpr double near = 3;
    const auto bits_of = [](const Pool& pool) {
        return pool.bits + std::log2(std::abs(pool.weight));
    };
    double most = -HUGE_VAL;
    for (const Pool& pool : pools_) most = std::max(most, bits_of(pool));
    for (Pool& pool : pools_) {
        if (std::isfinite(pool.bits))
            pool.share = std::exp2(std::min(0.0, bits_of(pool) + near - most));
    }
}

std::size_t Particles::particles_of(const Pool& pool, std::size_t particles) {
    constexpr double least_share = 1.0 / 16;
    return static_cast<std::size_t>(
        std::ceil(std::max(pool.share, least_share) * static_cast<double>(particles)));
}

std::optional<double> Particles::certain() const {
    double sum = constant_;
    for (const Pool& pool : pools_) {
        if (pool.course) return {};
        sum += pool.weight;
    }
    return sum;
}

Bytes Particles::bytes_for(std::size_t particles) const {
    Bytes most = 0;
    for (const Pool& pool : pools_) {
        if (pool.course)
            most = std::max(most,
                            bytes_of_swarm(*pool.course, particles_of(pool, particles), history_));
    }
    return most;
}

Reading Particles::run(std::size_t particles, std::uint64_t seed, const Halt& halt) const {
    const Drawn drawn = run_pools(particles, History::forgotten, seed, halt);
    return {drawn.estimate, drawn.gross};
}

Particles::Drawn Particles::draw(std::size_t particles, std::uint64_t seed,
                                 const Halt& halt) const {
    return run_pools(particles, History::kept, seed, halt);
}

// Each pool's tour replaces the one in hand by that pool's part of the estimate so far.
Particles::Drawn Particles::run_pools(std::size_t particles, History history, std::uint64_t seed,
                                      const Halt& halt) const {
    const Noise noise(seed);
    Drawn drawn{{constant_, std::abs(constant_)}};
    for (std::uint64_t draws = 0; const Pool& pool : pools_) {
        SwarmResult result;
        if (pool.course) {
            result = run_swarm(*pool.course, particles_of(pool, particles), history,
                               noise.at(draws++), runtime_.arena, halt);
        }
        const Real own = pool.weight * power_of_two(result.bits);
        drawn.estimate += own;
        drawn.gross += abs(own);
        if (history == History::forgotten || own <= noise.fraction(draws++) * drawn.estimate)
            continue;
        result.cycle.insert(result.cycle.end(), pool.forced.begin(), pool.forced.end());
        drawn.instance = pool.instance;
        drawn.tour = tour_of(pool.graph, result.cycle);
    }
    return drawn;
}

}  // namespace ktour::sampling
