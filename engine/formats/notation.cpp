#include "ktour/boards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>

#include "formats/text.hpp"
#include "problem/names.hpp"

namespace ktour {
namespace {

// A negative number is read, so that the message can say what is wrong with its value.
std::optional<int> signed_value(std::string_view text) {
    text = trimmed(text);
    if (!text.starts_with('-')) return digits_value(text);
    const std::optional<int> magnitude = digits_value(text.substr(1));
    return magnitude ? std::optional(-*magnitude) : std::nullopt;
}

std::optional<std::pair<int, int>> two_numbers(std::string_view text,
                                               std::initializer_list<std::string_view> separators) {
    for (const std::string_view separator : separators) {
        const std::size_t at = text.find(separator);
        if (at == std::string_view::npos) continue;
        const std::optional<int> first = signed_value(text.substr(0, at));
        const std::optional<int> second = signed_value(text.substr(at + separator.size()));
        if (first && second) return std::pair(*first, *second);
    }
    return std::nullopt;
}

std::optional<Square> named_square(std::string_view text, int rows) {
    if (const auto pair = two_numbers(text, {","})) return Square{pair->first, pair->second};
    const std::size_t letters = std::ranges::find_if_not(text, is_letter) - text.begin();
    const std::optional<int> rank = digits_value(text.substr(letters));
    if (letters == 0 || !rank) return std::nullopt;
    return Square{rows - *rank, file_index(text.substr(0, letters))};
}

}  // namespace

BoardSize parse_board_size(std::string_view text) {
    auto sides = two_numbers(text, {"x", "X", "×", "*"});
    if (const std::optional<int> side = signed_value(text)) sides = std::pair(*side, *side);
    if (!sides) {
        throw Error(fmt::format("'{}' is not a board: write ROWSxCOLS, such as 6x7, or 8 for 8x8",
                                printable(text)));
    }
    const auto [rows, cols] = *sides;
    if (rows < 1 || cols < 1) {
        throw Error(
            fmt::format("board '{}' is empty: each side must be at least 1", printable(text)));
    }
    if (std::int64_t{rows} * cols > Board::max_area) {
        throw Error(fmt::format("board '{}' is too large: the limit is {} squares", printable(text),
                                Board::max_area));
    }
    return {rows, cols};
}

Square parse_square(std::string_view text, const Board& board) {
    const int rows = board.rows();
    const std::optional<Square> square = named_square(trimmed(text), rows);
    if (!square) {
        throw Error(fmt::format(
            "'{}' is not a square: write a chess name such as b3, or ROW,COL from 0,0 at top left",
            printable(text)));
    }
    if (!board.contains(*square)) {
        const int last_col = board.cols() - 1;
        throw Error(fmt::format(
            "square '{}' is off the {}x{} board, which runs from a1 to {}, or from 0,0 to {},{}",
            printable(text), rows, board.cols(), chess_name({0, last_col}, rows), rows - 1,
            last_col));
    }
    return *square;
}

std::vector<Square> parse_squares(std::string_view text, const Board& board) {
    const char* const separators = std::ranges::any_of(text, is_letter) ? ", \t" : " \t";
    std::vector<Square> squares;
    for (std::size_t at = 0;
         (at = text.find_first_not_of(separators, at)) != std::string_view::npos;) {
        const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
        squares.push_back(parse_square(word, board));
        at += word.size();
    }
    if (squares.empty()) throw Error(fmt::format("{} names no square", excerpt(text)));
    return squares;
}

Piece parse_piece(std::string_view text) {
    if (const auto legs = two_numbers(text, {","})) {
        const Piece piece = normalised({legs->first, legs->second});
        if (piece.a < 0 || piece.b > Board::max_area) {
            throw Error(fmt::format("piece '{}' is out of range: A and B run from 0 to {}",
                                    printable(text), Board::max_area));
        }
        if (piece.b == 0) throw Error(fmt::format("piece '{}' does not move", printable(text)));
        return piece;
    }
    std::string names;
    for (const NamedPiece& named : named_pieces) {
        if (std::ranges::equal(trimmed(text), named.name, {}, to_lower)) return named.piece;
        names += fmt::format("{}{}", names.empty() ? "" : ", ", named.name);
    }
    throw Error(fmt::format("'{}' is not a piece: write a leap as A,B, such as 1,2, or one of {}",
                            printable(text), names));
}

}  // namespace ktour
