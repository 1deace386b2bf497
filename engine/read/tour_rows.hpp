// A tour file as rows of steps or squares, without its prose. They are read as they are needed, so
// that only the tour in hand and a row or two beyond it are held.
#pragma once

#include <deque>

#include "ktour/boards.hpp"
#include "read/tour_tokens.hpp"

namespace ktour {

inline constexpr std::string_view moves_out_of_order =
    "these moves are not in the order of a tour: each must start where the last one ended";

/// A line between two rows.
struct Filler {
    enum class Kind : std::uint8_t {
        blank,
        text,
        rule,
        /// These two may be rules, or rows that were never visited: "-- -- --" and "|  |  |  |".
        dashes,
        empty_cells,
    };
    Kind kind = Kind::blank;
    /// How many cells it would have as a row or a heading. For a rule or a comment, its length.
    std::size_t cells = 0;
};

enum class Gap { none, rule, blank, text };

struct TourRow {
    LineNumber line = 0;
    /// None at the end of the rows.
    std::vector<Token> cells;
    std::vector<Filler> before;
    /// The bracket around it, or ',' for each of "0,0 1,2".
    char bracket = 0;
    /// Whether prose stood beside it.
    bool worded = false;
    std::string first_word;
    /// Whether that is all the prose, and so may be a damaged cell.
    bool has_stray_word = false;
    /// Under the header of `list --format csv`, the size of the board that the row fills.
    std::optional<BoardSize> record;

    [[nodiscard]] bool is_end() const { return cells.empty(); }
    [[nodiscard]] Gap gap() const;
    [[nodiscard]] std::size_t count(Token::Kind kind) const {
        return std::ranges::count(cells, kind, &Token::kind);
    }
    [[nodiscard]] std::size_t values() const {
        return std::ranges::count_if(cells, &Token::is_value);
    }
};

class TourRows {
public:
    TourRows(LineReader& source, const VerifyOptions& options);

    /// The rows end with the file, or where a JSON object starts.
    const TourRow& operator[](std::size_t place);
    /// Drops so many from the front. A grid takes the rules below it along.
    void drop(std::size_t rows, bool with_rules);
    /// At the end of the rows: the start of the JSON object, if one ended them. They then go on.
    [[nodiscard]] std::optional<std::string> take_json();

private:
    bool read_more();
    void add_line(std::string_view text);
    void add_filler(Filler filler);
    void add_rows();
    TourRow& new_row();

    LineReader& source_;
    Tokeniser tokeniser_;
    bool is_graph_;
    /// How many numbers name a square.
    std::size_t arity_;
    Grouper<Token> grouper_;
    std::deque<TourRow> rows_;
    /// What is known of the row to come.
    TourRow next_;
    std::vector<TourRow> spare_;
    std::vector<Token> tokens_;
    std::optional<BoardSize> record_;
    std::optional<std::string> json_;
    bool after_brace_ = false;
};

}  // namespace ktour
