#include "read/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <set>
#include <utility>

#include "problem/names.hpp"

namespace ktour {
namespace {

constexpr std::string_view hole_hint = " (if that is meant, give the holes with --board)";

/// Names the first few of many things: "3, 5 and 9", or "1, 2, 3, 4, 5, 6 and 20 more".
class Listing {
public:
    void add(std::string item) {
        if (++count_ <= shown) items_.push_back(std::move(item));
    }

    [[nodiscard]] bool empty() const { return count_ == 0; }

    /// The list, followed by the words that agree with it.
    [[nodiscard]] std::string text(std::string_view one = "", std::string_view many = "") const {
        std::string out;
        for (std::size_t i = 0; i < items_.size(); ++i) {
            if (i > 0) out += i + 1 == count_ ? " and " : ", ";
            out += items_[i];
        }
        if (count_ > shown) out += fmt::format(" and {} more", count_ - shown);
        return out.append(count_ == 1 ? one : many);
    }

private:
    static constexpr std::size_t shown = 6;
    std::vector<std::string> items_;
    std::size_t count_ = 0;
};

void add_clause(std::string& sentence, const Listing& listing, std::string_view one = "",
                std::string_view many = "") {
    if (listing.empty()) return;
    if (!sentence.empty()) sentence += ", ";
    sentence += listing.text(one, many);
}

std::string times(std::size_t count) {
    return count == 2 ? "twice" : fmt::format("{} times", count);
}

}  // namespace

Judge::Judge(const VerifyOptions& options) : options_(options), piece_(options.piece.moves()) {
    if (options.board ? is_flat(*options.board) : options.surface == Surface::plane)
        leap_ = single_leap(piece_);
}

const Verdict& Judge::operator()(const StepGrid& numbering) {
    begin(numbering.rows, numbering.cols, numbering.line);
    read_cells(numbering);
    Drawing& drawing = verdict_.drawing;
    // One zero is a first step; several are squares that a search never reached.
    const auto zeros = std::ranges::count(drawing.path, 0, &Visit::step);
    const int first_step = zeros == 1 ? 0 : 1;
    if (zeros > 1) {
        for (const Visit& visit : drawing.path) {
            if (visit.step == 0) drawing.faults.push_back(visit.square);
        }
        std::erase_if(drawing.path, [](const Visit& visit) { return visit.step == 0; });
    }
    if (!sort_path(first_step) || !drawing.faults.empty() || drawing.path.empty()) {
        return conclude(numbering_fault(numbering, first_step));
    }
    Fault fault = size_fault();
    if (fault.empty()) fault = board_fault();
    if (fault.empty()) fault = move_fault();
    if (fault.empty()) fault = closure_fault(options_.must_close);
    if (fault.empty()) fault = required_fault();
    return conclude(fault);
}

const Verdict& Judge::operator()(const SquareList& route) {
    begin(route.rows, route.cols, route.line);
    pairs_from_ = route.pairs_from;
    Drawing& drawing = verdict_.drawing;
    drawing.holes = route.holes;
    int step = 0;
    for (const Square square : route.squares) drawing.path.push_back({square, ++step});

    Fault fault = move_fault();
    if (!fault.empty() && route.piece && normalised(*route.piece) != single_leap(piece_)) {
        fault += fmt::format("; the record is for --piece {},{}", route.piece->a, route.piece->b);
    }
    const bool returns = step > 3 && route.squares.front() == route.squares.back();
    if (returns && fault.empty()) drawing.path.pop_back();
    if (fault.empty()) fault = size_fault();
    if (fault.empty()) fault = board_fault();
    if (fault.empty()) fault = coverage_fault();
    if (fault.empty()) fault = closure_fault(options_.must_close || route.claims_closed);
    if (fault.empty()) fault = required_fault();
    return conclude(fault);
}

void Judge::begin(int rows, int cols, std::int64_t line) {
    Drawing& drawing = verdict_.drawing;
    drawing.rows = rows;
    drawing.cols = cols;
    drawing.holes.clear();
    drawing.path.clear();
    drawing.faults.clear();
    drawing.closed = false;
    drawing.bad_move.reset();
    verdict_.line = line;
    pairs_from_.reset();
    rule_.reset();
    own_board_.reset();
}

const Verdict& Judge::conclude(const Fault& fault) {
    const Drawing& drawing = verdict_.drawing;
    verdict_.is_tour = fault.empty();
    if (!verdict_.is_tour) {
        verdict_.text = "not a tour: " + fault;
        return verdict_;
    }
    const char* const kind = drawing.closed ? "closed" : "open";
    verdict_.text = leap_ ? fmt::format("{} tour of {}x{}", kind, drawing.rows, drawing.cols)
                          : fmt::format("{} tour of {}", kind, board_name(board()));
    if (const std::size_t holes = drawing.holes.size(); holes > 0) {
        verdict_.text += fmt::format(" with {} hole{}", holes, holes == 1 ? "" : "s");
    }
    return verdict_;
}

// Only '#' makes a hole by itself: other marks are how programs print a search that got stuck.
void Judge::read_cells(const StepGrid& numbering) {
    Drawing& drawing = verdict_.drawing;
    auto cell = numbering.cells.begin();
    for (int row = 0; row < numbering.rows; ++row) {
        for (int col = 0; col < numbering.cols; ++col, ++cell) {
            const Square square{row, col};
            if (*cell <= 0 && (*cell == StepGrid::hole || is_given_hole(square))) {
                drawing.holes.push_back(square);
            } else if (*cell >= 0) {
                drawing.path.push_back({square, *cell});
            } else {
                drawing.faults.push_back(square);
            }
        }
    }
}

// Returns whether the steps run from the first without a gap or a repeat.
bool Judge::sort_path(int first_step) {
    std::vector<Visit>& path = verdict_.drawing.path;
    sorted_.assign(path.size(), {{}, -1});
    for (const Visit& visit : path) {
        const auto index = static_cast<std::size_t>(visit.step - first_step);
        if (index >= sorted_.size() || sorted_[index].step >= 0) {
            std::ranges::sort(path, {}, [](const Visit& v) { return std::pair(v.step, v.square); });
            return false;
        }
        sorted_[index] = visit;
    }
    path.swap(sorted_);
    return true;
}

Judge::Fault Judge::numbering_fault(const StepGrid& numbering, int first_step) {
    Drawing& drawing = verdict_.drawing;
    const int squares = static_cast<int>(drawing.path.size() + drawing.faults.size());
    if (squares == 0) return "every square is a hole";
    Listing short_rows;
    Listing blanks;
    for (const Square square : drawing.faults) {
        if (numbering.cells[square.row * numbering.cols + square.col] != StepGrid::absent) {
            blanks.add(name(square));
        } else if (square.col == numbering.cols - 1) {
            short_rows.add(fmt::format("row {}", square.row + 1));
        }
    }
    Listing repeats;
    Listing beyond;
    Listing missing;
    const int last_step = first_step + squares - 1;
    int expected = first_step;
    for (auto visit = drawing.path.begin(); visit != drawing.path.end();) {
        const int step = visit->step;
        const auto end =
            std::ranges::upper_bound(visit, drawing.path.end(), step, {}, &Visit::step);
        const auto count = static_cast<std::size_t>(end - visit);
        if (count > 1) repeats.add(fmt::format("{} appears {}", step, times(count)));
        if (step > last_step) beyond.add(std::to_string(step));
        for (; expected <= std::min(step, last_step); ++expected) {
            if (expected != step) missing.add(std::to_string(expected));
        }
        for (; visit != end; ++visit) {
            if (count > 1 || step > last_step) drawing.faults.push_back(visit->square);
        }
    }
    for (; expected <= last_step; ++expected) missing.add(std::to_string(expected));

    Fault fault;
    add_clause(fault, short_rows, " is short", " are short");
    add_clause(fault, blanks, " has no step", " have no step");
    add_clause(fault, repeats);
    add_clause(fault, beyond, " is past the last step", " are past the last step");
    add_clause(fault, missing, " is missing", " are missing");
    if (!blanks.empty() && !options_.board) fault += " (mark a hole with #, or give --board)";
    return fault;
}

Judge::Fault Judge::coverage_fault() {
    Drawing& drawing = verdict_.drawing;
    constexpr int on_hole = -1;
    steps_.assign(static_cast<std::size_t>(drawing.rows) * drawing.cols, 0);
    for (const Square hole : drawing.holes) steps_[hole.row * drawing.cols + hole.col] = on_hole;
    Listing repeats;
    for (const auto& [square, step] : drawing.path) {
        int& earlier = steps_[square.row * drawing.cols + square.col];
        if (earlier != 0) drawing.faults.push_back(square);
        if (earlier == on_hole) return fmt::format("step {} is on the hole {}", step, name(square));
        if (earlier > 0) {
            repeats.add(
                fmt::format("{} is visited at steps {} and {}", name(square), earlier, step));
        }
        earlier = step;
    }
    Listing missing;
    for (int i = 0; i < std::ssize(steps_); ++i) {
        if (steps_[i] != 0) continue;
        drawing.faults.push_back({i / drawing.cols, i % drawing.cols});
        missing.add(name(drawing.faults.back()));
    }
    Fault fault;
    add_clause(fault, repeats);
    add_clause(fault, missing, " is missing", " are missing");
    if (!missing.empty()) fault += " from " + board_name(board());
    if (!missing.empty() && repeats.empty() && !options_.board) fault += hole_hint;
    return fault;
}

Judge::Fault Judge::size_fault() const {
    const Drawing& drawing = verdict_.drawing;
    const std::optional<Board>& board = options_.board;
    if (!board || (board->rows() == drawing.rows && board->cols() == drawing.cols)) return {};
    return fmt::format("it spans {}x{}, but the board is {}x{}", drawing.rows, drawing.cols,
                       board->rows(), board->cols());
}

// The sizes agree and the path is in order.
Judge::Fault Judge::board_fault() {
    if (!options_.board) return {};
    Drawing& drawing = verdict_.drawing;
    const auto mark = [&](Square square, Fault fault) {
        drawing.faults.push_back(square);
        return fault;
    };
    for (const Square hole : drawing.holes) {
        if (!is_given_hole(hole)) {
            return mark(hole,
                        fmt::format("{} is left out, but is no hole of the board", name(hole)));
        }
    }
    int ordinal = 0;
    for (const auto& [square, step] : drawing.path) {
        ++ordinal;
        if (is_given_hole(square)) {
            return mark(square, fmt::format("step {} is on the hole {}", step, name(square)));
        }
        if (const std::optional<int> clue = options_.board->clue(square); clue && clue != ordinal) {
            return mark(square, fmt::format("{} is step {} counting from 1, but its clue is {}",
                                            name(square), ordinal, *clue));
        }
    }
    return {};
}

Judge::Fault Judge::move_fault() {
    Drawing& drawing = verdict_.drawing;
    for (std::size_t i = 0; i + 1 < drawing.path.size(); ++i) {
        const Visit& from = drawing.path[i];
        const Visit& to = drawing.path[i + 1];
        if (is_move(from.square, to.square)) continue;
        drawing.bad_move = i;
        drawing.faults = {from.square, to.square};
        return fmt::format("step {} to {} is no {} ({} to {})", from.step, to.step,
                           move_noun(board(), piece_), name(from.square), name(to.square));
    }
    return {};
}

Judge::Fault Judge::closure_fault(bool must_close) {
    Drawing& drawing = verdict_.drawing;
    const Square first = drawing.path.front().square;
    const Square last = drawing.path.back().square;
    drawing.closed = drawing.path.size() >= 3 && is_move(last, first);
    if (drawing.closed || !must_close) return {};
    drawing.faults = {first, last};
    if (drawing.path.size() < 3) return "it does not close: a cycle needs three squares";
    return fmt::format("it does not close: {} to {} is no {}", name(last), name(first),
                       move_noun(board(), piece_));
}

Judge::Fault Judge::required_fault() const {
    if (options_.required.empty()) return {};
    const std::vector<Visit>& path = verdict_.drawing.path;
    // A tour that closes is a cycle, as a TSPLIB tour is, and so has the move that closes it.
    std::set<std::pair<Square, Square>> used;
    for (std::size_t i = verdict_.drawing.closed ? 0 : 1; i < path.size(); ++i)
        used.insert(std::minmax(path[(i + path.size() - 1) % path.size()].square, path[i].square));
    for (const auto& [a, b] : options_.required) {
        if (!used.contains(std::minmax(a, b)))
            return fmt::format("it lacks the required move from {} to {}", name(a), name(b));
    }
    return {};
}

const Board& Judge::board() {
    if (options_.board && size_fault().empty()) return *options_.board;
    const Drawing& drawing = verdict_.drawing;
    if (own_board_) return *own_board_;
    own_board_.emplace(drawing.rows, drawing.cols,
                       options_.board ? options_.board->surface() : options_.surface);
    for (const Square hole : drawing.holes) own_board_->add_hole(hole);
    return *own_board_;
}

bool Judge::is_move(Square from, Square to) {
    if (!leap_) {
        if (!rule_) rule_.emplace(board(), piece_);
        return rule_->has({from, to});
    }
    const int down = std::abs(from.row - to.row);
    const int across = std::abs(from.col - to.col);
    return std::min(down, across) == leap_->a && std::max(down, across) == leap_->b;
}

bool Judge::is_given_hole(Square square) const {
    return options_.board && options_.board->contains(square) && options_.board->is_hole(square);
}

std::string Judge::name(Square square) const {
    if (options_.board && !is_rectangle(*options_.board))
        return square_name(square, *options_.board);
    if (!pairs_from_) return chess_name(square, verdict_.drawing.rows);
    return fmt::format("({},{})", square.row + *pairs_from_, square.col + *pairs_from_);
}

}  // namespace ktour
