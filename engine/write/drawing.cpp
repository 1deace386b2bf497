#include "write/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ktour/boards.hpp"
#include "problem/geometry.hpp"
#include "write/svg_parts.hpp"

namespace ktour {
namespace {

constexpr int cell_side = picture_cell;
constexpr int least_panel_width = 240;
constexpr std::string_view path_colour = "#27567f";
constexpr std::string_view start_colour = "#1b7f4b";
constexpr std::string_view end_colour = "#7a3fa8";
constexpr std::string_view fault_colour = "#d0261c";

constexpr int centre(int index) { return index * cell_side + cell_side / 2; }

/// Such a board shows only the lines and the two ends: nothing else on it could be made out.
bool is_large(const Drawing& drawing) {
    constexpr int most_in_detail = 2500;
    return drawing.rows * drawing.cols > most_in_detail;
}

std::string stroke(std::string_view data, std::string_view colour, double width, bool dashed) {
    return fmt::format(
        "<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" "
        "stroke-linecap=\"round\"{}/>\n",
        data, colour, width, dashed ? " stroke-dasharray=\"2 6\"" : "");
}

std::string moves(const Drawing& drawing) {
    const std::vector<Visit>& path = drawing.path;
    // XML readers refuse an attribute of many megabytes.
    constexpr std::size_t longest_path = 1 << 20;
    std::string out;
    std::string good;
    std::string bad;
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
        if (path[i + 1].step - path[i].step != 1) continue;
        (drawing.bad_move == i ? bad : good) += segment_svg(path[i].square, path[i + 1].square);
        if (good.size() > longest_path)
            out += stroke(std::exchange(good, ""), path_colour, 2.5, false);
    }
    out += stroke(good, path_colour, 2.5, false);
    if (drawing.closed && !path.empty()) {
        out += stroke(segment_svg(path.back().square, path.front().square), path_colour, 2.5, true);
    }
    if (!bad.empty()) out += stroke(bad, fault_colour, 5, false);
    return out;
}

// The ends differ in shape as well as in colour: the start is a disc and the end a square.
std::string marker(const Visit& visit, bool is_start, bool is_end, bool numbered) {
    const bool plain = !is_start && !is_end;
    const int x = centre(visit.square.col);
    const int y = centre(visit.square.row);
    if (plain && !numbered) {
        return fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"4\" fill=\"{}\"/>\n", x, y,
                           path_colour);
    }
    const int radius = plain ? 11 : 13;
    const std::string_view fill = is_start ? start_colour : is_end ? end_colour : svg::paper;
    const std::string number = std::to_string(visit.step);
    const double size = number.size() <= 2 ? 12 : number.size() == 3 ? 10 : 8;
    return fmt::format(
               "<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\" rx=\"{3}\" fill=\"{4}\" "
               "stroke=\"{5}\" stroke-width=\"1.5\"/>\n",
               x - radius, y - radius, 2 * radius, plain || is_start ? radius : 4, fill,
               plain ? path_colour : svg::paper) +
           svg::text(x, y, size, plain ? svg::ink : svg::paper, number);
}

bool has_fault(const Drawing& drawing) { return !drawing.faults.empty() || drawing.bad_move; }

std::string picture(const Drawing& drawing, bool numbered) {
    std::string out = board_svg(drawing) + moves(drawing);
    for (const Visit& visit : drawing.path) {
        const bool is_start = &visit == &drawing.path.front();
        const bool is_end = &visit == &drawing.path.back();
        if (is_start || is_end || !is_large(drawing))
            out += marker(visit, is_start, is_end, numbered);
    }
    return out;
}

/// The room that every panel of a sheet gets.
struct Slot {
    int width = least_panel_width;
    int board_height = 0;
    int height = 0;
};

Slot slot_for(std::span<const Panel> panels) {
    Slot slot;
    for (const Panel& panel : panels) {
        slot.width = std::max(slot.width, panel.drawing.cols * cell_side + 2 * svg::margin);
        slot.board_height = std::max(slot.board_height, panel.drawing.rows * cell_side);
    }
    std::size_t lines = 0;
    for (const Panel& panel : panels) {
        lines = std::max(lines, svg::caption_lines(panel.caption, slot.width - 16).size());
    }
    slot.height =
        slot.board_height + 2 * svg::margin + static_cast<int>(lines) * svg::caption_line_height;
    return slot;
}

}  // namespace

std::string board_svg(const Drawing& drawing) {
    std::string dark_squares;
    for (int row = 0; row < drawing.rows && !is_large(drawing); ++row) {
        // As in chess, a1 is dark.
        for (int col = (drawing.rows - 1 - row) % 2; col < drawing.cols; col += 2) {
            dark_squares +=
                fmt::format("M{0} {1}h{2}v{2}h-{2}z", col * cell_side, row * cell_side, cell_side);
        }
    }
    const int width = drawing.cols * cell_side;
    const int height = drawing.rows * cell_side;
    std::string out = svg::cell({0, 0}, width, height, "#f7f0e1");
    out += fmt::format("<path d=\"{}\" fill=\"#e2d0ae\"/>\n", dark_squares);
    for (const Square square : drawing.holes) out += svg::hole(square, cell_side, cell_side);
    for (const Square square : drawing.faults)
        out += svg::cell(square, cell_side, cell_side, "#f5a59c");
    out += fmt::format("<rect width=\"{}\" height=\"{}\" fill=\"none\" stroke=\"#a8946c\"/>\n",
                       width, height);
    return is_large(drawing)
               ? out
               : out + svg::coordinates(drawing.rows, drawing.cols, cell_side, cell_side);
}

std::string segment_svg(Square from, Square to) {
    return fmt::format("M{} {}L{} {}", centre(from.col), centre(from.row), centre(to.col),
                       centre(to.row));
}

Drawing empty_drawing(const Board& board) {
    Drawing drawing;
    drawing.rows = board.rows();
    drawing.cols = board.cols();
    drawing.holes = holes_of(board);
    return drawing;
}

void check_format(TourFormat format, const Board& board) {
    if (is_rectangle(board) || format == TourFormat::moves || format == TourFormat::jsonl ||
        format == TourFormat::json)
        return;
    throw Error(fmt::format("{} has no grid to lay out or draw: its formats are moves and jsonl",
                            board_name(board)));
}

void check_sheet_size(std::size_t tours) {
    if (tours > max_svg_tours) {
        throw Error(fmt::format("a picture holds at most {} tours", max_svg_tours));
    }
}

std::string sheet_svg(std::span<const Panel> panels) {
    check_sheet_size(panels.size());
    const int count = std::max(static_cast<int>(panels.size()), 1);
    const Slot slot = slot_for(panels);
    // Aim for a sheet a little wider than it is tall.
    const double ideal = std::sqrt(1.3 * count * slot.height / slot.width);
    const int across =
        std::clamp(static_cast<int>(std::lround(ideal)), count > 3 ? 1 : count, count);
    const int down = (count + across - 1) / across;
    // On a crowded sheet the shape of a path says more than numbers too small to read.
    const bool roomy = count <= 6;

    std::string body;
    int index = 0;
    for (const auto& [drawing, caption] : panels) {
        const int width = drawing.cols * cell_side;
        body += fmt::format("<g transform=\"translate({} {})\">\n",
                            index % across * slot.width + (slot.width - width) / 2,
                            index / across * slot.height + svg::margin * 2 / 3);
        body += picture(drawing, roomy || has_fault(drawing));
        body += svg::caption(svg::caption_lines(caption, slot.width - 16), width / 2.0,
                             drawing.rows * cell_side + svg::margin,
                             has_fault(drawing) ? fault_colour : svg::ink);
        body += "</g>\n";
        ++index;
    }
    const std::string title =
        panels.size() == 1 ? panels.front().caption : fmt::format("{} tours", panels.size());
    constexpr double most_pixels = 8000;
    const int width = across * slot.width;
    const int height = std::max(down * slot.height, cell_side);
    const double scale = std::min(roomy ? 1.25 : 0.75, most_pixels / std::min(width, height));
    return svg::document(width, height, scale, title, body);
}

std::string verdicts_svg(std::span<const Verdict> verdicts) {
    check_sheet_size(verdicts.size());
    std::vector<Panel> panels;
    for (const Verdict& verdict : verdicts) {
        const std::string place = verdicts.size() > 1 ? fmt::format("line {}: ", verdict.line) : "";
        panels.push_back({verdict.drawing, place + verdict.text});
    }
    return sheet_svg(panels);
}

}  // namespace ktour
