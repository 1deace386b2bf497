#include "read/records.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/text.hpp"

namespace ktour {

using enum TokenKind;

std::optional<BoardSize> read_csv_header(Tokens tokens) {
    if (tokens.size() < 2 ||
        !std::ranges::equal(tokens[0].text, std::string_view("tour"), {}, to_lower))
        return std::nullopt;
    std::vector<Square> names;
    for (const Token& token : tokens.subspan(1)) {
        if (token.kind == square) {
            names.push_back({token.value, token.file});
        } else if (token.kind != semicolon && token.kind != empty) {
            return std::nullopt;
        }
    }
    if (names.empty() || names.size() > Board::max_area) return std::nullopt;
    const BoardSize size{names.front().row, names.back().col + 1};
    if (std::int64_t{size.rows} * size.cols != std::ssize(names)) return std::nullopt;
    for (int i = 0; i < std::ssize(names); ++i) {
        if (names[i] != Square{size.rows - i / size.cols, i % size.cols}) return std::nullopt;
    }
    return size;
}

void read_csv_row(Tokens tokens, BoardSize size, const LineReader& source, StepGrid& numbering) {
    numbering.rows = size.rows;
    numbering.cols = size.cols;
    numbering.line = source.line();
    std::vector<int>& cells = numbering.cells;
    cells.clear();
    for (const Token& token : tokens.subspan(1)) {
        if (token.kind == semicolon) continue;
        if (token.kind != number && token.kind != empty && token.kind != hole) {
            source.fail(source.line(), fmt::format("{} is not a step", excerpt(token.text)));
        }
        cells.push_back(token.kind == number ? token.value : StepGrid::hole);
    }
    const std::size_t area = static_cast<std::size_t>(size.rows) * size.cols;
    while (cells.size() > area && cells.back() == StepGrid::hole) cells.pop_back();
    if (cells.size() != area) {
        source.fail(source.line(), fmt::format("the row has {} squares, but the header names {}",
                                               cells.size(), area));
    }
}

}  // namespace ktour
