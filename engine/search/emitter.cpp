#include "search/emitter.hpp"

#include <algorithm>

namespace ktour {

Emitter::Emitter(const Instance& instance, TreeKind kind)
    : instance_(instance),
      kind_(kind),
      image_(instance.graph->size()),
      other_(instance.graph->size()) {}

std::optional<unsigned> Emitter::weight(const RootCase& root) const {
    // Tours of one case can be images of each other only under that case's own symmetries.
    if (instance_.distinct)
        return root.stabiliser.count() == 1 && kind_ == TreeKind::pruned ? std::optional(1U)
                                                                         : std::nullopt;
    if (kind_ == TreeKind::naive) return 1;
    return static_cast<unsigned>(root.images.count()) * instance_.directions();
}

unsigned Emitter::repeats() const {
    const auto squares = static_cast<unsigned>(instance_.graph->size());
    if (kind_ != TreeKind::naive || instance_.distinct || !instance_.clues.empty() || squares < 2) {
        return 1;
    }
    return (instance_.shape == Shape::cycles ? squares : 1) * 2 / instance_.directions();
}

void Emitter::normalise(std::span<const SquareId> tour, const Symmetry& symmetry,
                        std::vector<SquareId>& out) const {
    std::ranges::transform(tour, out.begin(), [&](SquareId square) { return symmetry[square]; });
    if (instance_.shape == Shape::cycles) {
        const SquareId anchor = instance_.from.value_or(instance_.to.value_or(0));
        std::ranges::rotate(out, std::ranges::find(out, anchor));
        if (out[1] > out.back()) std::reverse(out.begin() + 1, out.end());
        if (instance_.to) std::ranges::rotate(out, out.begin() + 1);
    } else if (instance_.clues.empty() && out.front() > out.back()) {
        std::ranges::reverse(out);
    }
}

bool Emitter::is_least_image(std::span<const SquareId> tour, SymmetrySet group) {
    const std::vector<Symmetry>& symmetries = instance_.graph->symmetries();
    normalise(tour, symmetries.front(), image_);
    for (std::size_t g = 1; g < symmetries.size(); ++g) {
        if (!group[g]) continue;
        normalise(tour, symmetries[g], other_);
        if (other_ < image_) return false;
    }
    return true;
}

void Emitter::emit(const RootCase& root, std::span<const SquareId> tour, const TourSink& sink) {
    const std::vector<Symmetry>& symmetries = instance_.graph->symmetries();
    if (kind_ == TreeKind::naive) {
        normalise(tour, symmetries.front(), image_);
        if (!std::ranges::equal(tour, image_)) return;
    }
    if (instance_.distinct) {
        if (is_least_image(tour, root.stabiliser)) sink(image_);
        return;
    }
    for (std::size_t g = 0; g < symmetries.size(); ++g) {
        if (!root.images[g]) continue;
        normalise(tour, symmetries[g], image_);
        sink(image_);
        if (!instance_.both_directions) continue;
        // A cycle keeps the square on which it is opened.
        const bool cycle = instance_.shape == Shape::cycles;
        std::reverse(image_.begin() + (cycle && !instance_.to ? 1 : 0),
                     image_.end() - (cycle && instance_.to ? 1 : 0));
        sink(image_);
    }
}

}  // namespace ktour
