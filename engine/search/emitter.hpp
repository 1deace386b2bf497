// Turns each tour that a search meets into the tours that it stands for.
#pragma once

#include <span>
#include <vector>

#include "search/tree.hpp"

namespace ktour {

/// One worker's own: it has buffers.
class Emitter {
public:
    Emitter(const Instance& instance, TreeKind kind);

    /// Hands `sink` exactly the tours that are counted for `tour`, found under `root`: its images
    /// and its reverse, or none at all if another tour speaks for it.
    void emit(const RootCase& root, std::span<const SquareId> tour, const TourSink& sink);

    /// How many tours `emit` gives for each one under `root`, if that is the same for all.
    [[nodiscard]] std::optional<unsigned> weight(const RootCase& root) const;

    /// The naive method meets a tour once for each of its numberings, and its weights are 1: its
    /// total is to be divided by this.
    [[nodiscard]] unsigned repeats() const;

private:
    /// Fills `out` with the image of `tour`, from its conventional first square and in its
    /// conventional direction.
    void normalise(std::span<const SquareId> tour, const Symmetry& symmetry,
                   std::vector<SquareId>& out) const;
    /// Whether it is the one of its class that is counted. If so, `image_` is the one to list.
    bool speaks_for_its_images(std::span<const SquareId> tour, const SymmetrySet& group);
    /// Whether a symmetry is wanted that the tree does not see to.
    [[nodiscard]] bool checks_symmetry() const;
    [[nodiscard]] bool is_symmetric(std::span<const SquareId> tour);

    const Instance& instance_;
    TreeKind kind_;
    std::vector<SquareId> image_;
    std::vector<SquareId> other_;
    std::vector<int> steps_;
};

}  // namespace ktour
