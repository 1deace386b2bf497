#include "sweep/halves/block_join.hpp"

#include "sweep/kernel/block_edits.hpp"

namespace ktour {

BlockJoiner::BlockJoiner(Runtime& runtime, int most_ends)
    : runtime_(runtime), divider_(runtime), grant_(&runtime.memory) {
    // Shorter lanes are a little slower, and a tenth of the size.
    constexpr Bytes parts_of_room = 5;
    constexpr int shortest_lanes = 6;
    const auto bytes = [&] {
        return runtime.arena.threads() * LaneJoiner::bytes_for(ends_in_lanes_);
    };
    ends_in_lanes_ = std::clamp(most_ends, shortest_lanes, LaneJoiner::most_ends);
    while (ends_in_lanes_ > shortest_lanes &&
           (divider_.divides(ends_in_lanes_) || bytes() > runtime.memory.room() / parts_of_room))
        ends_in_lanes_ -= 2;
    grant_.grow(bytes(), "the join");
    lanes_.grow(bytes());
    for (Bytes at = 0; at < bytes(); at += LaneJoiner::bytes_for(ends_in_lanes_))
        workers_.emplace_back(runtime.cpu, &lanes_.bytes()[at]);
}

// A part, and then a part of that and so on, which together are less than another.
std::size_t BlockJoiner::least_spare(int ends) { return 2 * pairings[ends - 2]; }

void BlockJoiner::add(const Word* a, const Word* b, int ends, Posting posting,
                      std::span<Word> spare) {
    if (ends <= ends_in_lanes_) return workers_[runtime_.arena.worker()].add(a, b, ends, posting);
    const BlockEdits<Word, 1> edits(1, 64, divider_);
    const std::size_t part = pairings[ends - 2];
    const std::size_t seats =
        divider_.divides(ends)
            ? std::clamp<std::size_t>(spare.size() / least_spare(ends), 1,
                                      std::min(ends - 1, runtime_.arena.threads()))
            : 1;
    const auto join_part = [&](std::size_t j, std::size_t seat) {
        runtime_.halt.check();
        if (all_zero(a + j * part, part)) return;
        const std::span<Word> own =
            spare.subspan(seat * (spare.size() / seats), spare.size() / seats);
        edits.join(Write::assign, own.data(), b, ends, static_cast<int>(j), ends - 1);
        add(a + j * part, own.data(), ends - 2, posting, own.subspan(part));
    };
    if (divider_.divides(ends)) return runtime_.arena.divide(ends - 1, join_part, seats);
    for (int j = 0; j < ends - 1; ++j) join_part(j, 0);
}

Accounts BlockJoiner::take_accounts() {
    runtime_.arena.divide(workers_.size(),
                          [&](std::size_t worker, std::size_t) { workers_[worker].settle(); });
    Accounts all;
    for (LaneJoiner& worker : workers_) {
        for (const auto& [account, sum] : std::exchange(worker.accounts, {})) all[account] += sum;
    }
    return all;
}

}  // namespace ktour
