// Every tour of a board takes the same room in a given format, so each layout lays its text out
// once and then only copies precomputed numbers or names into place. Formatting each number anew
// would cost several times as much as finding the tour.
#include "write/tour_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "ktour/text.hpp"
#include "problem/geometry.hpp"
#include "problem/names.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

constexpr std::size_t index_of(Square square, int cols) {
    return static_cast<std::size_t>(square.row) * cols + square.col;
}

std::vector<Square> reading_order(const Board& board) {
    std::vector<Square> squares;
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) squares.push_back({row, col});
    }
    return squares;
}

/// A short text that is copied with one fixed-size move, whatever its length.
class Snippet {
public:
    /// A destination needs this much room beyond the text itself.
    static constexpr std::size_t slack = 16;

    explicit Snippet(std::string_view text) {
        assert(text.size() < slack);
        text.copy(bytes_.data(), slack - 1);
        bytes_.back() = static_cast<char>(text.size());
    }

    char* copy_to(char* out) const {
        char* const end = out + bytes_.back();
        std::memcpy(out, bytes_.data(), slack);
        return end;
    }

private:
    std::array<char, slack> bytes_{};  ///< the last byte is the length
};

/// `grid` and `boxed`.
class GridLayout {
public:
    GridLayout(const Board& board, bool boxed)
        : cols_(board.cols()), digits_(std::to_string(board.squares()).size()) {
        const std::size_t width = boxed ? std::max<std::size_t>(digits_, 3) : digits_;
        std::string rule;
        for (int col = 0; col < cols_; ++col) rule += fmt::format("+{:-<{}}", "", width);
        rule += "+\n";
        if (boxed) page_ += rule;
        for (const Square square : reading_order(board)) {
            if (boxed || square.col > 0) page_ += boxed ? '|' : ' ';
            page_ += fmt::format("{:>{}}", '#', width);
            slots_.push_back(page_.size() - digits_);
            if (square.col == cols_ - 1) page_ += boxed ? "|\n" + rule : "\n";
        }
        for (int step = 1; step <= board.squares(); ++step) {
            numbers_ += fmt::format("{:>{}}", step, digits_);
        }
    }

    void operator()(Tour tour, std::string& out) {
        assert(tour.size() * digits_ == numbers_.size());
        // A constant width turns each copy into a plain store.
        if (digits_ == 2) {
            fill(tour, std::integral_constant<std::size_t, 2>{});
        } else if (digits_ == 3) {
            fill(tour, std::integral_constant<std::size_t, 3>{});
        } else {
            fill(tour, digits_);
        }
        out += page_;
    }

private:
    template <class Width>
    void fill(Tour tour, Width width) {
        // Locals, since a store through char* could alias any member.
        char* const page = page_.data();
        const std::size_t* const slots = slots_.data();
        const int cols = cols_;
        const char* number = numbers_.data();
        for (const Square square : tour) {
            std::memcpy(page + slots[index_of(square, cols)], number, width);
            number += width;
        }
    }

    int cols_;
    std::size_t digits_;
    std::string page_;
    std::vector<std::size_t> slots_;
    std::string numbers_;
};

enum class Quoting { none, json };

/// A line of the names of a tour's squares, after a fixed head.
class NameLine {
public:
    NameLine(const Board& board, std::string head, Quoting quoting, char separator)
        : cols_(board.cols()), head_size_(head.size()), line_(std::move(head)) {
        for (const Square square : reading_order(board)) {
            const std::string name = square_name(square, board);
            const bool escapes = quoting == Quoting::json && board.graph();
            std::string text = escapes                    ? nlohmann::json(name).dump()
                               : quoting == Quoting::json ? '"' + name + '"'
                                                          : name_in_a_list(name);
            text += separator;
            if (board.graph()) {
                long_names_.push_back(std::move(text));
            } else {
                names_.emplace_back(text);
            }
        }
        line_.resize(head_size_ + (names_.size() + 1) * Snippet::slack);
    }

    void append(Tour tour, std::string& out) {
        const Snippet* const names = names_.data();
        const int cols = cols_;
        char* end = line_.data() + head_size_;
        if (long_names_.empty()) {
            for (const Square square : tour) end = names[index_of(square, cols)].copy_to(end);
        }
        out.append(line_.data(), end);
        for (const Square square : long_names_.empty() ? Tour() : tour)
            out += long_names_[square.col];
        out.pop_back();
    }

private:
    int cols_;
    std::size_t head_size_;
    std::string line_;
    std::vector<Snippet> names_;
    /// A graph's, which may have any length.
    std::vector<std::string> long_names_;
};

class MovesLayout {
public:
    explicit MovesLayout(const Board& board) : line_(board, "", Quoting::none, ' ') {}

    void operator()(Tour tour, std::string& out) {
        line_.append(tour, out);
        out += '\n';
    }

private:
    NameLine line_;
};

/// What a `jsonl` record says before its moves.
std::string record_head(const Problem& problem) {
    const Board& board = problem.board;
    const Compound piece = piece_in_effect(problem);
    nlohmann::ordered_json json{{"format", 1},
                                {"rows", board.rows()},
                                {"cols", board.cols()},
                                {"holes", nlohmann::json::array()}};
    for (const Square hole : holes_of(board)) json["holes"].push_back(square_name(hole, board));
    if (const std::optional<Piece> leap = single_leap(piece); leap && !board.graph())
        json["piece"] = {leap->a, leap->b};
    if (!single_leap(piece)) json["compound"] = compound_name(piece);
    if (board.surface() != Surface::plane) json["surface"] = name(board.surface());
    if (board.is_box()) json["layers"] = board.layers();
    std::string head = json.dump();
    head.pop_back();
    return head + R"(,"moves":[)";
}

class JsonlLayout {
public:
    explicit JsonlLayout(const Problem& problem)
        : moves_(problem.board, piece_in_effect(problem)),
          line_(problem.board, record_head(problem), Quoting::json, ',') {}

    void operator()(Tour tour, std::string& out) {
        line_.append(tour, out);
        out += closes(tour) ? "],\"closed\":true}\n" : "],\"closed\":false}\n";
    }

private:
    [[nodiscard]] bool closes(Tour tour) const {
        return tour.size() >= 3 && moves_.has({tour.front(), tour.back()});
    }

    MoveRule moves_;
    NameLine line_;
};

/// A field for each square. The frame puts the tour's number before them.
class CsvLayout {
public:
    explicit CsvLayout(const Board& board) : cols_(board.cols()) {
        steps_.resize(static_cast<std::size_t>(board.rows()) * cols_);
        fields_.emplace_back(",");
        for (int step = 1; step <= board.squares(); ++step) {
            fields_.emplace_back(fmt::format(",{}", step));
        }
        line_.resize((steps_.size() + 1) * Snippet::slack);
    }

    void operator()(Tour tour, std::string& out) {
        const int cols = cols_;
        int step = 0;
        for (const Square square : tour) steps_[index_of(square, cols)] = ++step;
        const Snippet* const fields = fields_.data();
        char* end = line_.data();
        for (const int field : steps_) end = fields[field].copy_to(end);
        *end++ = '\n';
        out.append(line_.data(), end - line_.data());
    }

private:
    int cols_;
    std::vector<int> steps_;  ///< 0 on a hole
    std::vector<Snippet> fields_;
    std::string line_;
};

}  // namespace

void append_squares(Tour tour, std::string& out) {
    out.append(reinterpret_cast<const char*>(tour.data()), tour.size_bytes());
}

void read_squares(std::string_view record, std::vector<Square>& tour) {
    tour.resize(record.size() / sizeof(Square));
    std::memcpy(tour.data(), record.data(), record.size());
}

TourLayout make_tour_layout(TourFormat format, const Problem& problem) {
    check_format(format, problem.board);
    switch (format) {
        case TourFormat::grid:
        case TourFormat::boxed:
            return GridLayout(problem.board, format == TourFormat::boxed);
        case TourFormat::moves:
            return MovesLayout(problem.board);
        case TourFormat::csv:
            return CsvLayout(problem.board);
        case TourFormat::jsonl:
        case TourFormat::json:
            return JsonlLayout(problem);
        case TourFormat::svg:
            return append_squares;
    }
    throw Error("unknown tour format");
}

}  // namespace ktour
