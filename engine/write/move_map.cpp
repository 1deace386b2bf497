// The picture of a count by move.
#include <fmt/format.h>

#include <algorithm>

#include "ktour/boards.hpp"
#include "write/drawing.hpp"
#include "write/svg_parts.hpp"

namespace ktour {

std::string move_map_svg(const Board& board, std::span<const MoveCount> counts,
                         std::string_view title) {
    constexpr double widest = 9;
    check_format(TourFormat::svg, board);
    BigCount most = 1;
    for (const MoveCount& entry : counts) most = std::max(most, entry.count);
    std::vector<MoveCount> sorted(counts.begin(), counts.end());
    std::ranges::sort(sorted, {}, &MoveCount::count);

    const int board_width = board.cols() * picture_cell;
    const int width = std::max(board_width + 2 * svg::margin, 360);
    std::string body = board_svg(empty_drawing(board));
    for (const auto& [move, count] : sorted) {
        if (count == 0) continue;
        const double share = mpq_class(count, most).get_d();
        body += fmt::format(
            "<path d=\"{}\" stroke=\"#27567f\" stroke-width=\"{:.2f}\" stroke-opacity=\"{:.2f}\" "
            "stroke-linecap=\"round\"><title>{} {}</title></path>\n",
            segment_svg(move.a, move.b), widest * share, 0.45 + 0.4 * share, move_name(move, board),
            count.get_str());
    }
    const std::vector<std::string> lines = svg::caption_lines(
        fmt::format("{}. The widest line stands for {} tours.", title, most.get_str()), width - 16);
    const int board_height = board.rows() * picture_cell;
    body += svg::caption(lines, board_width / 2.0, board_height + svg::margin, svg::ink);
    const int height =
        board_height + 2 * svg::margin + static_cast<int>(lines.size()) * svg::caption_line_height;
    return svg::document(width, height, 1.25, title,
                         fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n",
                                     (width - board_width) / 2, svg::margin * 2 / 3, body));
}

}  // namespace ktour
