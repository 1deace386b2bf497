#include "sweep/store/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace ktour {

SweepMemory::SweepMemory(const SweepBudget& budget, const SweepLimits& limits, Arena& arena)
    : budget_(budget),
      arena_(arena),
      store_(budget.most_stored, budget.page_size, budget.all_bins, limits.scratch) {}

void SweepMemory::make_way_for(const SweepPlan& plan) {
    const auto size = static_cast<Bytes>(plan.size().plan);
    if (size <= budget_.plan) return;
    const Bytes more = size - std::exchange(budget_.plan, size);
    if (more + store_.floor() + workspace_.bytes().size() > budget_.usable) {
        throw OutOfReach(fmt::format(
            "the sweep's plan takes {} of memory, which leaves too little of the budget",
            size_text(static_cast<double>(size))));
    }
    budget_.usable -= more;
    budget_.most_workspace = std::min(budget_.most_workspace, budget_.usable - store_.floor());
    store_.shrink(budget_.usable - workspace_.bytes().size(), {resting.begin(), resting.end()});
}

bool SweepMemory::work_through(std::span<const BinNeeds> items, std::vector<Bin*> bins,
                               const Work& work) {
    if (items.empty()) return true;
    // Taking the largest first also balances the threads.
    std::vector<std::size_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t item) { return items[item].room; });
    std::vector<BinNeeds> needs(items.size());
    std::ranges::transform(order, needs.begin(), [&](std::size_t item) { return items[item]; });
    make_room(needs.front().room, single_round(needs, arena_.threads()).room(), std::move(bins));

    for (std::size_t first = 0; first < needs.size();) {
        const auto rest = std::span(needs).subspan(first);
        const Round round = next_round(rest, arena_.threads(), workspace_.bytes().size());
        if (run_round(round, rest, std::span(order).subspan(first), work) < round.bins)
            return false;
        first += round.bins;
    }
    return true;
}

void SweepMemory::make_room(Bytes largest_item, Bytes all_buffers, std::vector<Bin*> bins) {
    if (largest_item + store_.floor() > budget_.usable) {
        throw OutOfReach(fmt::format(
            "the sweep has met a piece of work that needs {} more memory than the budget leaves",
            size_text(static_cast<double>(largest_item + store_.floor() - budget_.usable))));
    }
    const Bytes wanted = std::max(largest_item, std::min(all_buffers, budget_.most_workspace));
    if (wanted <= workspace_.bytes().size()) return;
    // A strip's counters lengthen a little in every leg, so a small workspace gets room for that.
    const Bytes small_workspace = std::min(budget_.usable / 16, budget_.usable - store_.floor());
    const Bytes size = std::max(wanted, std::min(wanted + wanted / 4, small_workspace));
    bins.insert(bins.begin(), resting.begin(), resting.end());
    store_.shrink(budget_.usable - size, bins);
    workspace_.grow(size);
}

// Any one buffer may be put to work late or alone, but the first fits every item.
std::size_t SweepMemory::run_round(const Round& round, std::span<const BinNeeds> needs,
                                   std::span<const std::size_t> order, const Work& work) {
    std::vector<std::atomic_flag> taken(round.bins);
    std::atomic<std::size_t> finished{0};
    arena_.for_each(round.buffers.size(), [&](std::size_t buffer, Arena::Context& task) {
        const auto before = std::span(round.buffers).first(buffer);
        std::byte* const start =
            workspace_.bytes().data() + std::reduce(before.begin(), before.end());
        for (std::size_t item = 0; item < round.bins && !task.has_failed(); ++item) {
            if (needs[item].room > round.buffers[buffer] || taken[item].test_and_set()) continue;
            if (!work(order[item], task.worker(), start)) return;
            task.count_task();
            ++finished;
        }
    });
    return finished;
}

}  // namespace ktour
