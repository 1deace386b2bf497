#include "search/emitter.hpp"

#include <algorithm>

namespace ktour {

Emitter::Emitter(const Instance& instance, TreeKind kind)
    : instance_(instance),
      kind_(kind),
      image_(instance.graph->size()),
      other_(instance.graph->size()),
      steps_(instance.graph->size()) {}

std::optional<unsigned> Emitter::weight(const RootCase& root) const {
    if (checks_symmetry()) return {};
    // Tours of one case can be images of each other only under that case's own symmetries.
    if (instance_.distinct)
        return root.stabiliser.size() == 1 && kind_ == TreeKind::pruned ? std::optional(1U)
                                                                        : std::nullopt;
    if (kind_ == TreeKind::naive) return 1;
    return static_cast<unsigned>(root.images.size()) * instance_.directions();
}

bool Emitter::checks_symmetry() const {
    return instance_.wanted_symmetry() != nullptr && !instance_.folded;
}

bool Emitter::is_symmetric(std::span<const SquareId> tour) {
    const Symmetry* const symmetry = instance_.wanted_symmetry();
    if (symmetry == nullptr) return true;
    const auto last = static_cast<int>(tour.size()) - 1;
    for (int step = 0; step <= last; ++step) steps_[tour[step]] = step;
    const bool closed = instance_.closure == Closure::closed;
    for (int step = closed ? 0 : 1; step <= last; ++step) {
        const SquareId before = tour[step == 0 ? last : step - 1];
        const int apart = std::abs(steps_[(*symmetry)[before]] - steps_[(*symmetry)[tour[step]]]);
        if (apart != 1 && !(closed && apart == last)) return false;
    }
    return true;
}

unsigned Emitter::repeats() const {
    const auto squares = static_cast<unsigned>(instance_.graph->size());
    if (kind_ != TreeKind::naive || instance_.distinct || checks_symmetry() ||
        !instance_.clues.empty() || squares < 2) {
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
    } else if (instance_.shape == Shape::paths &&
               (instance_.clues.empty()
                    ? out.front() > out.back()
                    : out.back() == instance_.from || out.front() == instance_.to)) {
        std::ranges::reverse(out);
    }
}

// A folded search meets only the images that have the wanted symmetry, and any other meets them
// all.
bool Emitter::speaks_for_its_images(std::span<const SquareId> tour, const SymmetrySet& group) {
    const std::vector<Symmetry>& symmetries = instance_.graph->symmetries();
    normalise(tour, symmetries.front(), image_);
    for (const std::uint32_t g : std::span(group).subspan(1)) {
        normalise(tour, symmetries[g], other_);
        if (other_ < image_ && (!instance_.folded || is_symmetric(other_))) return false;
    }
    return !checks_symmetry() || std::ranges::any_of(symmetries, [&](const Symmetry& symmetry) {
        normalise(tour, symmetry, image_);
        return is_symmetric(image_);
    });
}

void Emitter::emit(const RootCase& root, std::span<const SquareId> tour, const TourSink& sink) {
    const std::vector<Symmetry>& symmetries = instance_.graph->symmetries();
    if (kind_ == TreeKind::naive) {
        normalise(tour, symmetries.front(), image_);
        if (!std::ranges::equal(tour, image_)) return;
    }
    if (instance_.distinct) {
        if (speaks_for_its_images(tour, root.stabiliser)) sink(image_);
        return;
    }
    for (const std::uint32_t g : root.images) {
        normalise(tour, symmetries[g], image_);
        if (checks_symmetry() && !is_symmetric(image_)) continue;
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
