#include "write/svg_parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "problem/names.hpp"
#include "text/text.hpp"

namespace ktour::svg {

std::string escaped(std::string_view text) {
    std::string out;
    for (const char c : printable(text)) {
        if (c == '&' || c == '<' || c == '>' || c == '"') {
            out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&quot;";
        } else {
            out += c;
        }
    }
    return out;
}

std::string document(int width, int height, double scale, std::string_view title,
                     std::string_view body) {
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" "
        "viewBox=\"0 0 {2} {3}\" font-family=\"Helvetica, Arial, sans-serif\" "
        "text-anchor=\"middle\">\n<title>{4}</title>\n"
        "<rect width=\"{2}\" height=\"{3}\" fill=\"{5}\"/>\n{6}</svg>\n",
        width * scale, height * scale, width, height, escaped(title), paper, body);
}

std::string text(double x, double y, double size, std::string_view colour,
                 std::string_view content) {
    // Renderers disagree about dominant-baseline, so the baseline is placed by hand.
    return fmt::format("<text x=\"{}\" y=\"{:.1f}\" font-size=\"{}\" fill=\"{}\">{}</text>\n", x,
                       y + 0.36 * size, size, colour, content);
}

std::string coordinates(int rows, int cols, int cell_width, int cell_height) {
    constexpr std::string_view grey = "#6b7682";
    std::string out;
    for (int row = 0; row < rows; ++row) {
        out += text(-13, (row + 0.5) * cell_height, 12, grey, std::to_string(rows - row));
    }
    for (int col = 0; col < cols; ++col) {
        out += text((col + 0.5) * cell_width, rows * cell_height + 12, 12, grey, file_name(col));
    }
    return out;
}

std::string cell(Square square, int width, int height, std::string_view colour) {
    return fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"{}\"/>\n",
                       square.col * width, square.row * height, width, height, colour);
}

std::string hole(Square square, int width, int height) {
    return cell(square, width, height, "#4a4f57") +
           fmt::format(
               "<path d=\"M{} {}l14 14m0 -14l-14 14\" stroke=\"#8d949e\" "
               "stroke-width=\"2\"/>\n",
               square.col * width + width / 2 - 7, square.row * height + height / 2 - 7);
}

std::vector<std::string> caption_lines(std::string_view caption, int width) {
    constexpr int character_width = 7;
    const auto fit = static_cast<std::size_t>(std::max(width / character_width, 1));
    std::vector<std::string> lines;
    while (!caption.empty()) {
        std::size_t end = caption.size() <= fit ? caption.size() : caption.rfind(' ', fit);
        if (end == std::string_view::npos) end = std::min(caption.find(' '), caption.size());
        lines.push_back(escaped(caption.substr(0, end)));
        caption.remove_prefix(std::min(end + 1, caption.size()));
    }
    return lines;
}

std::string caption(const std::vector<std::string>& lines, double centre, int top,
                    std::string_view colour) {
    std::string out;
    double y = top + caption_line_height / 2.0;
    for (const std::string& line : lines) {
        out += text(centre, y, 14, colour, line);
        y += caption_line_height;
    }
    return out;
}

}  // namespace ktour::svg
