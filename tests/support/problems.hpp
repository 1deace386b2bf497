// Problems for tests, and short ways to count and list them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "ktour/events.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "runtime/big_count.hpp"
#include "runtime/random.hpp"
#include "runtime/tuning.hpp"

namespace ktour::test {

/// Whether this build has a sanitizer or no optimisation, and runs some ten times slower.
inline constexpr bool slow_build = KTOUR_SLOW_BUILD != 0;

/// How many rounds of a property test to run. KTOUR_TEST_SCALE=100 runs a hundred times as many.
[[nodiscard]] int rounds(int full);

struct Published {
    Problem problem;
    BigCount count;
};

/// All of data/published-counts.tsv.
[[nodiscard]] const std::vector<Published>& published_counts();

[[nodiscard]] Problem closed_tours(int rows, int cols);
[[nodiscard]] Problem transposed(const Problem& problem);
/// All of a problem on one line, for a failure's message.
[[nodiscard]] std::string trace(const Problem& problem);

/// All that goes into a count.
struct Job {
    Problem problem;
    Options options{};
    Tuning tuning{};
};

[[nodiscard]] Report run_job(const Job& job);
[[nodiscard]] Problem by_start(Problem problem);
/// On an even number of threads the sweep divides even small chunks and blocks.
[[nodiscard]] BigCount count_by(const Problem& problem, Method method, int threads = 2);

using Tours = std::vector<std::vector<Square>>;

/// Sorted.
[[nodiscard]] Tours list_by(const Problem& problem, const Options& options,
                            const Tuning& tuning = {});

/// Each with its squares in reading order.
[[nodiscard]] std::set<Move> moves_of(const Problem& problem, const std::vector<Square>& tour);

/// Judged on the squares, with no use of any method.
[[nodiscard]] bool is_wanted_tour(const Problem& problem, const std::vector<Square>& tour);

[[nodiscard]] int between(Random& random, int least, int most);

/// A board small enough for the naive method, often with holes, symmetric or not, and a leaper that
/// usually has tours on it. It has a random closure, and no ends.
[[nodiscard]] Problem random_board_problem(Random& random);
/// Adds random ends, or else a random convention.
void add_ends_or_convention(Problem& problem, Random& random);

/// Any piece on any surface, a box or a graph, small enough for the naive method, perhaps with
/// given moves, ends, an opening or a symmetry.
[[nodiscard]] Problem random_general_problem(Random& random);

}  // namespace ktour::test
