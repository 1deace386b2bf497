// Lines become tokens, tokens become rows or squares, and those gather until something shows that
// the tour is over. Only that one tour is ever held.
#include "ktour/tours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "read/grid_block.hpp"
#include "read/json_tours.hpp"
#include "read/judge.hpp"
#include "read/line_reader.hpp"
#include "read/move_list.hpp"
#include "read/named_tours.hpp"
#include "read/records.hpp"
#include "read/row_splitter.hpp"
#include "read/tour_line.hpp"
#include "text/text.hpp"
#include "write/drawing.hpp"

namespace ktour {
namespace {

constexpr std::string_view known_layouts =
    "a tour is a grid of step numbers, a list of squares such as a1 b3 or (0,0) (1,2), or with "
    "--board a list of the squares' numbers along the rows";

class Verifier {
public:
    Verifier(LineReader& source, const VerifyOptions& options,
             const std::function<bool(const Verdict&)>& each)
        : source_(source),
          options_(options),
          each_(each),
          judge_(options),
          grid_(source),
          moves_(source),
          named_(source, options.board, [this](const SquareList& tour) { report(judge_(tour)); }) {}

    void run() {
        bool has_text = false;
        while (!stopped_) {
            const std::optional<std::string_view> line = source_.next();
            if (!line) break;
            has_text = has_text || !trimmed(*line).empty();
            if (read_json(*line)) continue;
            is_named() ? named_.add(*line) : read_line(*line);
        }
        if (stopped_) return;
        end_tour();
        named_.end();
        if (!has_text) source_.fail("the file is empty");
        if (!found_) {
            source_.fail(
                fmt::format("no tour found: {}",
                            is_named() ? "expected the names of one on each line" : known_layouts));
        }
    }

private:
    void read_line(std::string_view text) {
        if (is_rule(text)) {
            grid_.add_rule(text);
            gap_ = std::max(gap_, Gap::rule);
            return;
        }
        if (!tokenise(text, tokens_)) fail("the line is too long for any tour");
        if (read_header()) return;
        const TourLine line = classify_line(tokens_);
        if (line.kind == LineKind::blank || line.kind == LineKind::comment) {
            gap_ = Gap::blank;
            grid_.add_blank();
        } else if (line.kind == LineKind::damaged ||
                   (line.kind == LineKind::text &&
                    (continues_grid(line) || continues_moves(line)))) {
            fail(fmt::format("this looks like part of a tour, but {} is no step or square",
                             excerpt(line.data.front().text)));
        } else if (line.kind == LineKind::text ||
                   (line.kind == LineKind::size && !continues_grid(line))) {
            end_tour();
            grid_.add_title(tokens_);
            has_titles_ = true;
        } else if (line.kind == LineKind::worded_pair) {
            squares_ = {{line.data[1].value, line.data[2].value}};
            add_squares(Notation::worded_pairs);
        } else if (csv_board_ && line.kind == LineKind::numbers) {
            read_csv_row(tokens_, *csv_board_, source_, csv_row_);
            report(judge_(csv_row_));
        } else {
            if (line.titled) end_tour();
            line.kind == LineKind::squares ? read_squares(line.data) : read_numbers(line);
        }
    }

    // A narrow row with one odd cell reads like a title, except that it sits against the grid.
    [[nodiscard]] bool continues_grid(const TourLine& line) const {
        return !line.data.empty() && gap_ == Gap::none && !grid_.empty() &&
               grid_.last_width() == tokens_.size();
    }

    [[nodiscard]] bool continues_moves(const TourLine& line) const {
        return !line.data.empty() && gap_ == Gap::none && !moves_.empty() &&
               starts_with_square(tokens_);
    }

    [[nodiscard]] bool is_named() const { return options_.board && !is_rectangle(*options_.board); }

    // A brace on a line of its own opens a record or a C array, and the next line says which.
    bool read_json(std::string_view text) {
        const bool after_brace = std::exchange(after_brace_, trimmed(text) == "{");
        if (after_brace_) return is_named();
        if (!after_brace && !trimmed(text).starts_with('{')) return false;
        std::string start = (after_brace ? "{" : "") + std::string(text);
        if (!starts_json_object(start)) return false;
        end_tour();
        const auto judge = [this](const SquareList& tour) { return report(judge_(tour)); };
        if (!stopped_) read_json_tours(std::move(start), source_, options_.board, judge);
        return true;
    }

    bool read_header() {
        const std::optional<BoardSize> header = read_csv_header(tokens_);
        if (!header) return false;
        end_tour();
        csv_board_ = header;
        return true;
    }

    void read_squares(Tokens tokens) {
        squares_.clear();
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const Token& token = tokens[i];
            // "e4f2 f2d1" is one move after another, each from where the last one ended.
            const bool repeats = token.starts_run && !squares_.empty() &&
                                 squares_.back() == Square{token.value, token.file};
            if (token.kind == TokenKind::square && !repeats)
                squares_.push_back({token.value, token.file});
            // A number stands beside the square that it numbers; more are a damaged grid.
            if (i > 1 && std::ranges::count(tokens.subspan(i - 2, 3), TokenKind::number,
                                            &Token::kind) == 3) {
                fail("the line mixes step numbers with the names of squares");
            }
        }
        add_squares(Notation::chess);
    }

    void read_numbers(const TourLine& line) {
        splitter_.split(line);
        const bool continues_pairs = moves_.holds(Notation::pairs) && gap_ == Gap::none;
        if (splitter_.read_pairs(continues_pairs, squares_)) {
            add_squares(Notation::pairs);
        } else if (continues_pairs && !splitter_.rows().empty()) {
            fail("this continues a list of pairs, but is no pair of numbers from 0 or 1");
        } else {
            add_rows();
        }
        if (splitter_.closed_list()) gap_ = Gap::blank;
    }

    void add_rows() {
        for (const RowSplitter::Row& row : splitter_.rows()) {
            end_moves();
            const Gap gap = std::exchange(gap_, Gap::none);
            const Gap before = row.starts_list ? Gap::blank : gap;
            if (grid_.is_ended_by(splitter_.cells(row), before, options_.board)) end_grid(true);
            grid_.add(splitter_.cells(row), before);
        }
    }

    void add_squares(Notation notation) {
        end_grid();
        if (moves_.is_ended_by(squares_, notation, std::exchange(gap_, Gap::none))) end_moves();
        moves_.add(squares_, notation, source_.line());
    }

    void end_tour() {
        if (splitter_.has_open_row()) fail("a bracket before this point is never closed");
        splitter_.reset();
        csv_board_.reset();
        end_grid();
        end_moves();
    }

    /// Tries each layout of numbers in turn. "Not a tour" is said only of what one of them
    /// explains.
    void end_grid(bool next_follows = false) {
        if (grid_.empty()) return;
        if (const std::vector<Square> pairs = grid_.as_pairs(); !pairs.empty()) {
            moves_.add(pairs, Notation::pairs, grid_.line());
            end_moves();
        } else if (const std::optional<SquareList> list = grid_.as_square_numbers(options_.board)) {
            report(judge_(*list));
        } else if (!grid_.is_stray(has_titles_)) {
            const StepGrid& numbering = grid_.as_numbering(options_.board, next_follows);
            const Verdict& verdict = judge_(numbering);
            if (!verdict.is_tour && !is_plainly_a_numbering(numbering, options_.board))
                source_.fail(
                    grid_.line(),
                    fmt::format("these numbers are in no layout that is known: {}", known_layouts));
            report(verdict);
        }
        grid_.clear();
    }

    void end_moves() {
        if (!moves_.empty() && !moves_.is_stray()) report(judge_(moves_.route(options_.board)));
        moves_.clear();
    }

    /// Whether more is wanted.
    bool report(const Verdict& verdict) {
        found_ = true;
        stopped_ = stopped_ || !each_(verdict);
        return !stopped_;
    }

    [[noreturn]] void fail(std::string_view cause) const { source_.fail(source_.line(), cause); }

    LineReader& source_;
    const VerifyOptions& options_;
    const std::function<bool(const Verdict&)>& each_;
    Judge judge_;
    // At most one of these two holds anything.
    GridBlock grid_;
    MoveList moves_;
    NamedTours named_;
    RowSplitter splitter_;
    Gap gap_ = Gap::none;
    std::optional<BoardSize> csv_board_;
    bool after_brace_ = false;
    bool has_titles_ = false;
    bool found_ = false;
    bool stopped_ = false;
    // Kept from line to line only for their storage.
    std::vector<Token> tokens_;
    std::vector<Square> squares_;
    StepGrid csv_row_;
};

}  // namespace

void verify_tours(std::istream& in, std::string_view name, const VerifyOptions& options,
                  const std::function<bool(const Verdict&)>& each) {
    LineReader source(in, name);
    Verifier(source, options, each).run();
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
