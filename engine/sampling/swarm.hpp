// One run of many particles along a course (sequential Monte Carlo).
//
// Each particle draws its own edges, and its weight grows by what the draw stood for. After each
// stage the light ones give their places to copies of the heavy ones. The product of the stages'
// mean weights is an unbiased estimate of the number of cycles.
#pragma once

#include "sampling/course.hpp"

namespace ktour::sampling {

enum class History { forgotten, kept };

struct SwarmResult {
    /// The binary logarithm of its estimate; minus infinity if every particle died.
    double bits = 0;
    /// The sum over the stages of the weights' relative variance. A good course has little.
    double roughness = 0;
    /// With a history: the free edges of one of the cycles that it ended with, drawn by weight.
    std::vector<EdgeId> cycle{};
};

[[nodiscard]] Bytes bytes_of_swarm(const Course& course, std::size_t particles, History history);

/// It is the same with any threads. Throws Halted.
[[nodiscard]] SwarmResult run_swarm(const Course& course, std::size_t particles, History history,
                                    std::uint64_t seed, Arena& arena, const Halt& halt);

}  // namespace ktour::sampling
