// What each word of a line of a tour file is: a step, a square, a mark or prose.
#pragma once

#include <unordered_map>

#include "ktour/tours.hpp"
#include "read/words.hpp"

namespace ktour {

struct Token {
    enum class Kind : std::uint8_t {
        empty,  ///< nothing between two separators
        number,
        square,  ///< a chess name, whose `square` has its rank for a row, or a vertex's name
        hole,
        mark,   ///< what stands for no step: '.', '-', -1 and the like
        cross,  ///< such a mark that as often stands for a hole: 'X' or a solid block
        prose,
        sign,  ///< a separator, a bracket, or ':', which also stands for '='
    };

    Kind kind = Kind::empty;
    char sign = 0;
    /// How wide the gap before it is.
    int space = 0;
    /// Of a number, and of a vertex that is named by one. Otherwise -1.
    int number = -1;
    Square square{};
    /// It lasts only as long as its line.
    std::string_view text{};

    [[nodiscard]] bool is_value() const { return kind == Kind::number || kind == Kind::square; }
};

class Tokeniser {
public:
    explicit Tokeniser(const VerifyOptions& options);

    /// Replaces `tokens`. A comment is left out.
    void cut(std::string_view line, std::vector<Token>& tokens);

private:
    void cut_board_line(std::string_view line, std::vector<Token>& tokens);
    /// A vertex's name may have any characters, so the known names decide where words end.
    void cut_graph_line(std::string_view line, std::vector<Token>& tokens);
    [[nodiscard]] std::optional<Token> vertex_at(std::string_view text) const;

    std::string hole_;
    std::unordered_map<std::string, int> vertices_;
    /// Of the vertices' names, from the longest.
    std::vector<std::size_t> lengths_;
    std::vector<Word> words_;
    std::string line_;
};

}  // namespace ktour
