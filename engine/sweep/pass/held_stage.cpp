#include "sweep/pass/held_stage.hpp"

#include <algorithm>

#include "sweep/kernel/divider.hpp"

namespace ktour {
namespace {

struct BlockRun {
    std::span<HeldStage::Block> blocks;
    Bytes need = 0;
};

std::vector<BlockRun> runs_of(std::span<HeldStage::Block> blocks, const BlockLoop& loop) {
    // In units of one word's step: about a sixth of a millisecond.
    const double enough = loop.runtime.tuning.sizes == Sizes::tiny ? 100 : 64 << 10;
    std::vector<BlockRun> runs;
    double work = enough;
    for (HeldStage::Block& block : blocks) {
        const double own = static_cast<double>(pairings[block.ends] * loop.format.limbs) +
                           RoughCost::counters_per_profile;
        if (work >= enough || own >= enough) {
            runs.push_back({{&block, 0}});
            work = 0;
        }
        BlockRun& run = runs.back();
        run = {{run.blocks.data(), run.blocks.size() + 1},
               loop.need ? std::max(run.need, aligned(loop.need(block))) : 0};
        work += own;
    }
    // A block that divides takes long even so, and goes first.
    const Divider divider(loop.runtime);
    auto front = runs.begin();
    for (BlockRun& run : runs) {
        if (divider.divides(run.blocks.front().ends)) std::swap(run, *front++);
    }
    std::sort(runs.begin(), front, [](const BlockRun& a, const BlockRun& b) {
        return a.blocks.front().ends > b.blocks.front().ends;
    });
    return runs;
}

}  // namespace

// Where the room has too few seats for the neediest blocks, those go first and by themselves.
void BlockLoop::run(std::span<Block> blocks,
                    const std::function<void(std::span<Block>, std::byte*)>& body) const {
    // Blocks of one number of ends need at least so many times less than those of the next.
    constexpr Bytes next_size = 3;
    std::vector<BlockRun> all = runs_of(blocks, *this);
    const auto threads = static_cast<std::size_t>(runtime.arena.threads());
    for (std::span<BlockRun> left = all; !left.empty();) {
        const Bytes most = std::ranges::max(left, {}, &BlockRun::need).need;
        if (most > room.size()) throw Error("a chunk of the sweep has outgrown its plan");
        const std::size_t seats = most == 0 ? threads : room.size() / most;
        const auto is_needy = [&](const BlockRun& run) { return run.need * next_size > most; };
        const std::size_t later = seats >= std::min(threads, left.size())
                                      ? 0
                                      : std::ranges::partition(left, is_needy).size();
        const auto do_run = [&](std::size_t run, std::size_t seat) {
            runtime.halt.check();
            body(left[run].blocks, room.data() + seat * most);
        };
        runtime.arena.divide(left.size() - later, do_run, seats);
        left = left.last(later);
    }
}

}  // namespace ktour
