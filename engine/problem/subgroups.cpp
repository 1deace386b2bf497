#include "problem/subgroups.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "ktour/text.hpp"

namespace ktour {
namespace {

bool has(Subgroup group, std::size_t flip) { return (group >> flip & 1) != 0; }
bool lies_within(Subgroup inner, Subgroup outer) { return inner != outer && (inner & ~outer) == 0; }

}  // namespace

Subgroups::Subgroups(const MoveGraph& graph) : graph_(graph), order_(graph.flips().size()) {
    const std::span<const Symmetry> flips = graph.flips();
    for (const Symmetry& outer : flips) {
        for (const Symmetry& inner : flips)
            products_.push_back(std::ranges::find(flips, product(outer, inner)) - flips.begin());
    }
    for (Subgroup set = 1; set < 1U << order_; set += 2) {
        bool closed = true;
        for (std::size_t pair = 0; pair < products_.size(); ++pair) {
            if (has(set, pair / order_) && has(set, pair % order_))
                closed = closed && has(set, products_[pair]);
        }
        if (closed) all_.push_back(set);
    }
}

std::size_t Subgroups::times(std::size_t outer, std::size_t inner) const {
    return products_[outer * order_ + inner];
}

Subgroup Subgroups::generated_by(std::size_t flip) const {
    return *std::ranges::find_if(all_, [&](Subgroup group) { return has(group, flip); });
}

int Subgroups::generators(Subgroup group) const {
    int count = 0;
    for (std::size_t flip = 0; flip < order_; ++flip) count += generated_by(flip) == group ? 1 : 0;
    return count;
}

std::vector<Symmetry> Subgroups::members(Subgroup group) const {
    std::vector<Symmetry> members;
    for (std::size_t flip = 1; flip < order_; ++flip) {
        if (has(group, flip)) members.push_back(graph_.flips()[flip]);
    }
    return members;
}

std::vector<Subgroup> Subgroups::conjugates(Subgroup group) const {
    std::set<Subgroup> found;
    for (std::size_t by = 0; by < order_; ++by) {
        std::size_t back = 0;
        while (times(by, back) != 0) ++back;
        Subgroup image = 0;
        for (std::size_t flip = 0; flip < order_; ++flip)
            image |= has(group, flip) ? 1U << times(times(by, flip), back) : 0;
        found.insert(image);
    }
    return {found.begin(), found.end()};
}

// A tour whose symmetries are exactly a group must add that group's order if its shape is wanted.
// It is kept by all the subgroups of that one, so their weights must sum to this.
int Subgroups::weight(Subgroup group, std::size_t flip) const {
    const bool wanted =
        std::ranges::any_of(conjugates(group), [&](Subgroup image) { return has(image, flip); });
    int rest = wanted ? std::popcount(group) : 0;
    for (const Subgroup inner : all_) rest -= lies_within(inner, group) ? weight(inner, flip) : 0;
    return rest;
}

std::string Subgroups::name_of(Subgroup group) const {
    if (group == 1) return "none";
    if (std::popcount(group) == 8) return "all";
    // A half-turn goes without saying beside any other.
    std::set<NamedSymmetry> names;
    for (std::size_t flip = 1; flip < order_; ++flip) {
        if (has(group, flip)) names.insert(graph_.name_of_flip(flip).value());
    }
    if (names.size() > 1) names.erase(NamedSymmetry::half_turn);
    std::string words;
    for (const NamedSymmetry each : names)
        words.append(words.empty() ? "" : " and ").append(name(each));
    return words;
}

std::vector<ShapeCount> Subgroups::shapes(std::vector<BigCount> kept) const {
    for (std::size_t i = all_.size(); i-- > 0;) {
        for (std::size_t larger = i + 1; larger < all_.size(); ++larger) {
            if (lies_within(all_[i], all_[larger])) kept[i] -= kept[larger];
        }
    }
    std::vector<ShapeCount> shapes;
    for (std::size_t i = 0; i < all_.size(); ++i) {
        const std::vector<Subgroup> alike = conjugates(all_[i]);
        if (alike.front() != all_[i] || kept[i] == 0) continue;
        ShapeCount& shape = shapes.emplace_back(ShapeCount{"", std::popcount(all_[i]), 0});
        const BigCount tours = kept[i] * alike.size() * shape.order;
        if (tours < 0 || tours % order_ != 0)
            throw Error("the symmetric tours do not fit together, and the count is withheld");
        shape.count = tours / order_;
        for (const Subgroup group : alike)
            shape.symmetries += (group == all_[i] ? "" : " or ") + name_of(group);
    }
    std::ranges::sort(shapes, {}, [](const ShapeCount& shape) {
        return std::tie(shape.order, shape.symmetries);
    });
    return shapes;
}

}  // namespace ktour
