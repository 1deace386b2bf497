// Symbols conflict in the wild: '.' is a square to some and a hole to others. A file is read only
// when its own symbols settle which is which; otherwise the user is asked for --hole.
#include "ktour/boards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <vector>

#include "read/board_cells.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

bool is_among(std::string_view symbol, std::initializer_list<std::string_view> set) {
    return std::ranges::find(set, symbol) != set.end();
}

bool looks_like_hole(std::string_view symbol) {
    return is_among(symbol, {"#", "*", "@", "-1", "█", "▓", "■", "⬛"});
}

bool looks_like_square(std::string_view symbol) {
    return is_among(symbol, {".", "_", "0", "o", "O", "?", "·", "□", "⬜"});
}

std::string describe(std::string_view symbol) {
    return symbol.empty() ? "an empty cell" : excerpt(symbol);
}

bool is_one_character(std::string_view text) { return take_character(text) && text.empty(); }

std::string hole_symbol(std::string_view given) {
    std::string symbol(trimmed(plain_text(given)));
    if (!symbol.empty() && symbol != "-1" && !is_one_character(symbol)) {
        throw Error(fmt::format("--hole takes one character, not '{}'", printable(given)));
    }
    return symbol;
}

class Interpreter {
public:
    Interpreter(CellGrid grid, std::optional<std::string_view> hole, const LineReader& source)
        : grid_(std::move(grid)), hole_(hole), source_(source) {}

    Board run() {
        normalise_cells();
        find_start();
        trim_empty_cells();
        collect_symbols();
        if (!hole_) hole_ = infer_hole();
        check_square_symbols();
        Board board = empty_board();
        if (board.squares() == 0) source_.fail("the board has no squares: every cell is a hole");
        if (board.squares() == 1 && hole_ == "-1")
            source_.fail(
                "a lone 0 among -1s could be the start or the only square: draw squares as '.' and "
                "the start as 1");
        add_clues(board);
        return board;
    }

private:
    struct Symbol {
        std::string_view text;
        std::int64_t line;  ///< where it first appears
    };

    void normalise_cells() {
        int ones = 0;
        bool only_zeros_and_ones = true;
        for (CellRow& row : grid_.rows) {
            for (std::string_view& cell : row.cells) {
                const std::optional<int> number = whole_number(cell);
                if (number && *number <= 1) cell = *number == 0 ? "0" : "1";
                if (!number && cell.size() == 2 && cell[0] == cell[1]) cell.remove_suffix(1);
                ones += cell == "1";
                only_zeros_and_ones = only_zeros_and_ones && is_among(cell, {"0", "1", "", " "});
            }
        }
        one_is_symbol_ = hole_ == "1" || (ones > 1 && only_zeros_and_ones);
    }

    void find_start() {
        int starts = 0;
        std::size_t cells = 0;
        for (const CellRow& row : grid_.rows) {
            cells += row.cells.size();
            for (const std::string_view cell : row.cells) {
                const bool is_start =
                    (cell.size() == 1 && start_letters.find(cell) != std::string_view::npos) ||
                    is_among(cell, {"♘", "♞"});
                if (is_start && cell != hole_ && ++starts == 1) start_ = cell;
            }
        }
        if (starts != 1 || cells == 1) start_.reset();
    }

    [[nodiscard]] std::optional<int> clue(std::string_view cell) const {
        if (cell == start_) return 1;
        if (cell == "0" || (cell == "1" && one_is_symbol_) || cell == hole_) return std::nullopt;
        return whole_number(cell);
    }

    // Where squares have a symbol of their own, empty cells around them are a sheet's margin.
    void trim_empty_cells() {
        std::vector<CellRow>& rows = grid_.rows;
        const auto is_square = [this](std::string_view cell) {
            return looks_like_square(cell) && cell != hole_;
        };
        const auto has_square = [&](const CellRow& row) {
            return std::ranges::any_of(row.cells, is_square);
        };
        if (hole_ != "" && std::ranges::none_of(rows, has_square)) {
            const auto is_empty = [](std::string_view cell) { return cell.empty(); };
            if (rows[0].after_title && std::ranges::all_of(rows[0].cells, is_empty)) {
                source_.fail(rows[0].line,
                             "this empty row under the title may or may not be a row of squares: "
                             "remove the title, or draw the squares as '.'");
            }
            check_rows_are_even();
            return;
        }
        for (CellRow& row : rows) {
            while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
        }
        const auto is_filled = [](const CellRow& row) { return !row.cells.empty(); };
        if (hole_ != "") std::erase_if(rows, [&](const CellRow& row) { return !is_filled(row); });
        while (!rows.empty() && !is_filled(rows.back())) rows.pop_back();
        rows.erase(rows.begin(), std::ranges::find_if(rows, is_filled));
        if (rows.empty()) source_.fail("the board has no squares: every cell is a hole");
    }

    // Some programs leave out a row's last empty cells, which here would be squares, not holes.
    void check_rows_are_even() const {
        const auto has_empty = [](const CellRow& row) {
            return std::ranges::count(row.cells, "") > 0;
        };
        if (std::ranges::none_of(grid_.rows, has_empty)) return;
        const CellRow& first = grid_.rows.front();
        for (const CellRow& row : grid_.rows) {
            if (row.cells.size() == first.cells.size()) continue;
            source_.fail(row.line,
                         fmt::format("the row has {} cells, but line {} has {}: where empty cells "
                                     "are squares, rows must be of one length",
                                     row.cells.size(), first.line, first.cells.size()));
        }
    }

    void collect_symbols() {
        constexpr std::size_t most_symbols = 8;
        for (const CellRow& row : grid_.rows) {
            bool after_clue = false;
            for (const std::string_view cell : row.cells) {
                const bool is_clue = clue(cell).has_value();
                if (grid_.packed && is_clue && after_clue && cell != start_) {
                    source_.fail(row.line,
                                 "digits that touch could be one clue or several: "
                                 "put spaces between the cells");
                }
                after_clue = is_clue && cell != start_;
                if (is_clue || cell == outside_cell) continue;
                if (!cell.empty() && cell != "-1" && !is_one_character(cell)) {
                    source_.fail(row.line,
                                 fmt::format("{} is no square, hole or clue", excerpt(cell)));
                }
                const bool known = std::ranges::count(symbols_, cell, &Symbol::text) > 0;
                if (!known && symbols_.size() < most_symbols) symbols_.push_back({cell, row.line});
            }
        }
    }

    [[nodiscard]] std::optional<std::string_view> infer_hole() const {
        for (const Symbol& symbol : symbols_) {
            if (symbol.text == "#") return symbol.text;
        }
        for (const Symbol& symbol : symbols_) {
            if (looks_like_hole(symbol.text)) return symbol.text;
        }
        if (symbols_.size() < 2) return std::nullopt;
        const Symbol& first = symbols_[0];
        const Symbol& second = symbols_[1];
        // A dash is no number, so among zeros it is the place that can take none.
        if (is_among("-", {first.text, second.text}) && is_among("0", {first.text, second.text})) {
            return "-";
        }
        const auto option = [](std::string_view text) {
            return excerpt(text.empty() ? " " : text);
        };
        source_.fail(second.line,
                     fmt::format("either {} or {} could be the hole: give --hole {} or --hole {}",
                                 describe(first.text), describe(second.text), option(first.text),
                                 option(second.text)));
    }

    void check_square_symbols() const {
        std::vector<Symbol> others = symbols_;
        std::erase_if(others, [this](const Symbol& symbol) { return symbol.text == hole_; });
        if (others.size() < 2) return;
        source_.fail(
            others[1].line,
            fmt::format("with {} as the hole, {} and {} cannot both be squares: use one "
                        "symbol for squares, and one for holes that --hole names",
                        describe(*hole_), describe(others[0].text), describe(others[1].text)));
    }

    [[nodiscard]] Board empty_board() const {
        const std::size_t rows = grid_.rows.size();
        std::size_t cols = 1;
        for (const CellRow& row : grid_.rows) {
            cols = std::max(cols, row.cells.size());
            if (rows * cols > Board::max_area) {
                source_.fail(row.line,
                             fmt::format("a {}x{} board is too large: the limit is {} squares",
                                         rows, cols, Board::max_area));
            }
        }
        Board board(static_cast<int>(rows), static_cast<int>(cols));
        for (int row = 0; row < board.rows(); ++row) {
            const std::vector<std::string_view>& cells = grid_.rows[row].cells;
            for (int col = 0; col < board.cols(); ++col) {
                if (col >= std::ssize(cells) || cells[col] == outside_cell || cells[col] == hole_) {
                    board.add_hole({row, col});
                }
            }
        }
        return board;
    }

    void add_clues(Board& board) const {
        std::map<int, std::int64_t> lines;
        for (int row = 0; row < board.rows(); ++row) {
            const CellRow& drawn = grid_.rows[row];
            for (int col = 0; col < std::ssize(drawn.cells); ++col) {
                const std::optional<int> step = clue(drawn.cells[col]);
                if (!step) continue;
                if (*step > board.squares()) {
                    source_.fail(drawn.line,
                                 fmt::format("clue {} is past the last step, which is {}",
                                             excerpt(drawn.cells[col]), board.squares()));
                }
                if (const auto [earlier, is_new] = lines.emplace(*step, drawn.line); !is_new) {
                    source_.fail(drawn.line,
                                 fmt::format("clue {} is repeated: it is also on line {}", *step,
                                             earlier->second));
                }
                board.add_clue({row, col}, *step);
            }
        }
    }

    CellGrid grid_;
    std::optional<std::string_view> hole_;
    std::optional<std::string_view> start_;
    const LineReader& source_;
    bool one_is_symbol_ = false;  ///< as in a matrix of zeros and ones
    std::vector<Symbol> symbols_;
};

// "#5" or "5#" between spaces or separators, which would otherwise pass for two packed cells.
void check_clues_on_holes(const BoardText& text, std::string_view hole, const LineReader& source) {
    if (hole.empty() || is_digit(hole.front())) return;
    for (const BoardLine& line : text.lines) {
        const std::vector<std::string_view> pieces = chunks(line.text, " \t,;|");
        if (pieces.size() < 2 && line.text.find_first_of(",;") == std::string::npos) continue;
        for (std::string_view piece : pieces) {
            if (piece.starts_with(hole)) {
                piece.remove_prefix(hole.size());
            } else if (piece.ends_with(hole)) {
                piece.remove_suffix(hole.size());
            } else {
                continue;
            }
            if (digits_value(piece) && piece.front() != '0') {
                source.fail(line.number, fmt::format("clue {} is on a hole", *digits_value(piece)));
            }
        }
    }
}

}  // namespace

Board read_board(std::istream& in, std::string_view name, const std::optional<std::string>& hole) {
    const std::string symbol = hole ? hole_symbol(*hole) : "#";
    LineReader source(in, name);
    const auto given = hole ? std::optional<std::string_view>(symbol) : std::nullopt;
    BoardText text = read_board_text(source, given);
    check_clues_on_holes(text, symbol, source);
    return Interpreter(board_cells(text, source), given, source).run();
}

}  // namespace ktour
