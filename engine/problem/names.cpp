#include "problem/names.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ktour {

Piece normalised(Piece piece) { return {std::min(piece.a, piece.b), std::max(piece.a, piece.b)}; }

std::string piece_name(Piece piece) {
    const Piece leap = normalised(piece);
    for (const NamedPiece& named : named_pieces) {
        if (named.piece == leap) return std::string(named.name);
    }
    return fmt::format("({},{})-leaper", leap.a, leap.b);
}

std::string file_name(int col) {
    constexpr int letters = 26;
    std::string name;
    for (int rest = col; rest >= 0; rest = rest / letters - 1) {
        name.insert(name.begin(), static_cast<char>('a' + rest % letters));
    }
    return name;
}

std::string chess_name(Square square, int rows) {
    return fmt::format("{}{}", file_name(square.col), rows - square.row);
}

std::string both_names(Square square, int rows) {
    return fmt::format("{} ({},{})", chess_name(square, rows), square.row, square.col);
}

}  // namespace ktour
