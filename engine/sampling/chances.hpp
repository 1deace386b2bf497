// The table of one step: for whatever its vertices lack, the chance of each set of its edges.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace ktour::sampling {

/// A step's own vertex comes first, and then the other end of each edge.
inline constexpr int most_parties = 6;

/// A set of edges, by their parties. 0 is none.
struct Choice {
    int first = 0;
    int second = 0;
};

/// Those of fewer parties come first.
inline constexpr auto choices = [] {
    std::array<Choice, 16> all{};
    for (int first = 1, place = 1; first < most_parties; ++first) {
        for (int second = 0; second < first; ++second) all[place++] = {first, second};
    }
    return all;
}();

struct Party {
    /// What it may lack before the step.
    int least = 0;
    int most = 0;
    /// Its factor of the guess before the step and after it, by what it lacks.
    std::array<float, 3> before{};
    std::array<float, 3> after{};

    [[nodiscard]] int cases() const { return most - least + 1; }
    friend auto operator<=>(const Party&, const Party&) = default;
};

/// One row, as Walker's alias table: each choice has a column, of which another may own the top.
struct Chances {
    static constexpr int height_bits = 28;
    static constexpr std::uint32_t height = 1U << height_bits;

    /// The other owner, above the height of the column's own part.
    std::array<std::uint32_t, choices.size()> columns{};
    /// By which a particle's weight is multiplied. If it is 0, the choice is of no edge.
    double gain = 0;

    [[nodiscard]] unsigned draw(std::uint32_t random) const {
        const unsigned own = random >> height_bits;
        const std::uint32_t column = columns[own];
        return random % height < column % height ? own : column >> height_bits;
    }
};

/// Fills in a row for each case, with the first party's changing fastest. The gains are kept near 1
/// by a common divisor, and this returns its binary logarithm.
double tabulate(std::span<const Party> parties, std::span<Chances> rows);

}  // namespace ktour::sampling
