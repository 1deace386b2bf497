// The groups of symmetries that a tour of a rectangle can have, and how the tours that each group
// keeps give the number of shapes that have it and no more.
#pragma once

#include <string>
#include <vector>

#include "ktour/report.hpp"
#include "problem/move_graph.hpp"

namespace ktour {

/// A bit for each of MoveGraph::flips().
using Subgroup = unsigned;

class Subgroups {
public:
    /// The graph must outlive it.
    explicit Subgroups(const MoveGraph& graph);

    /// In ascending order, so that each comes after those within it.
    [[nodiscard]] const std::vector<Subgroup>& all() const { return all_; }
    [[nodiscard]] Subgroup generated_by(std::size_t flip) const;
    /// How many flips each generate all of it.
    [[nodiscard]] int generators(Subgroup group) const;
    /// Without the identity.
    [[nodiscard]] std::vector<Symmetry> members(Subgroup group) const;

    /// The shapes that have a flip, when turned some way, are the sum over the subgroups of this
    /// times the tours that each keeps, divided by the number of flips. For the identity that is
    /// Burnside's lemma.
    [[nodiscard]] int weight(Subgroup group, std::size_t flip) const;

    /// `kept` has the tours that each of `all` keeps. Groups that no shape has are left out. Throws
    /// Error if the numbers cannot be right.
    [[nodiscard]] std::vector<ShapeCount> shapes(std::vector<BigCount> kept) const;

private:
    [[nodiscard]] std::size_t times(std::size_t outer, std::size_t inner) const;
    /// The subgroups that this one becomes when the board is turned, itself included.
    [[nodiscard]] std::vector<Subgroup> conjugates(Subgroup group) const;
    [[nodiscard]] std::string name_of(Subgroup group) const;

    const MoveGraph& graph_;
    std::size_t order_;
    std::vector<std::size_t> products_;
    std::vector<Subgroup> all_;
};

}  // namespace ktour
