#include "sweep/forecast/pass_forecast.hpp"

#include "runtime/machine.hpp"
#include "sweep/kernel/counter_format.hpp"

namespace ktour {
namespace {

/// Its part of the route, with what making that takes. These fit 72 routes within a factor of 2.2.
double route_bytes(const LegSize& leg) {
    return 30e3 + 0.19 * (leg.first.live.profiles + leg.stepped.profiles) + 90 * leg.states +
           65 * leg.chunks;
}

Seconds time_to_plan(const LegSize& leg) {
    return leg.stepped.profiles * Nanoseconds(6) + leg.first.live.profiles * Nanoseconds(45) +
           leg.states * Nanoseconds(400) + leg.chunks * Nanoseconds(850);
}

double buffer_bytes(const LegSize& leg) {
    // A chunk's longest counter is some bits longer than most, and a leg may add as many again.
    constexpr int more_bits = 14;
    constexpr int growth_bits = 17;
    return static_cast<double>(
        CounterFormat::choose(static_cast<std::uint64_t>(leg.first.bits) + more_bits, growth_bits)
            .bytes());
}

}  // namespace

Cost shared_out(Seconds work, double busy, const Machine& machine) {
    // Threads wait for each other, so that 64 do the work of about 45.
    constexpr double serial_part = 0.007;
    const double threads = std::clamp<double>(busy, 1, machine.threads);
    return {work, work * (serial_part + (1 - serial_part) / threads)};
}

PassForecast forecast_pass(std::span<const LegSize> legs, const Machine& machine) {
    // A thread needs about so much of a leg to be worth waking.
    constexpr Seconds least_share = std::chrono::microseconds(700);
    constexpr double threads_that_plan = 16;
    // A chunk is held before and after a step, but only a few of its blocks need the longest words,
    // and few chunks come near the largest.
    constexpr double stages_held = 1.1;
    PassForecast forecast;
    RouteSize& size = forecast.size;
    for (std::size_t number = 0; number < legs.size(); ++number) {
        const LegSize& leg = legs[number];
        forecast.layers.push_back(leg.first.bytes);
        size.largest_layer = std::max(size.largest_layer, leg.first.bytes);
        if (number + 1 == legs.size()) break;
        const LayerSize& next = legs[number + 1].first;
        const Seconds time =
            time_of({leg.stepped, leg.exits, Amount(leg.first.live) += next.live,
                     leg.first.bytes + next.bytes, leg.first.bits, leg.largest_chunk});
        forecast.cost += shared_out(time, time / least_share, machine);
        size.counters += leg.stepped.counters;
        const double blocks = 2 * static_cast<double>(pairings[leg.most_ends]) * buffer_bytes(leg);
        size.largest_chunk = std::max(size.largest_chunk,
                                      stages_held * leg.largest_chunk * word_bytes(leg.first.bits));
        size.least_chunk = std::max(size.least_chunk, blocks);
        size.tables = std::max(size.tables, table_bytes_per_state * leg.most_states);
        if (leg.repeats) continue;
        size.route += route_bytes(leg);
        forecast.cost += shared_out(time_to_plan(leg), threads_that_plan, machine);
    }
    return forecast;
}

Cost cost_of_spilling(std::span<const double> layers, const SweepNeeds& needs,
                      const Machine& machine) {
    // For each byte that is written or read: through the page cache, and then to a disk.
    constexpr Nanoseconds copying(0.7);
    constexpr Nanoseconds waiting(1.5);
    if (needs.scratch == 0) return {};
    const double kept = std::ranges::max(layers) - needs.scratch;
    double bytes = 0;
    for (const double layer : layers) bytes += 2 * std::max(0.0, layer - std::max(0.0, kept));
    Cost cost = shared_out(bytes * copying, machine.threads, machine);
    const double cache = std::max(0.0, static_cast<double>(available_memory()) - needs.memory);
    cost.wall += bytes * waiting * std::max(0.0, 1 - cache / needs.scratch);
    return cost;
}

SweepNeeds needs_with_margin(const RouteSize& size, const Machine& machine) {
    constexpr double margin = 1.8;
    RouteSize largest = size;
    largest.route *= margin;
    largest.tables *= margin;
    SweepNeeds needs = needs_of(size, machine);
    needs.least_memory = needs_of(largest, machine).least_memory;
    needs.full_memory = std::max(needs.full_memory, needs.least_memory);
    return needs;
}

SweepForecast forecast_sweep(const Survey& survey, const Machine& machine) {
    PassForecast pass = forecast_pass(survey.sizes(), machine);
    const SweepNeeds needs = needs_with_margin(pass.size, machine);
    return {pass.cost += cost_of_spilling(pass.layers, needs, machine), pass.size, needs,
            survey.touched()};
}

}  // namespace ktour
