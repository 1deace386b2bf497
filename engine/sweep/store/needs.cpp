#include "sweep/store/needs.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "runtime/machine.hpp"
#include "runtime/scratch.hpp"
#include "sweep/store/workspace.hpp"

namespace ktour {
namespace {

/// The system takes back no less than one of its own pages.
const double least_page = static_cast<double>(::sysconf(_SC_PAGESIZE));
/// Larger pages gain nothing. With smaller ones a disk's transfers are short, so a small budget has
/// fewer bins first.
constexpr double largest_page = 32 << 10;
constexpr double good_page = 16 << 10;
constexpr double good_bins = 64;
/// Reading a large block from the disk takes up to a page more than its own.
constexpr Bytes pages_in_a_large_block = 4;
constexpr Bytes tiny_large_block = 100;
constexpr double least_bins = 4;
/// With more, the pages being filled no longer stay in the cache and the TLB.
constexpr double most_bins = 2048;
/// Enough that the threads finish a leg at about the same time.
constexpr double bins_per_thread = 32;
/// A smaller bin costs more to hand out than to count.
constexpr double usual_bin = 256 << 10;
/// Pages that are partly filled may take this much of the budget, and of a layer.
constexpr double waste_of_budget = 0.1;
constexpr double waste_of_layer = 0.25;
constexpr double harmless_waste = 1 << 20;
/// The small blocks of the fullest bin, against the mean bin.
constexpr double fullest_bin = 4;

/// What is left for layers and buffers.
double usable_memory(const RouteSize& size, const Machine& machine) {
    const auto memory = static_cast<double>(machine.memory);
    return std::max(0.0,
                    memory - program_bytes(memory, machine.threads) - size.route - size.tables);
}

double wanted_bins(const RouteSize& size, int threads) {
    return std::min(most_bins, std::max(size.largest_layer / usual_bin, bins_per_thread * threads));
}

/// The copy of the fullest bin in the least budget. That has fewer bins than it wants, and their
/// number grows with the budget, so the two meet at a geometric mean.
double least_copy(const RouteSize& size) {
    const double per_bin = Paging::layers_in_use * good_page / waste_of_budget;
    const double copies = fullest_bin * size.largest_layer;
    return std::max(copies / most_bins, std::min(copies / good_bins, std::sqrt(copies * per_bin)));
}

/// The budget that leaves so many bytes beside the program.
double with_program(double bytes, int threads) {
    double budget = bytes;
    // The program's share grows with the budget, by at most a fifth of it.
    for (int round = 0; round < 16; ++round) budget = bytes + program_bytes(budget, threads);
    return budget;
}

/// The same for any number of threads, since a larger budget may be given more.
double with_any_program(double bytes) {
    constexpr double most = 1e18;
    return with_program(bytes, most_threads(static_cast<Bytes>(std::min(2 * bytes, most))));
}

}  // namespace

Machine machine_of(const Runtime& runtime) {
    return {runtime.memory.budget(), runtime.scratch, runtime.arena.threads()};
}

Paging paging_for(const RouteSize& size, const Machine& machine, Sizes sizes) {
    const double waste = std::min(waste_of_budget * usable_memory(size, machine),
                                  std::max(waste_of_layer * size.largest_layer, harmless_waste));
    const double per_layer = waste / Paging::layers_in_use;
    const double fitting =
        std::max(per_layer / good_page, std::min(good_bins, per_layer / least_page));
    const double bins = std::max(least_bins, std::min(wanted_bins(size, machine.threads), fitting));
    const Bytes page = std::bit_floor(static_cast<Bytes>(
        std::clamp(per_layer / bins, least_page, std::max(least_page, largest_page))));
    return {static_cast<std::size_t>(bins), page,
            sizes == Sizes::tiny ? tiny_large_block : pages_in_a_large_block * page};
}

SweepNeeds needs_of(const RouteSize& size, const Machine& machine) {
    const Paging paging = paging_for(size, machine);
    const double usable = usable_memory(size, machine);
    const double layers = two_layers * size.largest_layer +
                          static_cast<double>(paging.least_pages() * paging.page_size);
    // A worker copies the small blocks of a bin into its buffer, and then takes a chunk at a time.
    const double copy = fullest_bin * size.largest_layer / static_cast<double>(paging.bins);
    const double least_buffer = size.least_chunk + copy;
    const double buffers =
        std::max(least_buffer, Workspace::wanted(size.largest_chunk + copy, machine.threads));
    const double workspace = std::max(least_buffer, std::min(buffers, Workspace::share * usable));
    const double fixed = size.route + size.tables;
    const double least = fixed + (size.least_chunk + least_copy(size)) / (1 - waste_of_budget) +
                         Paging::layers_in_use * least_bins * least_page;
    return {.least_memory = round_up_size(with_any_program(least)),
            .full_memory = with_program(fixed + layers + buffers, machine.threads),
            .memory = std::min(static_cast<double>(machine.memory),
                               in_use_with(fixed + layers + workspace, machine.threads)),
            .scratch = std::max(0.0, layers - std::max(0.0, usable - workspace))};
}

Refusal shortfall(const SweepNeeds& needs, const Machine& machine) {
    const auto memory = static_cast<double>(machine.memory);
    if (needs.least_memory > memory) {
        return fmt::format(
            "the sweep needs at least {} of memory ({} to do without scratch space), and the "
            "budget is {}",
            size_text(needs.least_memory), size_text(needs.full_memory), size_text(memory));
    }
    if (needs.scratch == 0 || machine.scratch.empty()) return {};
    const auto available = static_cast<double>(available_memory());
    if (is_in_memory(machine.scratch) && needs.memory + needs.scratch > available) {
        return fmt::format(
            "the sweep needs about {} of scratch space beside {} of memory, but '{}' is on a "
            "tmpfs, which is memory too, and only {} is available; give --scratch a folder on a "
            "disk",
            size_text(needs.scratch), size_text(needs.memory), machine.scratch.string(),
            size_text(available));
    }
    const double space = scratch_space(machine.scratch);
    if (space >= needs.scratch) return {};
    return fmt::format(
        "the sweep needs about {} of scratch space beside {} of memory, and '{}' has {} free",
        size_text(needs.scratch), size_text(memory), machine.scratch.string(), size_text(space));
}

bool is_beyond_any_machine(const RoughCost& cost) {
    // Chunks and states are numbered in 32 bits.
    constexpr double most_profiles = 4e9;
    return cost.frontier >= max_slots - 1 || cost.peak_profiles > most_profiles;
}

Refusal shortfall(const RoughCost& cost, const Machine& machine) {
    if (!std::isfinite(cost.peak_counters)) {
        return fmt::format(
            "the sweep's frontier would be more than {} squares wide, and its layers would need "
            "more than 1e+20 bytes",
            max_slots);
    }
    // A rough cost is good to about this factor.
    constexpr double margin = 3;
    constexpr double bytes_per_counter = 5;
    const double layer = bytes_per_counter * cost.peak_counters;
    const auto memory = static_cast<double>(machine.memory);
    if (!is_beyond_any_machine(cost) &&
        (layer <= margin * memory || layer <= margin * (memory + scratch_space(machine.scratch)))) {
        return {};
    }
    return fmt::format(
        "the sweep's frontier would be {} squares wide, and its largest layer would need roughly "
        "{} of memory and scratch space",
        cost.frontier, size_text(layer));
}

}  // namespace ktour
