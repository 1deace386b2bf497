// What comes before, between and after the tours of a listing.
#include <fmt/format.h>

#include <algorithm>

#include "problem/names.hpp"
#include "write/tour_writer.hpp"

namespace ktour {

void TourFrame::begin(std::string& out) const {
    if (format_ == TourFormat::json) out += R"({"tours":[)";
    if (format_ != TourFormat::csv) return;
    const Board& board = problem_.board;
    out += "tour";
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col)
            out += "," + chess_name({row, col}, board.rows());
    }
    out += '\n';
}

void TourFrame::add(std::string_view record, std::string& out) {
    if (tours_++ == 0) {
        begin(out);
    } else if (format_ == TourFormat::grid || format_ == TourFormat::boxed) {
        out += '\n';
    } else if (format_ == TourFormat::json) {
        out += ',';
    }
    if (format_ == TourFormat::csv) {
        const fmt::format_int number(tours_);
        out.append(number.data(), number.size());
    }
    if (format_ != TourFormat::svg) {
        out += record;
        return;
    }
    check_sheet_size(tours_);
    std::vector<Square> tour;
    read_squares(record, tour);
    panels_.push_back({drawing_of(tour), fmt::format("tour {}", tours_)});
}

void TourFrame::finish(Outcome outcome, std::string& out) {
    if (tours_ == 0) begin(out);
    if (format_ == TourFormat::json) out += ']';
    if (format_ != TourFormat::svg || (panels_.empty() && outcome != Outcome::complete)) return;
    const char* const closure = problem_.closure == Closure::closed          ? "closed "
                                : problem_.closure == Closure::strictly_open ? "strictly open "
                                                                             : "";
    const std::string subject =
        fmt::format("{}{}'s tour of {}", closure, compound_name(piece_in_effect(problem_)),
                    board_and_conditions(problem_));
    if (panels_.size() == 1) panels_.front().caption = subject;
    if (panels_.empty()) panels_.push_back({drawing_of({}), "no " + subject});
    out += sheet_svg(panels_);
}

Drawing TourFrame::drawing_of(Tour tour) const {
    Drawing drawing = empty_drawing(problem_.board);
    drawing.closed = !tour.empty() && problem_.closure == Closure::closed;
    int step = 0;
    for (const Square square : tour) drawing.path.push_back({square, ++step});
    return drawing;
}

std::string tour_text(const Problem& problem, Tour tour, TourFormat format) {
    if (format == TourFormat::json) throw Error("a tour by itself is JSON as TourFormat::jsonl");
    Board unvisited(problem.board.rows(), problem.board.cols());
    const bool each_once = std::ranges::all_of(tour, [&](Square square) {
        const bool fresh = !problem.board.is_hole(square) && !unvisited.is_hole(square);
        unvisited.add_hole(square);
        return fresh;
    });
    if (!each_once || std::ssize(tour) != problem.board.squares()) {
        throw Error("the tour does not visit every square of the board once");
    }
    std::string record;
    make_tour_layout(format, problem)(tour, record);
    TourFrame frame(format, problem);
    std::string text;
    frame.add(record, text);
    frame.finish(Outcome::complete, text);
    return text;
}

}  // namespace ktour
