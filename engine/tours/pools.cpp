#include "tours/pools.hpp"

#include <algorithm>
#include <set>

#include "search/emitter.hpp"
#include "terms/terms.hpp"

namespace ktour {

Pools::Pools(const Problem& problem, const Instance& instance, Runtime& runtime)
    : instance_(instance), is_tiny_(instance.graph->size() == 1) {
    Problem wider = problem;
    if (instance.shape == Shape::numberings) wider = clues_as_moves(wider, instance).value();
    if (instance.distinct) wider.convention = Convention::undirected;
    const bool free_ends = !fixes_a_step(wider) && instance.wanted_symmetry() == nullptr;
    if (wider.closure == Closure::strictly_open && free_ends) wider.closure = Closure::open;
    throws_back_ = instance.distinct || wider.closure != problem.closure;
    const Terms terms(wider, make_instance(wider, &runtime), Method::sweep, {}, &runtime);
    for (const Term& term : terms.all()) {
        if (term.proof) continue;
        const std::optional<unsigned> obvious = obvious_cycles(tour_graph(term.instance));
        if (obvious == 0U) continue;
        pools_.push_back({term.instance});
        is_tiny_ = is_tiny_ || obvious;
    }
}

bool Pools::is_wanted(const DrawnTour& drawn) const {
    return instance_.closure != Closure::strictly_open ||
           !instance_.graph->is_move(drawn.tour.front(), drawn.tour.back());
}

bool Pools::is_kept(const DrawnTour& drawn) const {
    if (!instance_.distinct || !is_wanted(drawn)) return is_wanted(drawn);
    const std::vector<SquareId>& tour = drawn.tour;
    const auto moves_under = [&](const Symmetry& symmetry) {
        std::set<Link> moves;
        for (std::size_t step = instance_.closure == Closure::closed ? 0 : 1; step < tour.size();
             ++step)
            moves.insert(
                image_of({tour[(step + tour.size() - 1) % tour.size()], tour[step]}, symmetry));
        return moves;
    };
    std::set<std::set<Link>> images;
    const Symmetry& wanted = instance_.graph->symmetries()[instance_.graph->wanted_flip()];
    for (const Symmetry& symmetry : instance_.graph->symmetries()) {
        const std::set<Link> image = moves_under(symmetry);
        if (image == moves_under(product(wanted, symmetry))) images.insert(image);
    }
    return drawn.luck / 2 % images.size() == 0;
}

std::vector<Square> Pools::numbering_of(const DrawnTour& drawn) const {
    const Instance& counted = pools_[drawn.pool].instance;
    std::vector<SquareId> tour;
    std::size_t direction = 0;
    Emitter(counted, TreeKind::pruned)
        .emit({}, drawn.tour, [&](std::span<const SquareId> numbering) {
            if (direction++ == drawn.luck % counted.directions())
                tour.assign(numbering.begin(), numbering.end());
        });
    // Clues that became required moves still say where a cycle starts, and which way it runs.
    for (int turn = 0; turn < 2 && !instance_.accepts(tour); ++turn) {
        const Clue clue = instance_.clues.at(0);
        std::ranges::reverse(tour);
        const auto at = std::ranges::find(tour, clue.square) - tour.begin();
        std::ranges::rotate(tour,
                            tour.begin() + (at - clue.step + std::ssize(tour)) % std::ssize(tour));
    }
    if (!instance_.accepts(tour)) throw Error("a tour that was drawn is not one of those wanted");
    return instance_.graph->places_of(tour);
}

}  // namespace ktour
