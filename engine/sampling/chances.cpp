#include "sampling/chances.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ktour::sampling {
namespace {

using Weights = std::array<double, choices.size()>;
using Lacks = std::array<int, most_parties>;

/// The guess after each choice, divided by the guess before.
Weights weights_of(std::span<const Party> parties, const Lacks& lacks) {
    const std::size_t count = parties.size();
    double before = 1;
    for (std::size_t party = 0; party < count; ++party)
        before *= parties[party].before[lacks[party]];
    Weights weights{};
    for (std::size_t place = 0; before > 0 && place <= count * (count - 1) / 2; ++place) {
        Lacks left = lacks;
        for (const int party : {choices[place].first, choices[place].second}) {
            left[party] -= party > 0 ? 1 : 0;
            left[0] -= party > 0 ? 1 : 0;
        }
        double after = 1;
        for (std::size_t party = 0; party < count; ++party)
            after *= left[party] < 0 ? 0 : parties[party].after[left[party]];
        weights[place] = after / before;
    }
    return weights;
}

// In whole numbers, so that a choice of no weight is never drawn, and any other can be.
Chances chances_of(const Weights& weights) {
    Chances row{.gain = std::accumulate(weights.begin(), weights.end(), 0.0)};
    if (row.gain == 0) return row;
    constexpr std::int64_t height = Chances::height;
    constexpr std::int64_t whole = height * choices.size();
    std::array<std::int64_t, choices.size()> shares{};
    std::ranges::transform(weights, shares.begin(), [&](double weight) {
        return static_cast<std::int64_t>(std::ceil(weight / row.gain * whole));
    });
    *std::ranges::max_element(shares) += whole - std::reduce(shares.begin(), shares.end());

    // The columns that are too short stand at the front, and the others behind them.
    std::array<std::uint32_t, choices.size()> queue{};
    std::iota(queue.begin(), queue.end(), 0);
    auto tall = std::partition(queue.begin(), queue.end(),
                               [&](std::uint32_t column) { return shares[column] < height; });
    for (auto next = queue.begin(); next != queue.end(); ++next) {
        if (next >= tall) {
            row.columns[*next] = *next << Chances::height_bits;
            continue;
        }
        row.columns[*next] =
            *tall << Chances::height_bits | static_cast<std::uint32_t>(shares[*next]);
        shares[*tall] -= height - shares[*next];
        if (shares[*tall] < height) ++tall;
    }
    return row;
}

}  // namespace

double tabulate(std::span<const Party> parties, std::span<Chances> rows) {
    double bits = 0;
    int alive = 0;
    for (int number = 0; Chances & row : rows) {
        Lacks lacks{};
        int rest = number++;
        for (std::size_t party = 0; party < parties.size(); ++party) {
            lacks[party] = parties[party].least + rest % parties[party].cases();
            rest /= parties[party].cases();
        }
        row = chances_of(weights_of(parties, lacks));
        if (row.gain > 0) bits += (std::ilogb(row.gain) - bits) / ++alive;
    }
    const double scale = std::exp2(-bits);
    for (Chances& row : rows) row.gain *= scale;
    return bits;
}

}  // namespace ktour::sampling
