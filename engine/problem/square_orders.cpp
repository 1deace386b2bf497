#include "problem/square_orders.hpp"

#include <algorithm>
#include <tuple>

namespace ktour {
namespace {

// Taking every other square keeps a knight's frontier at two lines; left to right adds a square.
enum class Stride { evens_first, odds_first, left_to_right };

}  // namespace

SquareOrder square_order(const MoveGraph& graph, int kind) {
    const auto stride = static_cast<Stride>(kind % 3);
    const bool backwards = kind / 3 % 2 == 1;
    const bool by_rows = (graph.width() <= graph.height()) == (kind < 6);
    const int width = by_rows ? graph.width() : graph.height();
    const int length = by_rows ? graph.height() : graph.width();

    SquareOrder order;
    std::vector<int> turn(graph.size());
    for (SquareId square = 0; square < graph.size(); ++square) {
        const Square offset = graph.offset(square);
        const int forwards = by_rows ? offset.row : offset.col;
        const int line = backwards ? length - 1 - forwards : forwards;
        const int place = by_rows ? offset.col : offset.row;
        const bool second = stride == Stride::left_to_right
                                ? 2 * place >= width
                                : (place % 2 == 1) == (stride == Stride::evens_first);
        // On an even width, coming back reaches the squares two lines on one at a time.
        const bool comes_back = second && stride != Stride::left_to_right && width % 2 == 0;
        turn[square] = comes_back ? -place : place;
        const std::int64_t side = 2 * place + 1 - width;
        const std::int64_t across = side * (length + 1) + (side < 0 ? -line - 1 : line + 1);
        order.push_back({square, 2 * line + (second ? 1 : 0), across});
    }
    std::ranges::sort(order, {}, [&](const OrderedSquare& entry) {
        return std::tuple(entry.phase, turn[entry.square]);
    });
    return order;
}

}  // namespace ktour
