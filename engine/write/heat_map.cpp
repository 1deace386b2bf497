#include "ktour/boards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "ktour/text.hpp"
#include "runtime/big_count.hpp"
#include "text/text.hpp"
#include "write/svg_parts.hpp"

namespace ktour {
namespace {

constexpr int legend_width = 240;
constexpr std::string_view zero_colour = "#eceef0";

struct Count {
    Square square;
    BigCount tours;
};

// A count may be beyond the range of a double; its logarithm is not.
double logarithm(const BigCount& count) {
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, count.get_mpz_t());
    return std::log2(mantissa) + static_cast<double>(exponent);
}

/// The colour for a heat from 0 to 1. It darkens steadily, so it also reads in greyscale.
std::string colour(double heat) {
    constexpr std::array<std::array<double, 3>, 4> stops{
        {{255, 246, 205}, {250, 184, 98}, {205, 72, 58}, {96, 22, 72}}};
    const double place = heat * (stops.size() - 1);
    const std::size_t low = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    std::string out = "#";
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const double value = std::lerp(stops[low][channel], stops[low + 1][channel],
                                       place - static_cast<double>(low));
        out += fmt::format("{:02x}", std::lround(value));
    }
    return out;
}

/// A count that is too long for any cell is cut to its first digits, as in "1.23456...e+45".
std::string label_of(const BigCount& count) {
    constexpr std::size_t most_digits = 24;
    const std::string digits = count.get_str();
    if (digits.size() <= most_digits) return grouped(count);
    return fmt::format("{}.{}...e+{}", digits.front(), digits.substr(1, 5), digits.size() - 1);
}

std::vector<Count> counts_on_squares(const Board& board, std::span<const std::string> counts) {
    if (std::ssize(counts) != std::ptrdiff_t{board.rows()} * board.cols()) {
        throw Error("a heat map needs one count for each square");
    }
    std::vector<Count> result;
    for (int i = 0; i < std::ssize(counts); ++i) {
        const Square square{i / board.cols(), i % board.cols()};
        if (board.is_hole(square)) continue;
        const std::optional<BigCount> count = parse_count(counts[i]);
        if (!count) throw Error(fmt::format("{} is not a count", excerpt(counts[i])));
        result.push_back({square, *count});
    }
    return result;
}

/// The least and greatest counts that are not 0.
struct Range {
    BigCount least;
    BigCount most;

    explicit Range(std::span<const Count> counts) {
        for (const Count& count : counts) {
            if (count.tours > 0 && (least == 0 || count.tours < least)) least = count.tours;
            most = std::max(most, count.tours);
        }
    }

    // Corners outnumber the centre many times over, so the scale is logarithmic.
    [[nodiscard]] double heat(const BigCount& tours) const {
        const double span = logarithm(most) - logarithm(least);
        return span > 0 ? std::clamp((logarithm(tours) - logarithm(least)) / span, 0.0, 1.0) : 0.4;
    }
};

std::string legend(int centre, int top) {
    constexpr int bands = 40;
    constexpr int band_width = legend_width / bands;
    std::string out =
        fmt::format("<g transform=\"translate({} {})\" shape-rendering=\"crispEdges\">\n",
                    centre - legend_width / 2, top);
    for (int band = 0; band < bands; ++band) {
        out += svg::cell({0, band}, band_width, 10, colour(band / (bands - 1.0)));
    }
    return out + svg::text(16, 22, 12, svg::ink, "fewest") +
           svg::text(legend_width / 2.0, 22, 12, svg::ink, "log scale") +
           svg::text(legend_width - 13, 22, 12, svg::ink, "most") + "</g>\n";
}

std::string count_cell(const Count& count, const Range& range, int width, int height) {
    const bool is_zero = count.tours == 0;
    const double heat = is_zero ? 0 : range.heat(count.tours);
    return fmt::format(
        "<g><title>{}</title><g stroke=\"#ffffff\" stroke-width=\"2\">{}</g>\n{}</g>\n",
        count.tours.get_str(),
        svg::cell(count.square, width, height, is_zero ? std::string(zero_colour) : colour(heat)),
        svg::text((count.square.col + 0.5) * width, (count.square.row + 0.5) * height, 13,
                  heat > 0.56 ? svg::paper : svg::ink, label_of(count.tours)));
}

}  // namespace

std::string heat_map_svg(const Board& board, std::span<const std::string> counts,
                         std::string_view title) {
    const std::vector<Count> squares = counts_on_squares(board, counts);
    const Range range(squares);
    std::size_t longest = 0;
    for (const Count& count : squares) longest = std::max(longest, label_of(count.tours).size());
    const int cell_width = std::max(66, static_cast<int>(longest) * 15 / 2 + 14);
    const int cell_height = std::min(cell_width, 92);

    const int board_width = board.cols() * cell_width;
    const int width = std::max(board_width, legend_width) + 2 * svg::margin;
    const std::vector<std::string> heading = svg::caption_lines(title, width - 16);
    const int top = static_cast<int>(heading.size()) * svg::caption_line_height + svg::margin;
    std::string body = svg::caption(heading, width / 2.0, svg::margin / 2, svg::ink);
    body += fmt::format("<g transform=\"translate({} {})\">\n", (width - board_width) / 2, top);
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            if (board.is_hole({row, col})) body += svg::hole({row, col}, cell_width, cell_height);
        }
    }
    for (const Count& count : squares) body += count_cell(count, range, cell_width, cell_height);
    body += svg::coordinates(board.rows(), board.cols(), cell_width, cell_height) + "</g>\n";

    int height = top + board.rows() * cell_height + svg::margin + 6;
    if (range.least != range.most) {
        body += legend(width / 2, height);
        height += 42;
    }
    return svg::document(width, height, 1, title, body);
}

}  // namespace ktour
