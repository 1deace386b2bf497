// What the pictures of tours and of counts have in common.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ktour/problem.hpp"

namespace ktour::svg {

inline constexpr std::string_view ink = "#22303c";
inline constexpr std::string_view paper = "#ffffff";
/// The room around a board, which holds its ranks and files.
inline constexpr int margin = 28;
inline constexpr int caption_line_height = 19;

/// Printable text with XML's special characters escaped.
[[nodiscard]] std::string escaped(std::string_view text);

/// A document of the given size in drawing units, shown at `scale` pixels a unit.
[[nodiscard]] std::string document(int width, int height, double scale, std::string_view title,
                                   std::string_view body);

/// Text centred on a point. The content must be escaped already.
[[nodiscard]] std::string text(double x, double y, double size, std::string_view colour,
                               std::string_view content);

/// The ranks and files of a board whose top left corner is the origin.
[[nodiscard]] std::string coordinates(int rows, int cols, int cell_width, int cell_height);

[[nodiscard]] std::string cell(Square square, int width, int height, std::string_view colour);
[[nodiscard]] std::string hole(Square square, int width, int height);

/// A caption broken at spaces into lines that fit `width`.
[[nodiscard]] std::vector<std::string> caption_lines(std::string_view caption, int width);
[[nodiscard]] std::string caption(const std::vector<std::string>& lines, double centre, int top,
                                  std::string_view colour);

}  // namespace ktour::svg
