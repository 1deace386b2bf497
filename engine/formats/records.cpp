#include "formats/records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text.hpp"

namespace ktour {
namespace {

using enum TokenKind;

/// The members of a flat JSON object, whose values are scalars or lists of scalars.
class Record {
public:
    Record(Tokens tokens, const LineReader& source) : tokens_(tokens), source_(source) {}

    [[noreturn]] void fail(std::string_view cause) const {
        source_.fail(source_.line(), fmt::format("the JSON record {}", cause));
    }

    /// The value's tokens without any brackets; none if the key is absent.
    [[nodiscard]] Tokens find(std::string_view key) const {
        for (std::size_t i = 0; i + 2 < tokens_.size(); ++i) {
            if (tokens_[i + 1].kind != colon || tokens_[i].text != key) continue;
            if (tokens_[i + 2].kind != open) return tokens_.subspan(i + 2, 1);
            const Tokens rest = tokens_.subspan(i + 3);
            return {rest.begin(), std::ranges::find(rest, close, &Token::kind)};
        }
        return {};
    }

    [[nodiscard]] int positive(std::string_view key) const {
        const Tokens value = find(key);
        if (value.size() != 1 || value[0].kind != number || value[0].value < 1) {
            fail(fmt::format("needs a positive number for \"{}\"", key));
        }
        return value[0].value;
    }

    void read_squares(std::string_view key, BoardSize size, std::vector<Square>& squares) const {
        squares.clear();
        for (const Token& token : find(key)) {
            if (token.kind != square || token.value < 1 || token.value > size.rows ||
                token.file >= size.cols) {
                fail(fmt::format("has {} in \"{}\", which is no square of its {}x{} board",
                                 excerpt(token.text), key, size.rows, size.cols));
            }
            squares.push_back({size.rows - token.value, token.file});
        }
    }

private:
    Tokens tokens_;
    const LineReader& source_;
};

}  // namespace

std::optional<BoardSize> read_csv_header(Tokens tokens) {
    if (tokens.size() < 2 || tokens[0].text != "tour") return std::nullopt;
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

bool is_json_record(std::string_view line) {
    return trimmed(line).starts_with('{') && line.find("\"format\"") != std::string_view::npos;
}

void read_json_record(Tokens tokens, const LineReader& source, SquareList& route) {
    const Record record(tokens, source);
    if (std::ranges::count(tokens, "{", &Token::text) > 1) record.fail("is not alone on its line");
    if (std::ranges::count(tokens, "}", &Token::text) != 1) record.fail("is cut short");
    if (const int format = record.positive("format"); format != 1) {
        record.fail(fmt::format("has format {}, but this version reads only format 1", format));
    }
    if (record.find("moves").empty()) record.fail("has no \"moves\"");
    const BoardSize size{record.positive("rows"), record.positive("cols")};
    if (std::int64_t{size.rows} * size.cols > Board::max_area) {
        record.fail(fmt::format("has too large a board: the limit is {} squares", Board::max_area));
    }
    route.rows = size.rows;
    route.cols = size.cols;
    route.line = source.line();
    record.read_squares("moves", size, route.squares);
    record.read_squares("holes", size, route.holes);
    std::ranges::sort(route.holes);
    if (std::ranges::adjacent_find(route.holes) != route.holes.end()) record.fail("repeats a hole");
    const Tokens leap = record.find("piece");
    route.piece.reset();
    if (leap.size() == 2) route.piece = Piece{leap[0].value, leap[1].value};
    const Tokens closed = record.find("closed");
    route.claims_closed = !closed.empty() && closed[0].text == "true";
}

}  // namespace ktour
