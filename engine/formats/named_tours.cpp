#include "formats/named_tours.hpp"

#include <nlohmann/json.hpp>

#include "formats/text.hpp"
#include "ktour/boards.hpp"

namespace ktour {
namespace {

/// A comment, or a line of a TSPLIB tour other than its vertices.
bool parts_tours(std::string_view line) {
    return line.empty() || line.starts_with('#') || line == "-1" || line == "EOF" ||
           line == "TOUR_SECTION" ||
           (line.find(':') != std::string_view::npos &&
            std::ranges::none_of(chunks(line, " :").front(),
                                 [](char c) { return c < 'A' || c > '_'; }));
}

std::vector<Square> squares_on(std::string_view line, const Board& board) {
    std::vector<Square> squares;
    if (!line.starts_with('{')) {
        for (const std::string_view part : chunks(line, ">")) {
            const std::string_view names =
                part.ends_with('-') ? part.substr(0, part.size() - 1) : part;
            std::ranges::copy(parse_squares(names, board), std::back_inserter(squares));
        }
        return squares;
    }
    const nlohmann::json record = nlohmann::json::parse(line);
    for (const auto& name : record.at("moves"))
        squares.push_back(parse_square(name.get<std::string>(), board));
    return squares;
}

}  // namespace

void read_named_tours(LineReader& source, const Board& board,
                      const std::function<bool(const SquareList&)>& each) {
    SquareList tour{.rows = board.rows(),
                    .cols = board.cols(),
                    .squares = {},
                    .holes = {},
                    .pairs_from = {},
                    .piece = {}};
    const auto hand_on = [&] {
        const bool goes_on = tour.squares.empty() || each(tour);
        tour.squares.clear();
        return goes_on;
    };
    while (const std::optional<std::string_view> text = source.next()) {
        const std::string_view line = trimmed(*text);
        std::vector<Square> squares;
        try {
            if (line.find_first_not_of(" :") != std::string_view::npos && !parts_tours(line))
                squares = squares_on(line, board);
        } catch (const std::exception& error) {
            source.fail(source.line(), error.what());
        }
        if ((squares.size() != 1 || board.squares() == 1) && !hand_on()) return;
        if (tour.squares.empty()) tour.line = source.line();
        tour.squares.insert(tour.squares.end(), squares.begin(), squares.end());
        if (std::ssize(tour.squares) > Board::max_area)
            source.fail(source.line(), "the list is longer than any tour");
        if (squares.size() > 1 && !hand_on()) return;
    }
    hand_on();
}

}  // namespace ktour
