#include "problem/automorphisms.hpp"

#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

#include "ktour/system.hpp"
// Last, as it defines many short macros.
#include <nauty.h>

namespace ktour {
namespace {

/// Each tour of a count of distinct ones is compared with all of its images.
constexpr double most_automorphisms = 50'000;

std::vector<Symmetry> group_from(const std::vector<Symmetry>& generators, SquareId vertices) {
    std::vector<Symmetry> group{Symmetry(vertices)};
    std::iota(group[0].begin(), group[0].end(), 0);
    std::set<Symmetry> known{group[0]};
    for (std::size_t done = 0; done < group.size(); ++done) {
        for (const Symmetry& generator : generators) {
            Symmetry next = product(generator, group[done]);
            if (known.insert(next).second) group.push_back(std::move(next));
        }
    }
    return group;
}

}  // namespace

std::vector<Symmetry> automorphisms(SquareId vertices, const std::vector<Link>& edges) {
    if (vertices > max_search_squares) {
        throw Error(
            fmt::format("distinct tours of a graph take at most {} vertices", max_search_squares));
    }
    // nauty has working space of its own, and its callback has no argument for ours.
    static std::mutex mutex;
    static std::vector<Symmetry> generators;
    const std::lock_guard lock(mutex);
    generators.clear();

    const int words = SETWORDSNEEDED(vertices);
    std::vector<graph> rows(static_cast<std::size_t>(words) * vertices);
    for (const auto& [a, b] : edges) {
        ADDONEEDGE(rows.data(), a, b, words);
    }
    std::vector<int> labels(vertices);
    std::vector<int> cells(vertices);
    std::vector<int> orbits(vertices);
    DEFAULTOPTIONS_GRAPH(options);
    options.userautomproc = [](int, int* images, int*, int, int, int size) {
        generators.emplace_back(images, images + size);
    };
    statsblk found{};
    densenauty(rows.data(), labels.data(), cells.data(), orbits.data(), &options, &found, words,
               vertices, nullptr);
    // That space is kept for each thread, and would be lost when this one ends.
    nauty_freedyn();
    nautil_freedyn();
    naugraph_freedyn();
    const double order = found.grpsize1 * std::pow(10, found.grpsize2);
    if (order > most_automorphisms) {
        throw Error(fmt::format(
            "the graph has {:.3g} symmetries, and distinct tours are counted under at most {}",
            order, most_automorphisms));
    }
    return group_from(generators, vertices);
}

}  // namespace ktour
