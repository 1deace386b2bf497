#include "search/sampling.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "runtime/random.hpp"

namespace ktour {
namespace {

struct Particle {
    std::unique_ptr<Cursor> cursor;
    std::size_t root = 0;
};

/// A particle's child, or a root case, that the next level might hold.
struct Candidate {
    std::size_t parent;
    int choice;
};

std::vector<Particle> make_particles(const Tree& tree, std::size_t count) {
    std::vector<Particle> particles(count);
    for (Particle& particle : particles) particle.cursor = tree.cursor();
    return particles;
}

/// Keeps a random `most` of the candidates, and returns how many each one stands for.
double thin(std::vector<Candidate>& candidates, std::size_t most, Random& random) {
    const std::size_t all = candidates.size();
    if (all <= most) return 1;
    for (std::size_t i = 0; i < most; ++i) {
        std::swap(candidates[i], candidates[i + random.below(all - i)]);
    }
    candidates.resize(most);
    return static_cast<double>(all) / static_cast<double>(most);
}

}  // namespace

double TreeSample::tasks_at(int depth) const {
    return tasks.empty() ? 0 : tasks[std::min<std::size_t>(depth, tasks.size() - 1)];
}

TreeSample sample_tree(const Tree& tree, const Instance& instance, TreeKind kind,
                       std::size_t population, std::uint64_t seed, const Halt& halt) {
    Random random(seed);
    Emitter emitter(instance, kind);
    std::vector<Particle> level = make_particles(tree, population);
    std::vector<Particle> next = make_particles(tree, population);
    const auto tours_at = [&](const Particle& particle) {
        const RootCase& root = tree.roots()[particle.root];
        unsigned tours = emitter.weight(root).value_or(0);
        if (tours > 0) return tours;
        emitter.emit(root, particle.cursor->tour(), [&](auto) { ++tours; });
        return tours;
    };

    std::vector<Candidate> candidates;
    candidates.reserve(tree.roots().size());
    for (std::size_t root = 0; root < tree.roots().size(); ++root) candidates.push_back({root, 0});
    TreeSample sample;
    double weight = 1;
    double leaves = 0;
    while (!candidates.empty()) {
        halt.check();
        sample.tries += weight * static_cast<double>(candidates.size());
        sample.exact = sample.exact && candidates.size() <= population;
        weight = std::min(weight * thin(candidates, population, random), TreeSample::most);
        std::size_t alive = 0;
        for (const Candidate& candidate : candidates) {
            Particle& child = next[alive];
            if (sample.tasks.empty()) {
                child.root = candidate.parent;
                alive += child.cursor->enter(child.root) ? 1 : 0;
            } else {
                child.root = level[candidate.parent].root;
                child.cursor->jump_to(*level[candidate.parent].cursor);
                alive += child.cursor->descend(candidate.choice) ? 1 : 0;
            }
            sample.settled += weight * child.cursor->squares_settled();
        }
        level.swap(next);
        sample.tasks.push_back(leaves + weight * static_cast<double>(alive));
        candidates.clear();
        for (std::size_t parent = 0; parent < alive; ++parent) {
            const int choices = level[parent].cursor->choices();
            for (int choice = 0; choice < choices; ++choice) candidates.push_back({parent, choice});
            if (choices > 0) continue;
            leaves += weight;
            sample.tours += weight * tours_at(level[parent]) / emitter.repeats();
        }
    }
    return sample;
}

}  // namespace ktour
