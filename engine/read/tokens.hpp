// Splits a line of a tour file into numbers, squares, words and punctuation.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ktour {

enum class TokenKind : std::uint8_t {
    number,
    square,  ///< a chess name
    word,
    hole,   ///< '#'
    mark,   ///< what stands for no step: '.', '-', 'x', -1 and the like
    empty,  ///< nothing between two separators
    open,   ///< a bracket
    close,
    semicolon,
    colon,  ///< or '='
};

struct Token {
    TokenKind kind = TokenKind::empty;
    bool after_comma = false;
    /// Whether it is the first of names that touch, as in "e4f2".
    bool starts_run = false;
    int value = 0;  ///< a number, or a square's rank
    int file = 0;   ///< a square's column
    std::string_view text;
};

using Tokens = std::span<const Token>;

/// Replaces the contents of `tokens`, which point into `line`. Returns false if there are far more
/// than the largest tour needs.
[[nodiscard]] bool tokenise(std::string_view line, std::vector<Token>& tokens);

}  // namespace ktour
