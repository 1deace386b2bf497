// Boards, squares and pieces as people write them. Each reader takes its whole input or throws
// Error with the cause.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/report.hpp"

namespace ktour {

struct BoardSize {
    int rows;
    int cols;
    friend bool operator==(const BoardSize&, const BoardSize&) = default;
};

/// "6x7", "6X7", "6×7", "6*7", or "8" for a square board. The area is at most Board::max_area.
[[nodiscard]] BoardSize parse_board_size(std::string_view text);

/// "b3" in either case, or "ROW,COL" or "(ROW, COL)" from 0 at the top left; in a box
/// "LAYER,ROW,COL"; in a graph a vertex's name. The square may be a hole.
[[nodiscard]] Square parse_square(std::string_view text, const Board& board);

/// Squares parted by commas or spaces; by spaces alone where a square is "ROW,COL".
[[nodiscard]] std::vector<Square> parse_squares(std::string_view text, const Board& board);

/// A name in any case, or "A,B". The shorter leg comes first in the result.
[[nodiscard]] Piece parse_piece(std::string_view text);

/// The same, and also "king", "rook", "bishop", "queen", "nightrider", and sums such as
/// "knight+wazir" or "0,5+3,4".
[[nodiscard]] Compound parse_compound(std::string_view text);

/// As `parse_board_size`, and also "AxBxC" for a box of A layers, which must be on the plane.
[[nodiscard]] Board parse_board(std::string_view text, Surface surface = Surface::plane);

/// Moves such as "a1-b3", parted as squares are.
[[nodiscard]] std::vector<Move> parse_moves(std::string_view text, const Board& board);

/// Bare rows come first, and then the formats that name themselves. `graph6` includes sparse6.
enum class GraphFormat { edges, adjacency, matrix, dimacs, tsplib, graph6 };

/// These are needed only where a file can be read in two ways.
struct GraphOptions {
    std::optional<GraphFormat> format{};
    /// Whether the first row is a header or a line of sizes, and so no part of the graph.
    std::optional<bool> header{};
};

struct GraphFile {
    Board board;
    /// Such as "an edge list", "DIMACS", "TSPLIB HCP" or "graph6".
    std::string_view format;
    /// What was left out.
    std::size_t repeated_edges = 0;
    std::size_t loops = 0;
    /// The lines that were taken for titles, headers or sizes, each as "line 1, 'src dst'".
    std::vector<std::string> passed_over{};
    /// The edges that the file says every tour must use.
    std::vector<Move> fixed_edges{};
    /// Where the graph begins, and how many its file has.
    std::int64_t line = 1;
    std::size_t graphs_in_file = 1;
};

/// Checks the whole file, and then calls `each` for its undirected graphs until that returns false.
/// `name` is the file's, for messages.
void read_graphs(std::istream& in, std::string_view name, const GraphOptions& options,
                 const std::function<bool(GraphFile)>& each);

/// The same for a file that is one graph and no more: it refuses several, and fixed edges.
[[nodiscard]] GraphFile read_graph(std::istream& in, std::string_view name,
                                   const GraphOptions& options = {});

/// What else a board's symbols mean.
struct BoardLegend {
    /// One character each, for the first and the last step.
    std::optional<std::string> start{};
    std::optional<std::string> end{};
    /// With the piece, a few small numbers that allow it no tour are refused as a likely legend.
    std::optional<Mover> piece{};
    /// The board's own.
    Surface surface = Surface::plane;
    /// Told of a board whose file does not show where it ends: a sheet of empty cells.
    std::function<void(const std::string&)> on_doubt{};
};

/// A drawn board. `name` is the file's, for messages. `hole` is the symbol for a hole, for files
/// that leave it in doubt: one character, or a space for an empty cell.
[[nodiscard]] Board read_board(std::istream& in, std::string_view name,
                               const std::optional<std::string>& hole = {},
                               const BoardLegend& legend = {});

/// Aligned rows of '.', '#' and clues, which read_board reads back as the same board.
[[nodiscard]] std::vector<std::string> board_lines(const Board& board);

/// A picture, as a whole SVG document. `counts` are decimal numbers of any size, one for each place
/// of the rectangle, row by row; those on holes are ignored.
[[nodiscard]] std::string heat_map_svg(const Board& board, std::span<const std::string> counts,
                                       std::string_view title);

/// A picture in which the width of each move's line shows its share of the largest count.
[[nodiscard]] std::string move_map_svg(const Board& board, std::span<const MoveCount> counts,
                                       std::string_view title);

/// "knight", or "(2,5)-leaper" for a piece with no name.
[[nodiscard]] std::string piece_name(Piece piece);

/// Such as "king" or "knight+wazir".
[[nodiscard]] std::string compound_name(const Compound& piece);

/// A square as `parse_square` reads it: "b3", a box's "1,0,2", or a vertex's name.
[[nodiscard]] std::string square_name(Square square, const Board& board);
/// For messages: `both_names` on a rectangle, and otherwise the one name.
[[nodiscard]] std::string full_name(Square square, const Board& board);
/// "a1-b3".
[[nodiscard]] std::string move_name(Move move, const Board& board);
/// Such as "6x7", "a 3x4x5 box", "a 6x6 torus" or "a graph of 20 vertices".
[[nodiscard]] std::string board_name(const Board& board);

/// "b3": file a is on the left and rank 1 at the bottom of a board of `rows` rows.
[[nodiscard]] std::string chess_name(Square square, int rows);

/// "b3 (5,1)": both ways of naming a square, since people disagree about what "1,1" means.
[[nodiscard]] std::string both_names(Square square, int rows);

}  // namespace ktour
