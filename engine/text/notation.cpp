#include "ktour/boards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>

#include "problem/names.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

// A negative number is read, so that the message can say what is wrong with its value.
std::optional<int> signed_value(std::string_view text) {
    text = trimmed(text);
    if (!text.starts_with('-')) return digits_value(text);
    const std::optional<int> magnitude = digits_value(text.substr(1));
    return magnitude ? std::optional(-*magnitude) : std::nullopt;
}

/// The numbers of "6x7" or "1, 2"; none unless the whole text is so many.
std::vector<int> numbers_parted_by(std::string_view text,
                                   std::initializer_list<std::string_view> separators) {
    std::vector<int> numbers;
    for (;;) {
        std::size_t at = text.size();
        std::size_t length = 0;
        for (const std::string_view separator : separators) {
            if (text.find(separator) < at)
                std::tie(at, length) = std::pair(text.find(separator), separator.size());
        }
        const std::optional<int> number = signed_value(text.substr(0, at));
        if (!number) return {};
        numbers.push_back(*number);
        if (length == 0) return numbers;
        text.remove_prefix(at + length);
    }
}

std::vector<int> sides_of(std::string_view text) {
    return numbers_parted_by(text, {"x", "X", "×", "*"});
}

/// It may be off the board.
std::optional<Square> named_square(std::string_view text, const Board& board) {
    if (const std::optional<Graph>& graph = board.graph()) {
        auto name = std::ranges::find(graph->names, text);
        if (name == graph->names.end()) {
            const std::string usual = composed(printable(plain_text(text)));
            name = std::ranges::find_if(graph->names, [&](const std::string& each) {
                return name_in_a_list(each) == usual || composed(each) == usual;
            });
        }
        if (name == graph->names.end()) return {};
        return Square{0, static_cast<int>(name - graph->names.begin())};
    }
    if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
    const std::vector<int> numbers = numbers_parted_by(text, {","});
    if (board.is_box()) {
        const int rows = board.rows() / board.layers();
        if (numbers.size() != 3) return {};
        const bool inside =
            numbers[0] >= 0 && numbers[0] < board.layers() && numbers[1] >= 0 && numbers[1] < rows;
        return Square{inside ? numbers[0] * rows + numbers[1] : -1, numbers[2]};
    }
    if (numbers.size() == 2) return Square{numbers[0], numbers[1]};
    const std::size_t letters = std::ranges::find_if_not(text, is_letter) - text.begin();
    const std::optional<int> rank = digits_value(text.substr(letters));
    if (letters == 0 || !rank) return std::nullopt;
    return Square{board.rows() - *rank, file_index(text.substr(0, letters))};
}

/// Where the dash between two squares is. A vertex's name may hold dashes of its own.
std::optional<std::size_t> dash_of_move(std::string_view text, const Board& board) {
    for (std::size_t at = 0; (at = text.find('-', at + 1)) != std::string_view::npos;) {
        if (named_square(text.substr(0, at), board) && named_square(text.substr(at + 1), board))
            return at;
    }
    return {};
}

/// The items of a list. Spaces always part them, and commas do unless the word `is_item` whole.
template <class IsItem>
std::vector<std::string> items_of(std::string_view text, const IsItem& is_item) {
    // Names that have spaces of their own are parted by commas.
    std::vector<std::string_view> parts = chunks(text, ",");
    std::ranges::transform(parts, parts.begin(), trimmed);
    if (has(text, " ") && !parts.empty() && std::ranges::all_of(parts, is_item))
        return {parts.begin(), parts.end()};
    const std::string tight = without_spaces_in_brackets(text);
    std::vector<std::string> items;
    for (std::string_view word : chunks(tight, " \t")) {
        if (word.ends_with(',')) word.remove_suffix(1);
        if (is_item(word)) {
            items.emplace_back(word);
            continue;
        }
        std::string item;
        for (const std::string_view piece : chunks(word, ",")) {
            item.append(item.empty() ? "" : ",").append(piece);
            if (std::ranges::count(item, '(') == std::ranges::count(item, ')'))
                items.push_back(std::exchange(item, ""));
        }
        if (!item.empty()) items.push_back(item);
    }
    if (items.empty()) throw Error(fmt::format("{} is an empty list", excerpt(text)));
    return items;
}

}  // namespace

BoardSize parse_board_size(std::string_view text) {
    const std::vector<int> sides = sides_of(text);
    if (sides.empty() || sides.size() > 2) {
        throw Error(fmt::format("{} is not a board: write ROWSxCOLS, such as 6x7, or 8 for 8x8",
                                excerpt(text)));
    }
    const BoardSize size{sides.front(), sides.back()};
    if (size.rows < 1 || size.cols < 1)
        throw Error(fmt::format("board {} is empty: each side must be at least 1", excerpt(text)));
    if (std::int64_t{size.rows} * size.cols > Board::max_area) {
        throw Error(fmt::format("board {} is too large: the limit is {} squares", excerpt(text),
                                Board::max_area));
    }
    return size;
}

Board parse_board(std::string_view text, Surface surface) {
    if (const std::vector<int> sides = sides_of(text); sides.size() == 3) {
        if (surface != Surface::plane)
            throw Error(fmt::format("a box cannot be a {}", name(surface)));
        return Board::box(sides[0], sides[1], sides[2]);
    }
    const BoardSize size = parse_board_size(text);
    return {size.rows, size.cols, surface};
}

Square parse_square(std::string_view text, const Board& board) {
    const std::optional<Square> square = named_square(trimmed(text), board);
    if (square && board.contains(*square)) return *square;
    if (board.graph()) throw Error(fmt::format("the graph has no vertex {}", excerpt(text)));
    const int rows = board.rows();
    const int last_col = board.cols() - 1;
    if (board.is_box()) {
        throw Error(fmt::format("{} is no square of {}: write LAYER,ROW,COL, from 0,0,0 to {}",
                                excerpt(text), board_name(board),
                                square_name({rows - 1, last_col}, board)));
    }
    if (!square) {
        throw Error(fmt::format(
            "{} is not a square: write a chess name such as b3, or ROW,COL from 0,0 at top left",
            excerpt(text)));
    }
    throw Error(fmt::format(
        "square {} is off the {}x{} board, which runs from a1 to {}, or from 0,0 to {},{}",
        excerpt(text), rows, board.cols(), chess_name({0, last_col}, rows), rows - 1, last_col));
}

std::vector<Square> parse_squares(std::string_view text, const Board& board) {
    std::vector<Square> squares;
    for (const std::string& item :
         items_of(text, [&](auto word) { return named_square(word, board).has_value(); }))
        squares.push_back(parse_square(item, board));
    return squares;
}

std::vector<Move> parse_moves(std::string_view text, const Board& board) {
    std::vector<Move> moves;
    for (const std::string& item :
         items_of(text, [&](auto word) { return dash_of_move(word, board).has_value(); })) {
        const std::size_t dash = dash_of_move(item, board).value_or(item.find('-'));
        if (dash == std::string::npos)
            throw Error(fmt::format(
                "{} is not a move: write two squares with a dash between, such as a1-b3",
                excerpt(item)));
        moves.push_back({parse_square(item.substr(0, dash), board),
                         parse_square(item.substr(dash + 1), board)});
    }
    return moves;
}

Piece parse_piece(std::string_view text) {
    if (const std::vector<int> legs = numbers_parted_by(text, {","}); legs.size() == 2) {
        const Piece piece = normalised({legs[0], legs[1]});
        if (piece.a < 0 || piece.b > Board::max_area) {
            throw Error(fmt::format("piece {} is out of range: A and B run from 0 to {}",
                                    excerpt(text), Board::max_area));
        }
        if (piece.b == 0) throw Error(fmt::format("piece {} does not move", excerpt(text)));
        return piece;
    }
    std::string names;
    for (const NamedPiece& named : named_pieces) {
        if (std::ranges::equal(trimmed(text), named.name, {}, to_lower)) return named.piece;
        names += fmt::format("{}{}", names.empty() ? "" : ", ", named.name);
    }
    throw Error(fmt::format("{} is not a piece: write a leap as A,B, such as 1,2, or one of {}",
                            excerpt(text), names));
}

Compound parse_compound(std::string_view text) try {
    Compound piece;
    if (text.empty() || text.starts_with('+') || text.ends_with('+'))
        return {.leaps = {parse_piece(text)}};
    for (const std::string_view part : chunks(text, "+")) {
        const auto named = std::ranges::find_if(named_compounds(), [&](const auto& entry) {
            return std::ranges::equal(trimmed(part), entry.first, {}, to_lower);
        });
        const Compound more = named != named_compounds().end()
                                  ? named->second
                                  : Compound{.leaps = {parse_piece(part)}};
        piece.leaps.insert(piece.leaps.end(), more.leaps.begin(), more.leaps.end());
        piece.rides.insert(piece.rides.end(), more.rides.begin(), more.rides.end());
    }
    return Mover(std::move(piece)).moves();
} catch (const Error& error) {
    std::string names;
    for (const auto& [name, piece] : named_compounds()) names.append(name).append(", ");
    throw Error(
        fmt::format("{}; there are also {}and sums such as knight+wazir", error.what(), names));
}

}  // namespace ktour
