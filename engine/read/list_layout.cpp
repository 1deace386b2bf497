// A tour as a list of squares, on one line or on many. Nothing need part two lists: the next one
// shows by going over the same squares again.
#include "read/layout.hpp"
#include "read/tour_layouts.hpp"

namespace ktour {
namespace {

/// Distinct for the squares of any board of up to a thousand a side, or of one row or column.
constexpr std::size_t key_of(Square square) {
    return static_cast<std::size_t>(square.row) * 1009 + static_cast<std::size_t>(square.col);
}

struct ListLine {
    std::vector<Square> squares;
    /// The row after its last.
    std::size_t end = 0;
    Gap gap = Gap::none;
    /// One move in words, such as "Move to (1, 4)".
    bool is_phrase = false;
};

class ListReader {
public:
    ListReader(TourSource& source, Notation notation, Extra extra)
        : rows_(source.rows),
          board_(source.board),
          seen_(source.seen),
          notation_(notation),
          extra_(extra),
          is_box_(board_ && board_->is_box()),
          is_graph_(board_ && board_->graph()) {}

    std::optional<Attempt> read() {
        const TourRow& first = rows_[0];
        const bool under_sides = extra_ == Extra::size_first && notation_ == Notation::tuples;
        if (extra_ == Extra::size_first &&
            (under_sides ? first.bracket != 0 || first.values() != 2
                         : !board_ || first.cells[0].number != board_->squares()))
            return {};
        seen_.clear();
        ListLine line;
        for (std::size_t at = under_sides ? 1 : 0; read_line(at, line) && !is_ended_by(line);
             at = line.end)
            add(line);
        if (squares_.empty() ||
            (extra_ == Extra::step_numbers && (lines_ < 3 || std::ssize(squares_) != lines_)))
            return {};
        if (extra_ == Extra::size_first && is_graph_ && first.cells.size() > 1 &&
            std::ssize(squares_) == area() && first.cells[0].kind == Token::Kind::square &&
            first.cells[0].square == squares_.back())
            throw Objection{first.line,
                            "the first number could be the tour's length or its start: give a "
                            "length a line of its own"};
        Attempt attempt{.rows = last_.end};
        if (!join_links() && lines_of_two_ == lines_ && lines_ > 1 &&
            std::ssize(squares_) + repeats_in(line) > distinct_)
            attempt.objection = moves_out_of_order;
        attempt.standing = is_plain() ? Attempt::Standing::plain : Attempt::Standing::doubtful;
        attempt.list = placed();
        if (!attempt.list ||
            (under_sides && std::minmax(first.cells[0].number, first.cells[1].number) !=
                                std::minmax(attempt.list->rows, attempt.list->cols)))
            return {};
        return attempt;
    }

private:
    /// False if the row is not in this notation.
    bool add_row(std::size_t place, std::vector<Square>& squares) {
        const TourRow& row = rows_[place];
        std::span<const Token> cells = row.cells;
        while (!cells.empty() &&
               (cells.back().kind == Token::Kind::empty || cells.back().kind == Token::Kind::mark))
            cells = cells.first(cells.size() - 1);
        if (cells.empty() || row.record) return false;
        if (extra_ == Extra::step_numbers &&
            (cells.size() < 2 || rows_[0].cells[0].number > 1 || cells[0].number < 0 ||
             std::cmp_not_equal(cells[0].number - rows_[0].cells[0].number, place)))
            return false;
        if (extra_ == Extra::step_numbers || (extra_ == Extra::size_first && place == 0))
            cells = cells.subspan(1);
        const auto is_number = [](const Token& cell) { return cell.kind == Token::Kind::number; };
        if (notation_ == Notation::names) {
            // Among chess names a number is that of a move, but several together are a grid's.
            const auto numbers = std::ranges::count_if(cells, is_number);
            if (numbers > (is_graph_ ? 0 : std::ssize(cells) - numbers + 1) ||
                (numbers == std::ssize(cells) && !cells.empty()))
                return false;
            for (const Token& cell : cells) {
                if (!is_number(cell)) squares.push_back(cell.square);
            }
            return std::ranges::all_of(cells, &Token::is_value);
        }
        if (notation_ == Notation::numbers) {
            // Dashes may join them.
            for (std::size_t i = 0; i < cells.size(); ++i) {
                if (is_number(cells[i])) squares.push_back({0, cells[i].number});
                if (!is_number(cells[i]) && (i % 2 == 0 || cells[i].kind != Token::Kind::mark))
                    return false;
            }
            return true;
        }
        if (!std::ranges::all_of(cells, is_number) || cells.size() != (is_box_ ? 3U : 2U))
            return false;
        if (is_box_ && (cells[0].number >= board_->layers() ||
                        cells[1].number >= board_->rows() / board_->layers()))
            return false;
        const int above = is_box_ ? cells[0].number * (board_->rows() / board_->layers()) : 0;
        squares.push_back({above + cells[cells.size() - 2].number, cells.back().number});
        return true;
    }

    bool read_line(std::size_t at, ListLine& line) {
        line.squares.clear();
        line.gap = rows_[at].gap();
        for (line.end = at; line.end == at || (rows_[line.end].line == rows_[at].line &&
                                               rows_[line.end].before.empty());
             ++line.end) {
            if (!add_row(line.end, line.squares)) {
                line.squares.clear();
                return false;
            }
        }
        line.is_phrase = rows_[at].worded && line.squares.size() <= 2;
        return true;
    }

    [[nodiscard]] std::ptrdiff_t repeats_in(const ListLine& line) const {
        return std::ranges::count_if(line.squares,
                                     [&](Square square) { return seen_.contains(key_of(square)); });
    }

    /// Without a board, the rectangle is from the corner to the furthest squares so far.
    [[nodiscard]] std::int64_t area() const {
        if (board_) return board_->squares();
        const int zero = has_zero_ ? 1 : 0;
        return (std::int64_t{largest_.row} + (notation_ == Notation::names ? 0 : zero)) *
               (std::int64_t{largest_.col} + (notation_ == Notation::names ? 1 : zero));
    }

    [[nodiscard]] bool is_ended_by(const ListLine& line) {
        if (squares_.empty()) return false;
        if (line.gap == Gap::text) return true;
        const std::vector<Square>& next = line.squares;
        const bool is_full = distinct_ >= area() && (board_ || distinct_ > 3);
        const bool is_closed = squares_.size() > 2 && squares_.back() == squares_.front();
        const bool closes =
            is_full && !is_closed && next.back() == squares_.front() && squares_.size() > 2;
        const bool links = next.size() == 2 && last_.squares.size() == 2 &&
                           next[0] == squares_.back() &&
                           (next[1] != squares_[0] || squares_.size() > 2);
        if (links && !is_closed && (closes || !is_full || !seen_.contains(key_of(next[1]))))
            return false;
        const std::ptrdiff_t repeats = repeats_in(line);
        if (last_.is_phrase && next.size() > 2) return true;
        if (line.is_phrase && !last_.is_phrase)
            return last_.squares.size() > 2 || repeats > 0 || is_full;
        // "Time: 3 s" names a vertex too, but is worded otherwise than the moves.
        if (line.is_phrase && is_full && repeats > 0)
            return rows_[last_.end].first_word != rows_[last_.end - 1].first_word;
        const bool retraces = 2 * repeats > std::min(std::ssize(next), std::ssize(squares_));
        if (line.gap != Gap::none)
            return since_gap_ == 1 && next.size() == 1 && (closes || is_echo(line))
                       ? false
                       : retraces || (is_full && since_gap_ > 1);
        if (next.size() > 1 || !is_full || repeats == 0) return retraces && repeats > 1;
        // One square again is a fault, or closes the tour. It may also be the tour's length.
        if (last_.squares.size() > 1)
            return !closes && rows_[line.end - 1].cells[0].number == area();
        ListLine after;
        return read_line(line.end, after) && after.gap == Gap::none && repeats_in(after) > 0 &&
               !(closes && after.squares[0] == next[0]);
    }

    /// As under "Start: a1".
    [[nodiscard]] bool is_echo(const ListLine& line) const {
        return last_.is_phrase && squares_.size() == 1 && line.squares[0] == squares_[0];
    }

    void add(ListLine& line) {
        if (!line.squares.empty() && is_echo(line)) {
            squares_.clear();
            lines_ = phrases_ = 0;
        }
        if (squares_.size() + line.squares.size() > 2 * std::size_t{Board::max_area})
            throw Objection{
                rows_[0].line,
                fmt::format("the list is too long: the limit is {} squares", Board::max_area)};
        for (const Square square : line.squares) {
            squares_.push_back(square);
            distinct_ += seen_.insert(key_of(square)) ? 1 : 0;
            largest_ = {std::max(largest_.row, square.row), std::max(largest_.col, square.col)};
            has_zero_ =
                has_zero_ || (square.row == 0 && notation_ == Notation::tuples) || square.col == 0;
        }
        since_gap_ = (line.gap == Gap::none ? since_gap_ : 0) + line.squares.size();
        ++lines_;
        lines_of_two_ += line.squares.size() == 2 ? 1 : 0;
        phrases_ += line.is_phrase ? 1 : 0;
        last_ = line;
    }

    /// "a1-b3 b3-c5" names each inner square twice.
    bool join_links() {
        if (squares_.size() < 4 || squares_.size() % 2 != 0) return false;
        for (std::size_t i = 1; i + 1 < squares_.size(); i += 2) {
            if (squares_[i] != squares_[i + 1]) return false;
        }
        for (std::size_t i = 1; i <= squares_.size() / 2; ++i) squares_[i] = squares_[2 * i - 1];
        squares_.resize(squares_.size() / 2 + 1);
        return true;
    }

    /// Whether this is an attempt at a whole tour. Bare numbers could be anything, so they must
    /// cover half of the board.
    [[nodiscard]] bool is_plain() {
        if (rows_[0].worded && rows_[0].values() <= 2 && phrases_ > 0 &&
            (2 * phrases_ <= lines_ || lines_ < 4))
            return false;
        const bool shows_itself =
            !is_graph_ && (notation_ == Notation::names ||
                           (notation_ == Notation::tuples && rows_[last_.end - 1].bracket != 0 &&
                            std::max(largest_.row, largest_.col) <= std::ssize(squares_) + 8));
        return shows_itself ? squares_.size() > 2
                            : 2 * distinct_ > area() && (board_ || distinct_ > 3);
    }

    /// Pairs count from 1 when none holds a 0, unless the board has no square that would.
    [[nodiscard]] int origin() const {
        if (has_zero_ || is_box_ || notation_ == Notation::names) return 0;
        const auto may_count_from_zero = [&](Square square) {
            if (notation_ == Notation::numbers)
                square = {square.col / board_->cols(), square.col % board_->cols()};
            return board_->contains(square) && !board_->is_hole(square);
        };
        return board_ && distinct_ >= area() && std::ranges::all_of(squares_, may_count_from_zero)
                   ? 0
                   : 1;
    }

    [[nodiscard]] std::optional<SquareList> placed() {
        const int first = origin();
        const bool is_chess = notation_ == Notation::names && !is_graph_;
        std::int64_t rows = std::int64_t{largest_.row} + (is_chess ? 0 : 1 - first);
        std::int64_t cols = std::int64_t{largest_.col} + 1 - first;
        const bool on_board = board_ && (notation_ == Notation::numbers
                                             ? cols <= std::int64_t{board_->rows()} * board_->cols()
                                             : rows <= board_->rows() && cols <= board_->cols());
        if (on_board) std::tie(rows, cols) = std::pair(board_->rows(), board_->cols());
        if (!on_board && (notation_ == Notation::numbers || is_box_)) return {};
        if (rows > Board::max_area || rows * cols > Board::max_area) {
            if (!is_chess || rows_[0].worded) return {};
            throw Objection{rows_[0].line,
                            fmt::format("the moves span {}x{}, but the limit is {} squares", rows,
                                        cols, Board::max_area)};
        }
        SquareList list{static_cast<int>(rows), static_cast<int>(cols), std::move(squares_)};
        for (Square& square : list.squares) {
            square =
                notation_ == Notation::numbers
                    ? Square{(square.col - first) / list.cols, (square.col - first) % list.cols}
                    : Square{is_chess ? list.rows - square.row : square.row - first,
                             square.col - first};
        }
        if (on_board) list.holes = holes_of(*board_);
        if (notation_ == Notation::tuples) list.pairs_from = first;
        list.line = rows_[0].line;
        return list;
    }

    TourRows& rows_;
    const std::optional<Board>& board_;
    SeenSet& seen_;
    Notation notation_;
    Extra extra_;
    bool is_box_;
    bool is_graph_;
    /// As they are written.
    std::vector<Square> squares_;
    std::int64_t distinct_ = 0;
    Square largest_;
    bool has_zero_ = false;
    ListLine last_;
    std::size_t since_gap_ = 0;
    int lines_ = 0;
    int lines_of_two_ = 0;
    int phrases_ = 0;
};

}  // namespace

std::optional<Attempt> as_list(TourSource& source, Notation notation, Extra extra) {
    const std::optional<Board>& board = source.board;
    if (extra == Extra::step_numbers && source.rows[0].cells[0].number < 0) return {};
    const bool has_names = source.rows[0].count(Token::Kind::square) > 0;
    const bool suits =
        notation == Notation::names
            ? (board && board->graph()) || (has_names && (!board || !board->is_box()))
        : notation == Notation::tuples
            ? !(board && board->graph()) && source.rows[0].values() <= 4
            : board && is_rectangle(*board) && board->rows() > 1 && board->cols() > 1;
    return suits ? ListReader(source, notation, extra).read() : std::nullopt;
}

}  // namespace ktour
