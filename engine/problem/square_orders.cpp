#include "problem/square_orders.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace ktour {
namespace {

// Taking every other square keeps a knight's frontier at two lines; left to right adds a square.
// On an odd width both halves of that order are their own mirror images. On an even width only
// `mirrored_pairs` has that: it takes every other square from both sides inwards, and the rest on
// the way back out.
enum class Stride { evens_first, odds_first, left_to_right, mirrored_pairs };

/// A square's phase within its line, and its turn within that phase.
std::pair<int, int> place_in_line(Stride stride, int place, int width) {
    if (stride == Stride::left_to_right) return {2 * place >= width ? 1 : 0, place};
    if (stride == Stride::mirrored_pairs) {
        const int inset = std::min(place, width - 1 - place);
        return {inset % 2 == 0 ? inset : width - inset, place};
    }
    const bool second = (place % 2 == 1) == (stride == Stride::evens_first);
    // On an even width, coming back reaches the squares two lines on one at a time.
    return {second ? 1 : 0, second && width % 2 == 0 ? -place : place};
}

bool goes_by_rows(const MoveGraph& graph, int kind) {
    return (graph.width() <= graph.height()) == (kind < 8);
}

}  // namespace

int kind_along(const MoveGraph& graph, int kind, bool by_rows) {
    return goes_by_rows(graph, kind) == by_rows ? kind : kind ^ 8;
}

int mean_line(const MoveGraph& graph, int kind) {
    return graph.size() / (goes_by_rows(graph, kind) ? graph.height() : graph.width());
}

SquareOrder square_order(const MoveGraph& graph, int kind) {
    const auto stride = static_cast<Stride>(kind % 4);
    const bool backwards = kind / 4 % 2 == 1;
    const bool by_rows = goes_by_rows(graph, kind);
    const int width = by_rows ? graph.width() : graph.height();
    const int length = by_rows ? graph.height() : graph.width();

    SquareOrder order;
    std::vector<int> turn(graph.size());
    for (SquareId square = 0; square < graph.size(); ++square) {
        const Square offset = graph.offset(square);
        const int forwards = by_rows ? offset.row : offset.col;
        const int line = backwards ? length - 1 - forwards : forwards;
        const int place = by_rows ? offset.col : offset.row;
        const auto [phase, turn_in_phase] = place_in_line(stride, place, width);
        turn[square] = turn_in_phase;
        const std::int64_t side = 2 * place + 1 - width;
        const std::int64_t across = side * (length + 1) + (side < 0 ? -line - 1 : line + 1);
        order.push_back({square, line * (width + 1) + phase, across});
    }
    std::ranges::sort(order, {}, [&](const OrderedSquare& entry) {
        return std::tuple(entry.phase, turn[entry.square]);
    });
    return order;
}

}  // namespace ktour
