// A half's base: the last layer that its slices have in common. It is shelved by pattern, so that a
// slice reads only its own part, and can be kept in a file for other runs.
#pragma once

#include <filesystem>

#include "sweep/halves/shelves.hpp"
#include "sweep/halves/slices.hpp"

namespace ktour {

class Base {
public:
    /// Shelves tell apart the patterns of at most so many slots, and each has a few, for the
    /// threads.
    static constexpr int most_slots = 4;
    static constexpr std::size_t shelves_per_pattern = 4;
    [[nodiscard]] static std::size_t shelves_for(Slots sliced);

    /// `sliced` are the slots of the early vertices that are sliced on.
    Base(SweepMemory& memory, Slots sliced);

    /// Any thread may call this.
    void add(const BlockHeader& header, std::span<const std::byte> counters);

    /// Says that `take` will be called once more with this filter.
    void expect(const PatternFilter& filter);
    /// Shows `visit`, on all threads, the blocks that pass `filter`, and drops the shelves that no
    /// expected call needs any more. Throws Halted.
    void take(const PatternFilter& filter, const BlockVisitor& visit, const Halt& halt);
    /// The profiles of the blocks that pass, and the usual length of their counters. Throws Halted.
    [[nodiscard]] std::pair<std::vector<Profile>, double> survey(const PatternFilter& filter,
                                                                 const Halt& halt);

    /// Leaves no more than `bytes` in memory, and the rest in the scratch file.
    void make_way(Bytes bytes);

    /// Writes the file that `load` reads. `identity` says what base this is.
    void save(const File& file, std::uint64_t identity);
    /// Reads the shelves that `filter` needs. Throws Error for a file that is damaged or holds
    /// another base, and Halted.
    void load(const File& file, std::uint64_t identity, const PatternFilter& filter,
              const Halt& halt);

private:
    [[nodiscard]] std::size_t pattern_of(Profile profile) const;
    /// Which shelves may hold a block that passes.
    [[nodiscard]] std::vector<bool> shelves_of(const PatternFilter& filter) const;

    SweepMemory& memory_;
    Slots slots_;
    Shelves shelves_;
    /// How many expected calls need each shelf.
    std::vector<int> readers_ = std::vector<int>(shelves_.size());
};

/// A digest of all that a base depends on: its half's turns, its shelves and the ranks of pairings.
/// `only` is null for a whole base, and otherwise the part that is wanted.
[[nodiscard]] std::uint64_t identity_of(const Half& half, Slots sliced, const PatternFilter* only);

}  // namespace ktour
