// Every tour of a board takes the same room in a given format, so each writer lays its text out
// once and then only copies precomputed numbers or names into place. Formatting each number anew
// would cost several times as much as finding the tour.
#include "formats/tour_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "problem/names.hpp"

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
class GridWriter final : public TourWriter {
public:
    GridWriter(const Board& board, bool boxed)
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

    void write(Tour tour, std::string& out) override {
        assert(tour.size() * digits_ == numbers_.size());
        // A constant width turns each copy into a plain store.
        if (digits_ == 2) {
            fill(tour, std::integral_constant<std::size_t, 2>{});
        } else if (digits_ == 3) {
            fill(tour, std::integral_constant<std::size_t, 3>{});
        } else {
            fill(tour, digits_);
        }
        out.append(page_, std::exchange(first_, false) ? 1 : 0);
    }

    void finish(std::string& /*out*/) override {}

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
    std::string page_ = "\n";  ///< starts with the blank line that parts two tours
    std::vector<std::size_t> slots_;
    std::string numbers_;
    bool first_ = true;
};

/// A line of the names of a tour's squares, after a fixed head.
class NameLine {
public:
    NameLine(const Board& board, std::string head, std::string_view quote, char separator)
        : cols_(board.cols()), head_size_(head.size()), line_(std::move(head)) {
        for (const Square square : reading_order(board)) {
            const std::string name = chess_name(square, board.rows());
            names_.emplace_back(fmt::format("{0}{1}{0}{2}", quote, name, separator));
        }
        line_.resize(head_size_ + (names_.size() + 1) * Snippet::slack);
    }

    void append(Tour tour, std::string& out) {
        const Snippet* const names = names_.data();
        const int cols = cols_;
        char* end = line_.data() + head_size_;
        for (const Square square : tour) end = names[index_of(square, cols)].copy_to(end);
        const std::size_t last_separator = tour.empty() ? 0 : 1;
        out.append(line_.data(), end - line_.data() - last_separator);
    }

private:
    int cols_;
    std::size_t head_size_;
    std::string line_;
    std::vector<Snippet> names_;
};

class MovesWriter final : public TourWriter {
public:
    explicit MovesWriter(const Board& board) : line_(board, "", "", ' ') {}

    void write(Tour tour, std::string& out) override {
        line_.append(tour, out);
        out += '\n';
    }

    void finish(std::string& /*out*/) override {}

private:
    NameLine line_;
};

class JsonlWriter final : public TourWriter {
public:
    JsonlWriter(const Board& board, Piece piece)
        : piece_(normalised(piece)), line_(board, head(board, piece_), "\"", ',') {}

    void write(Tour tour, std::string& out) override {
        line_.append(tour, out);
        out += closes(tour) ? "],\"closed\":true}\n" : "],\"closed\":false}\n";
    }

    void finish(std::string& /*out*/) override {}

private:
    static std::string head(const Board& board, Piece piece) {
        std::string holes;
        for (const Square square : reading_order(board)) {
            if (!board.is_hole(square)) continue;
            if (!holes.empty()) holes += ',';
            holes += fmt::format("\"{}\"", chess_name(square, board.rows()));
        }
        return fmt::format(
            R"({{"format":1,"rows":{},"cols":{},"holes":[{}],"piece":[{},{}],"moves":[)",
            board.rows(), board.cols(), holes, piece.a, piece.b);
    }

    [[nodiscard]] bool closes(Tour tour) const {
        if (tour.size() < 3) return false;
        const Piece leap{std::abs(tour.front().row - tour.back().row),
                         std::abs(tour.front().col - tour.back().col)};
        return normalised(leap) == piece_;
    }

    Piece piece_;
    NameLine line_;
};

/// A row for each tour and a column for each square, so that the header describes the board.
class CsvWriter final : public TourWriter {
public:
    explicit CsvWriter(const Board& board) : cols_(board.cols()) {
        for (const Square square : reading_order(board)) {
            header_ += fmt::format(",{}", chess_name(square, board.rows()));
            steps_.push_back(0);
        }
        header_ += '\n';
        fields_.emplace_back(",");
        for (int step = 1; step <= board.squares(); ++step) {
            fields_.emplace_back(fmt::format(",{}", step));
        }
        line_.resize(max_count_digits + (steps_.size() + 1) * Snippet::slack);
    }

    void write(Tour tour, std::string& out) override {
        if (tours_ == 0) out += header_;
        const int cols = cols_;
        int step = 0;
        for (const Square square : tour) steps_[index_of(square, cols)] = ++step;
        const Snippet* const fields = fields_.data();
        char* end = std::to_chars(line_.data(), line_.data() + max_count_digits, ++tours_).ptr;
        for (const int field : steps_) end = fields[field].copy_to(end);
        *end++ = '\n';
        out.append(line_.data(), end - line_.data());
    }

    void finish(std::string& out) override {
        if (tours_ == 0) out += header_;
    }

private:
    static constexpr std::size_t max_count_digits = 20;

    int cols_;
    std::string header_ = "tour";
    std::vector<int> steps_;  ///< 0 on a hole
    std::vector<Snippet> fields_;
    std::string line_;
    std::uint64_t tours_ = 0;
};

class SvgWriter final : public TourWriter {
public:
    SvgWriter(const Board& board, Piece piece, Closure closure) : piece_(piece), closure_(closure) {
        empty_.rows = board.rows();
        empty_.cols = board.cols();
        for (const Square square : reading_order(board)) {
            if (board.is_hole(square)) empty_.holes.push_back(square);
        }
    }

    void write(Tour tour, std::string& /*out*/) override {
        check_sheet_size(panels_.size() + 1);
        Panel panel{empty_, fmt::format("tour {}", panels_.size() + 1)};
        panel.drawing.closed = closure_ == Closure::closed;
        int step = 0;
        for (const Square square : tour) panel.drawing.path.push_back({square, ++step});
        panels_.push_back(std::move(panel));
    }

    void finish(std::string& out) override {
        const std::string subject =
            fmt::format("{}{}'s tour of {}x{}", closure_ == Closure::closed ? "closed " : "",
                        piece_name(piece_), empty_.rows, empty_.cols);
        if (panels_.size() == 1) panels_.front().caption = subject;
        if (panels_.empty()) panels_.push_back({empty_, "no " + subject});
        out += sheet_svg(panels_);
    }

private:
    Piece piece_;
    Closure closure_;
    Drawing empty_;
    std::vector<Panel> panels_;
};

}  // namespace

TourWriter::~TourWriter() = default;

std::unique_ptr<TourWriter> make_tour_writer(TourFormat format, const Board& board, Piece piece,
                                             Closure closure) {
    switch (format) {
        case TourFormat::grid:
        case TourFormat::boxed:
            return std::make_unique<GridWriter>(board, format == TourFormat::boxed);
        case TourFormat::moves:
            return std::make_unique<MovesWriter>(board);
        case TourFormat::csv:
            return std::make_unique<CsvWriter>(board);
        case TourFormat::jsonl:
            return std::make_unique<JsonlWriter>(board, piece);
        case TourFormat::svg:
            return std::make_unique<SvgWriter>(board, piece, closure);
    }
    throw Error("unknown tour format");
}

}  // namespace ktour
