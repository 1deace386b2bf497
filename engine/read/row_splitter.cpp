#include "read/row_splitter.hpp"

#include <algorithm>

#include "read/judge.hpp"

namespace ktour {
namespace {

using enum TokenKind;

constexpr int max_depth = 64;

// "0,0 1,2 2,4": a comma inside each pair and none between pairs.
bool is_comma_pairs(Tokens tokens) {
    std::size_t numbers = 0;
    for (const Token& token : tokens) {
        if (token.kind == mark && token.text == "-") continue;
        if (token.kind != number || token.after_comma != (numbers++ % 2 == 1)) return false;
    }
    return numbers >= 4 && numbers % 2 == 0;
}

// "[28][15][ 6]": brackets around each cell.
bool is_bracketed_cells(Tokens tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if ((tokens[i].kind == open) != (i % 3 == 0) || (tokens[i].kind == close) != (i % 3 == 2) ||
            tokens[i].after_comma)
            return false;
    }
    return tokens.size() >= 6;
}

// In "1 2; 3 4" a semicolon ends a row, but in "1;2;3;4" only a cell.
bool semicolons_end_rows(Tokens tokens) {
    int numbers = 0;
    for (const Token& token : tokens) {
        if (token.kind == semicolon) numbers = 0;
        if (token.kind == number && ++numbers > 1) return true;
    }
    return false;
}

}  // namespace

void RowSplitter::split(const TourLine& line) {
    cells_.erase(cells_.begin(), cells_.begin() + static_cast<std::ptrdiff_t>(row_begin_));
    row_begin_ = 0;
    rows_.clear();
    closed_list_ = false;
    written_as_pairs_ = depth_ < 2 && is_comma_pairs(line.data);
    if (written_as_pairs_) {
        for (const Token& token : line.data) {
            if (token.kind == number) add_cell(token);
            if (token.after_comma) end_row();
        }
    } else if (depth_ == 0 && (line.flat || is_bracketed_cells(line.data))) {
        for (const Token& token : line.data) {
            if (token.kind != open && token.kind != close) add_cell(token);
        }
    } else {
        split_structured(line.data);
    }
    // No row is longer than the largest board, so memory stays bounded if a bracket never closes.
    if (depth_ < 2 || cells_.size() - row_begin_ > Board::max_area) end_row();
}

void RowSplitter::split_structured(Tokens tokens) {
    const bool semicolon_rows = semicolons_end_rows(tokens);
    for (const Token& token : tokens) {
        if (token.kind == open) {
            // What stands before a bracket is a move number and a dash, unless there is more of it.
            const std::size_t before = cells_.size() - row_begin_;
            if (before <= 1 || (before == 2 && cells_.back() == StepGrid::unvisited))
                cells_.resize(row_begin_);
            end_row();
            depth_ = std::min(depth_ + 1, max_depth);
            written_as_pairs_ = written_as_pairs_ || token.text == "(";
            after_close_ = false;
        } else if (token.kind == close) {
            if (depth_ == 0 && cells_.size() - row_begin_ == 1 && rows_.empty()) {
                cells_.pop_back();  // the move number in "1) (0,0)"
            }
            end_row();
            depth_ = std::max(depth_ - 1, 0);
            closed_list_ = closed_list_ || after_close_;
            after_close_ = true;
        } else if (token.kind == semicolon) {
            if (semicolon_rows) end_row();
        } else if (token.kind == number || token.kind == hole) {
            add_cell(token);
            after_close_ = false;
        } else if (token.kind != colon && !after_close_ && (token.kind != empty || depth_ == 0)) {
            add_cell(token);
        }
    }
    if (depth_ == 0) after_close_ = false;
}

void RowSplitter::add_cell(const Token& token) {
    cells_.push_back(token.kind == number  ? token.value
                     : token.kind == hole  ? StepGrid::hole
                     : token.kind == empty ? StepGrid::empty
                                           : StepGrid::unvisited);
}

void RowSplitter::end_row() {
    const auto row = std::span(cells_).subspan(row_begin_);
    if (std::ranges::any_of(row, [](int cell) { return cell != StepGrid::empty; })) {
        rows_.push_back({row_begin_, row.size(), closed_list_});
        closed_list_ = false;
    }
    row_begin_ = cells_.size();
}

void RowSplitter::reset() {
    depth_ = 0;
    after_close_ = false;
}

bool RowSplitter::read_pairs(bool expected, std::vector<Square>& squares) const {
    if (rows_.empty() || (!expected && !written_as_pairs_ && rows_.size() < 3)) return false;
    squares.clear();
    std::vector<int> numbers;
    for (const Row& row : rows_) {
        const std::span<const int> pair = cells(row);
        if (pair.size() != 2 || pair[0] < 0 || pair[1] < 0) return false;
        squares.push_back({pair[0], pair[1]});
        numbers.insert(numbers.end(), pair.begin(), pair.end());
    }
    if (expected || written_as_pairs_) return true;
    // What is left could be a grid of two columns, but that would repeat no number.
    std::ranges::sort(numbers);
    return std::ranges::adjacent_find(numbers) != numbers.end() ||
           numbers.back() > std::ssize(numbers);
}

}  // namespace ktour
