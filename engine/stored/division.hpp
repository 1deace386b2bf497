// The rules that divide a count into terms, tasks, slices and shards. All shards of a count must
// keep to one set of them, which its numbering names.
#pragma once

#include "search/task_list.hpp"

namespace ktour {

/// These are the latest rules.
struct Division {
    Numbering numbering = Numbering::latest;
    bool has_halves = true;
    /// Whether a count by start or by move may be one pass and its way back.
    bool has_way_back = true;
    /// Whether a sweep takes clues that only fix runs of moves.
    bool turns_clues_into_moves = true;
    /// Whether distinct tours have a term for every group of symmetries, even one of weight 0.
    bool counts_shapes = true;
    /// Whether a search takes the root cases that share the most endings.
    bool shares_endings = true;
    ClueDistances clue_distances = ClueDistances::along_free_squares;
    TaskList (*split)(const Tree&, const TreeSample&, const SplitOptions&,
                      const Halt&) = split_tree;
    /// If set, a search is forecast to take this for each try, and nothing else.
    std::optional<Seconds> time_per_try{};
    /// Whether the digest of a sweep's shards covers how pairings are ranked.
    bool digests_ranks = true;

    /// The digest that a sweep's shards share, from that of their legs and chunks.
    [[nodiscard]] std::uint64_t digest_of_sweep(std::uint64_t legs) const;
};

[[nodiscard]] Division division_of(Numbering numbering);

}  // namespace ktour
