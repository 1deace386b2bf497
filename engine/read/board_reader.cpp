// What a board's symbols mean. They conflict in the wild: '.' is a square to some and a hole to
// others, and 2 is a clue or the start. A file is read only when its own symbols settle that.
#include <map>

#include "problem/proofs.hpp"
#include "read/board_layouts.hpp"
#include "read/layout.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

constexpr std::size_t most_board_bytes = std::size_t{16} << 20;
constexpr std::string_view legend_advice =
    "; if the numbers are a legend, say so with --hole, --start-symbol and --end-symbol";

std::string described(std::string_view symbol) {
    return symbol.empty() ? "an empty cell" : excerpt(symbol);
}

std::optional<std::string> symbol_for(std::string_view flag,
                                      const std::optional<std::string>& given) {
    if (!given) return {};
    std::string symbol(trimmed(plain_text(*given)));
    std::string_view rest = symbol;
    if (symbol == "-1" || (take_character(rest) && rest.empty()) ||
        (symbol.empty() && flag == "--hole"))
        return symbol;
    throw Error(fmt::format("{} takes one character, not {}", flag, excerpt(*given)));
}

/// Lines of one length, whose only symbol the user has named as the hole, have blanks for squares.
void draw_blank_squares(std::vector<Line>& lines, std::string_view hole) {
    while (lines.back().text.empty()) lines.pop_back();
    const auto is_drawn_so = [&](const Line& line) {
        return line.text.size() == lines[0].text.size() && only(line.text, " " + std::string(hole));
    };
    if (hole == "." || !std::ranges::all_of(lines, is_drawn_so)) return;
    for (Line& line : lines) std::ranges::replace(line.text, ' ', '.');
}

/// Its methods throw Objection.
class Interpreter {
public:
    Interpreter(CellGrid grid, const NamedSymbols& named)
        : rows_(std::move(grid.rows)),
          packed_(grid.packed),
          hole_(named.hole),
          start_(named.start),
          end_(named.end) {
        for (CellRow& row : rows_) {
            for (std::string_view& cell : row.cells) {
                constexpr std::string_view digits = "0123456789";
                const std::optional<int> number = whole_number(cell);
                if (number && *number <= 9) cell = digits.substr(*number, 1);
                ++uses_.try_emplace(cell, Use{row.line}).first->second.times;
            }
        }
    }

    Board read() {
        find_ends();
        trim_empty_cells();
        find_hole();
        Board board = with_holes();
        if (board.squares() == 0)
            object(rows_[0], "the board has no squares: every cell is a hole");
        if (board.squares() == 1 && hole_ == "-1")
            object(rows_[0],
                   "a lone 0 among -1s could be the start or the only square: draw "
                   "squares as '.' and the start as 1");
        add_clues(board);
        return board;
    }

    [[nodiscard]] bool has_empty_squares() const { return times("") > 0 && hole_ != ""; }

    /// Whether its numbers are so few and small that they may stand for a start, an end or a hole.
    [[nodiscard]] bool may_be_legend() const {
        const bool on_zeros = times("0") > 0 && hole_ != "0";
        std::vector<int> numbers;
        for (const auto& [cell, use] : uses_) {
            if (const std::optional<int> step = number_in(cell)) numbers.push_back(*step);
        }
        // A 1 is the start as a clue too, unless it is the hole.
        if (numbers.empty() || (numbers == std::vector{1} && (hole_ || !on_zeros))) return false;
        return numbers.size() <= 3 && std::ranges::max(numbers) <= (on_zeros ? 9 : 3);
    }

private:
    struct Use {
        LineNumber first_line;
        int times = 0;
    };

    [[noreturn]] static void object(const CellRow& row, std::string cause) {
        throw Objection{row.line, std::move(cause)};
    }

    [[nodiscard]] int times(std::string_view cell) const {
        return uses_.contains(cell) ? uses_.at(cell).times : 0;
    }

    [[nodiscard]] std::optional<int> number_in(std::string_view cell) const {
        if (cell == "0" || cell == hole_ || cell == start_ || cell == end_ ||
            (cell == "1" && one_is_symbol_))
            return {};
        return whole_number(cell);
    }

    void find_ends() {
        for (const auto& symbol : {start_, end_}) {
            if (symbol && times(*symbol) != 1)
                object(rows_[0],
                       fmt::format("the board has {} {} times, and an end must be there once",
                                   excerpt(*symbol), times(*symbol)));
        }
        std::vector<std::string_view> starts;
        for (const std::string_view symbol : {"S", "K", "N", "♘", "♞"})
            starts.insert(starts.end(), symbol == hole_ || symbol == end_ ? 0 : times(symbol),
                          symbol);
        if (!start_ && starts.size() == 1 && uses_.size() > 1) start_ = starts[0];
        if (!end_ && start_ == "S" && times("E") == 1 && hole_ != "E") end_ = "E";
        // As in a matrix of zeros and ones.
        one_is_symbol_ = times("1") > 1 && std::ranges::all_of(uses_, [&](const auto& use) {
                             return is_one_of(use.first, {"0", "1", "", outside_cell}) ||
                                    use.first == start_ || use.first == end_;
                         });
    }

    /// Where squares have a symbol of their own, empty cells around them are a sheet's margin.
    void trim_empty_cells() {
        const auto is_empty = [](const CellRow& row) {
            return std::ranges::all_of(row.cells, &std::string_view::empty);
        };
        const bool squares_have_symbol = std::ranges::any_of(uses_, [&](const auto& use) {
            return is_one_of(use.first, {".", "_", "0", "o", "O", "?", "·", "□", "⬜"}) &&
                   use.first != hole_;
        });
        if (hole_ != "" && !squares_have_symbol) {
            if (rows_[0].after_title && is_empty(rows_[0]))
                object(rows_[0],
                       "this empty row under the title may or may not be a row of "
                       "squares: remove the title, or draw the squares as '.'");
            // Some programs leave out a row's last empty cells, which would be taken for holes.
            for (const CellRow& row : rows_) {
                if (times("") > 0 && row.cells.size() != rows_[0].cells.size())
                    object(row,
                           fmt::format("the row has {} cells, but line {} has {}: where empty "
                                       "cells are squares, rows must be of one length",
                                       row.cells.size(), rows_[0].line, rows_[0].cells.size()));
            }
            return;
        }
        if (std::ranges::all_of(rows_, is_empty)) return;
        if (hole_ != "") std::erase_if(rows_, is_empty);
        while (is_empty(rows_.back())) rows_.pop_back();
        rows_.erase(rows_.begin(), std::ranges::find_if_not(rows_, is_empty));
        const auto has_margin = [](const CellRow& row) {
            return !row.cells.empty() && row.cells[0].empty();
        };
        while (hole_ != "" && std::ranges::all_of(rows_, has_margin)) {
            for (CellRow& row : rows_) row.cells.erase(row.cells.begin());
        }
        for (CellRow& row : rows_) {
            while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
        }
        if (std::ranges::none_of(rows_,
                                 [](auto& row) { return std::ranges::count(row.cells, "") > 0; }))
            uses_.erase("");
    }

    void find_hole() {
        std::vector<std::string_view> symbols;
        for (const auto& [cell, use] : uses_) {
            if (!is_utf8(cell))
                throw Objection{use.first_line, excerpt(cell) + " is no square, hole or clue"};
            if (!number_in(cell) && cell != outside_cell && cell != start_ && cell != end_)
                symbols.push_back(cell);
        }
        for (const std::string_view hole : {"#", "*", "@", "-1", "█", "▓", "■", "⬛"}) {
            if (!hole_ && std::ranges::count(symbols, hole) > 0) hole_ = hole;
        }
        // A dash is no number, so among zeros it is the place that can take none.
        if (!hole_ && symbols == std::vector<std::string_view>{"-", "0"}) hole_ = "-";
        if (hole_) std::erase(symbols, *hole_);
        if (symbols.size() < 2) return;
        const LineNumber line =
            std::max(uses_.at(symbols[0]).first_line, uses_.at(symbols[1]).first_line);
        const auto option = [&](std::size_t i) {
            return excerpt(symbols[i].empty() ? " " : symbols[i]);
        };
        if (!hole_ && symbols.size() == 2)
            throw Objection{
                line,
                fmt::format("either {} or {} could be the hole: give --hole {} or --hole {}",
                            described(symbols[0]), described(symbols[1]), option(0), option(1))};
        throw Objection{
            line,
            fmt::format("{} and {} cannot both be squares: use one symbol for "
                        "squares, and name others with --hole, --start-symbol and --end-symbol",
                        described(symbols[0]), described(symbols[1]))};
    }

    [[nodiscard]] Board with_holes() const {
        std::size_t cols = 1;
        for (const CellRow& row : rows_) {
            cols = std::max(cols, row.cells.size());
            if (rows_.size() * cols > Board::max_area)
                object(row, fmt::format("a {}x{} board is too large: the limit is {} squares",
                                        rows_.size(), cols, Board::max_area));
        }
        Board board(static_cast<int>(rows_.size()), static_cast<int>(cols));
        for (int row = 0; row < board.rows(); ++row) {
            const std::vector<std::string_view>& cells = rows_[row].cells;
            for (int col = 0; col < board.cols(); ++col) {
                if (col >= std::ssize(cells) || cells[col] == outside_cell || cells[col] == hole_)
                    board.add_hole({row, col});
            }
        }
        return board;
    }

    void add_clues(Board& board) const {
        const std::string_view advice = may_be_legend() ? legend_advice : "";
        std::map<int, LineNumber> lines;
        for (int row = 0; row < board.rows(); ++row) {
            const CellRow& drawn = rows_[row];
            for (int col = 0; col < std::ssize(drawn.cells); ++col) {
                const std::string_view cell = drawn.cells[col];
                const std::optional<int> step = cell == start_ ? 1
                                                : cell == end_ ? board.squares()
                                                               : number_in(cell);
                if (!step) continue;
                if (packed_ && col > 0 && number_in(cell) && number_in(drawn.cells[col - 1]))
                    object(drawn, fmt::format("digits that touch could be one clue or several: put "
                                              "spaces between the cells{}",
                                              advice));
                if (*step > board.squares())
                    object(drawn, fmt::format("clue {} is past the last step, which is {}{}",
                                              excerpt(cell), board.squares(), advice));
                if (const auto [earlier, is_new] = lines.emplace(*step, drawn.line); !is_new)
                    object(drawn, fmt::format("clue {} is repeated: it is also on line {}{}", *step,
                                              earlier->second, advice));
                board.add_clue({row, col}, *step);
            }
        }
    }

    std::vector<CellRow> rows_;
    bool packed_;
    std::optional<std::string_view> hole_;
    std::optional<std::string_view> start_;
    std::optional<std::string_view> end_;
    std::map<std::string_view, Use> uses_;
    bool one_is_symbol_ = false;
};

}  // namespace

Board read_board(std::istream& in, std::string_view name, const std::optional<std::string>& hole,
                 const BoardLegend& legend) {
    const NamedSymbols named{symbol_for("--hole", hole), symbol_for("--start-symbol", legend.start),
                             symbol_for("--end-symbol", legend.end)};
    if ((named.start && (named.start == named.hole || named.start == named.end)) ||
        (named.end && named.end == named.hole))
        throw Error("--hole, --start-symbol and --end-symbol must name different symbols");
    LineReader source(in, name);
    std::vector<Line> lines = read_lines(source, most_board_bytes);
    if (named.hole) draw_blank_squares(lines, *named.hole);
    try {
        const DrawnRows drawn = drawn_rows(lines, named);
        if (drawn.rows.empty())
            source.fail(
                "no board found: draw a square as '.', a hole as '#' and a clue as a number");
        Interpreter interpreter(board_cells(drawn, source), named);
        Board board = interpreter.read();
        board.set_surface(legend.surface);
        if (legend.on_doubt && interpreter.has_empty_squares())
            legend.on_doubt(
                fmt::format("{}: its squares are empty cells, so any spare separator or empty row "
                            "adds squares. "
                            "It is read as {}x{}; draw the squares as '.' to leave no doubt",
                            printable(name), board.rows(), board.cols()));
        if (!legend.piece || named.start || named.end || !interpreter.may_be_legend()) return board;
        if (const auto reason = impossible_at_a_glance({board, *legend.piece}))
            source.fail(
                fmt::format("as clues, its numbers allow no tour: {}{}", *reason, legend_advice));
        return board;
    } catch (const Objection& objection) {
        source.fail(objection.line, objection.cause);
    }
}

}  // namespace ktour
