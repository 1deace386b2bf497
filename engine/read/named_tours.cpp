#include "read/named_tours.hpp"

#include <algorithm>

#include "ktour/boards.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

/// A comment, or a line of a TSPLIB tour other than its vertices.
bool parts_tours(std::string_view line) {
    const std::size_t colon = line.find(':');
    const bool is_heading = colon != std::string_view::npos &&
                            std::ranges::all_of(trimmed(line.substr(0, colon)),
                                                [](char c) { return c >= 'A' && c <= '_'; });
    return line.empty() || line.starts_with('#') || line == "-1" || line == "EOF" ||
           line == "TOUR_SECTION" || is_heading;
}

}  // namespace

void NamedTours::add(std::string_view line) {
    std::vector<Square> squares;
    try {
        for (std::string_view names : chunks(parts_tours(trimmed(line)) ? "" : line, ">")) {
            if (names.ends_with('-')) names.remove_suffix(1);
            std::ranges::copy(parse_squares(names, *board_), std::back_inserter(squares));
        }
    } catch (const Error& error) {
        source_.fail(source_.line(), error.what());
    }
    if (squares.size() != 1 || board_->squares() == 1) end();
    if (tour_.squares.empty()) tour_.line = source_.line();
    tour_.squares.insert(tour_.squares.end(), squares.begin(), squares.end());
    if (std::ssize(tour_.squares) > Board::max_area)
        source_.fail(source_.line(), "the list is longer than any tour");
    if (squares.size() > 1) end();
}

void NamedTours::end() {
    if (tour_.squares.empty()) return;
    tour_.rows = board_->rows();
    tour_.cols = board_->cols();
    each_(tour_);
    tour_.squares.clear();
}

}  // namespace ktour
