// Slices: independent parts of a count by halves, which add up to it.
//
// A pattern says, for each of a few vertices of the cut, how many of its two moves the upper half
// makes. A slice is the tours of one pattern and of its mirror image. The flip takes a slice to one
// of the same size, and only one of those two is counted.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "ktour/ktour.hpp"
#include "sweep/halves/cut.hpp"
#include "sweep/route/filter.hpp"

namespace ktour {

/// A digit from '0' to '2' for each sliced vertex.
using Pattern = std::string;

/// The moves that a half makes at a vertex which has this digit.
constexpr int moves_in(Side side, char digit) {
    return side == Side::upper ? digit - '0' : '2' - digit;
}

struct Slice {
    /// The least of the patterns that symmetry makes equal.
    Pattern pattern;
    /// How many those are, and how many of them are swept together.
    int equals = 1;
    int swept = 1;
    /// The pattern of the slice that the flip takes this one to, if that is another.
    std::optional<Pattern> flipped;
    /// Roughly, in no unit. It deals the slices to shards.
    double size = 0;
};

class Slicing {
public:
    static constexpr std::size_t most_vertices = 10;

    /// `vertices` must be of the cut, and are completed with their images. Without any, a few of
    /// the early ones are taken. Throws Error if they are too many.
    Slicing(const Cut& cut, const std::optional<std::vector<Vertex>>& vertices);

    [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
    [[nodiscard]] std::size_t slices() const { return slices_.size(); }
    /// A shard's slices, the smallest first. The largest of all is the first shard's, and with as
    /// many shards as slices each has one.
    [[nodiscard]] std::vector<Slice> slices_of(Shard shard) const;

    /// The tours of this one pattern, whichever others are equal to it.
    [[nodiscard]] Slice slice_of(const Pattern& pattern) const;

    /// The slots of a side's base by which it is sliced.
    [[nodiscard]] Slots base_slots(Side side) const;
    /// For these patterns and their mirror images.
    [[nodiscard]] Filter at_base(const std::vector<Pattern>& patterns, Side side) const;
    [[nodiscard]] Filter at_cut(const Pattern& pattern, Side side) const;

private:
    [[nodiscard]] Pattern mirrored(const Pattern& pattern) const;
    [[nodiscard]] Pattern image(const Pattern& pattern, const VertexMap& map) const;
    /// For the layer after so many turns, by those of the sliced vertices that are among `judged`.
    [[nodiscard]] Filter filter(const std::vector<Pattern>& patterns, Side side, int turns,
                                const std::vector<Vertex>& judged) const;
    void add_slice(const Pattern& pattern);

    const Cut& cut_;
    std::vector<Vertex> vertices_;
    bool flips_ = false;
    /// The largest first.
    std::vector<Slice> slices_;
};

}  // namespace ktour
