// Every layout is tried at the front of the rows. One that finds a tour is right. If none does, the
// rows are a heading, or an attempt that fails, or in no known layout and so refused.
#include "read/json_tours.hpp"
#include "read/layout.hpp"
#include "read/tour_layouts.hpp"

namespace ktour {
namespace {

using Standing = Attempt::Standing;
using TourLayoutReader = std::optional<Attempt> (*)(TourSource&);

template <Notation notation, Extra extra = Extra::nothing>
std::optional<Attempt> as_list_of(TourSource& source) {
    return as_list(source, notation, extra);
}

/// If none finds a tour, the first to understand the rows gives the verdict.
constexpr std::array<TourLayoutReader, 11> tour_layouts{
    as_record,
    as_list_of<Notation::names, Extra::step_numbers>,
    as_list_of<Notation::names>,
    as_list_of<Notation::names, Extra::size_first>,
    as_list_of<Notation::tuples>,
    as_list_of<Notation::tuples, Extra::step_numbers>,
    as_list_of<Notation::tuples, Extra::size_first>,
    as_grid,
    as_list_of<Notation::numbers>,
    as_list_of<Notation::numbers, Extra::step_numbers>,
    as_list_of<Notation::numbers, Extra::size_first>};

bool is_blank_cell(int cell) {
    return cell <= 0 && cell != StepGrid::hole && cell != StepGrid::crossed;
}

/// Whether the first grid is a puzzle that the second solves.
bool is_puzzle_of(const StepGrid& puzzle, const StepGrid& solution) {
    return puzzle.rows == solution.rows && puzzle.cols == solution.cols &&
           std::ranges::equal(puzzle.cells, solution.cells,
                              [](int clue, int step) { return clue <= 0 || clue == step; });
}

class Verifier {
public:
    Verifier(LineReader& lines, const VerifyOptions& options,
             const std::function<bool(const Verdict&)>& each)
        : lines_(lines),
          options_(options),
          each_(each),
          judge_(options),
          rows_(lines, options),
          is_graph_(options.board && options.board->graph()) {}

    void run() {
        while (!stopped_) {
            if (!rows_[0].is_end()) {
                read_front();
                continue;
            }
            report_puzzle();
            std::optional<std::string> text = rows_.take_json();
            if (!text || stopped_) break;
            read_json_tours(std::move(*text), lines_, options_.board,
                            [this](const SquareList& tour) { return report(judge_(tour)); });
        }
        if (!found_) lines_.fail(fmt::format("no tour found: {}", known_layouts()));
    }

private:
    [[nodiscard]] std::string_view known_layouts() const {
        if (is_graph_) return "a tour is a list of the names of all vertices";
        if (options_.board && options_.board->is_box())
            return "a tour is a list of squares such as 0,1,2";
        return "a tour is a grid of step numbers, a list of squares such as a1 b3 or (0,0) (1,2), "
               "or with --board a list of the squares' numbers along the rows";
    }

    void read_front() {
        std::optional<Attempt> failed;
        for (const TourLayoutReader layout : tour_layouts) {
            std::optional<Attempt> attempt = layout(source_);
            if (!attempt) continue;
            const Verdict& verdict =
                attempt->list ? judge_(*attempt->list) : judge_(attempt->grids[0]);
            if (verdict.is_tour && attempt->grids.size() < 2 && is_credible(*attempt, verdict))
                return take(*attempt, &verdict);
            const bool is_understood = attempt->standing != Standing::doubtful ||
                                       (!attempt->objection.empty() && is_graph_);
            if (!failed && is_understood) failed = std::move(attempt);
        }
        const std::size_t heading =
            failed && failed->standing == Standing::certain ? 0 : heading_rows();
        if (failed && heading == 0) {
            if (!failed->objection.empty()) throw Objection{rows_[0].line, failed->objection};
            return take(*failed, nullptr);
        }
        const std::size_t skipped = heading > 0 ? heading : stray_rows();
        if (skipped == 0) refuse_front();
        rows_.drop(skipped, false);
        has_skipped_ = true;
    }

    /// A few words or a lone "1" pass for the tour of a tiny board only if nothing else is there.
    [[nodiscard]] bool is_credible(const Attempt& attempt, const Verdict& verdict) {
        const Drawing& drawing = verdict.drawing;
        if (options_.board || drawing.rows * drawing.cols > 3) return true;
        const auto is_clear = [&](std::size_t row) {
            return rows_[row].gap() != Gap::text && !rows_[row].worded;
        };
        if (drawing.rows * drawing.cols > 1) return !rows_[0].worded;
        return rows_[0].record ||
               (!found_ && !has_skipped_ && is_clear(0) && rows_[attempt.rows].is_end());
    }

    /// A figure or two on a line of their own, such as a size, a start or a total.
    [[nodiscard]] bool is_figure(std::size_t place) {
        const TourRow& row = rows_[place];
        if (row.is_end() || (rows_[place + 1].line == row.line && !row.worded)) return false;
        const bool is_size = row.cells.size() == 3 && row.cells[1].kind == Token::Kind::cross;
        return row.worded ? row.values() < 4
                          : row.values() <= 2 &&
                                (row.count(Token::Kind::mark) == 0 || row.cells.size() == 1) &&
                                (is_size || row.cells.size() - row.count(Token::Kind::empty) <= 2);
    }

    /// Such figures above rows that are wider or of another kind, or the names of a grid's columns.
    [[nodiscard]] std::size_t heading_rows() {
        const auto has_names = [&](std::size_t row) {
            return !is_graph_ && rows_[row].count(Token::Kind::square) > 0;
        };
        if (has_names(0) && !has_names(1) && rows_[1].gap() <= Gap::rule &&
            rows_[1].values() - rows_[0].values() <= 1)
            return 1;
        for (std::size_t rows = 1; rows <= 3 && is_figure(rows - 1) && !rows_[rows].is_end();
             ++rows) {
            const TourRow& next = rows_[rows];
            if (rows_[rows - 1].bracket != 0 || has_names(rows - 1)) break;
            if (next.bracket != 0 || has_names(rows) || (!is_figure(rows) && next.cells.size() > 2))
                return rows;
        }
        return 0;
    }

    /// Rows too slight to be an attempt at a tour: figures, labels, or a row of marks.
    [[nodiscard]] std::size_t stray_rows() {
        const TourRow& row = rows_[0];
        std::vector<int> numbers;
        for (const Token& cell : row.cells) {
            if (cell.is_value()) numbers.push_back(cell.number);
        }
        if (numbers.empty() || (row.worded && is_figure(0)) ||
            (!is_graph_ && counts_as_labels(numbers) && rows_[1].line != row.line &&
             (rows_[1].is_end() || rows_[1].gap() != Gap::none)))
            return 1;
        // Right under a tour, two squares are the start of one that is cut short.
        if (found_ && row.gap() == Gap::none && row.count(Token::Kind::square) > 1) return 0;
        for (std::size_t rows = 1; rows <= 3 && is_figure(rows - 1); ++rows) {
            if (rows_[rows].is_end() || rows_[rows].gap() != Gap::none || rows_[rows].worded ||
                (is_graph_ && rows_[rows - 1].count(Token::Kind::number) > 0))
                return rows;
        }
        return 0;
    }

    [[noreturn]] void refuse_front() {
        const TourRow& row = rows_[0];
        const auto unknown = std::ranges::find(row.cells, Token::Kind::number, &Token::kind);
        if (is_graph_ && unknown != row.cells.end())
            throw Objection{row.line, fmt::format("the graph has no vertex '{}'", unknown->number)};
        throw Objection{row.line,
                        fmt::format("this is in no layout that is known: {}", known_layouts())};
    }

    /// `verdict` is given if the attempt has just been judged a tour.
    void take(Attempt& attempt, const Verdict* verdict) {
        if (attempt.list && puzzle_) {
            report_puzzle();
            verdict = nullptr;
        }
        if (attempt.list) report(verdict != nullptr ? *verdict : judge_(*attempt.list));
        for (StepGrid& grid : attempt.grids) take_grid(std::move(grid), verdict);
        rows_.drop(attempt.rows, !attempt.list);
    }

    /// A grid that is a quarter blank may be the puzzle that the one before or after it solves.
    void take_grid(StepGrid grid, const Verdict* verdict) {
        if (verdict == nullptr) verdict = &judge_(grid);
        if (puzzle_ && !(verdict->is_tour && is_puzzle_of(*puzzle_, grid))) {
            report_puzzle();
            verdict = &judge_(grid);
        }
        puzzle_.reset();
        if (!verdict->is_tour &&
            4 * std::ranges::count_if(grid.cells, is_blank_cell) >= std::ssize(grid.cells)) {
            if (!is_puzzle_of(grid, solution_)) puzzle_ = std::move(grid);
            return;
        }
        if (!verdict->is_tour && !options_.board &&
            std::ranges::count(grid.cells, StepGrid::crossed) > 0) {
            StepGrid holed = grid;
            std::ranges::replace(holed.cells, StepGrid::crossed, StepGrid::hole);
            if (judge_(holed).is_tour)
                throw Objection{grid.line,
                                "the crossed squares could be holes or unvisited: give "
                                "their symbol with --hole, or give --board"};
            verdict = &judge_(grid);
        }
        report(*verdict);
        if (verdict->is_tour) solution_ = std::move(grid);
    }

    void report_puzzle() {
        if (puzzle_) report(judge_(*std::exchange(puzzle_, std::nullopt)));
    }

    /// Whether more is wanted.
    bool report(const Verdict& verdict) {
        found_ = true;
        stopped_ = stopped_ || !each_(verdict);
        return !stopped_;
    }

    LineReader& lines_;
    const VerifyOptions& options_;
    const std::function<bool(const Verdict&)>& each_;
    Judge judge_;
    TourRows rows_;
    TourSource source_{rows_, options_.board};
    bool is_graph_;
    std::optional<StepGrid> puzzle_;
    StepGrid solution_;
    bool found_ = false;
    bool has_skipped_ = false;
    bool stopped_ = false;
};

}  // namespace

void verify_tours(std::istream& in, std::string_view name, const VerifyOptions& options,
                  const std::function<bool(const Verdict&)>& each) {
    LineReader lines(in, name);
    try {
        Verifier(lines, options, each).run();
    } catch (const Objection& objection) {
        lines.fail(objection.line, objection.cause);
    }
}

}  // namespace ktour
