#include "read/tour_prose.hpp"

#include "read/layout.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

using Tokens = std::vector<Token>;

/// The fewest values that are plainly a tour's when words stand beside them.
constexpr std::ptrdiff_t many = 4;

bool is_word(const Token& token) { return token.kind == Token::Kind::prose; }
bool parts_runs(const Token& token) { return is_word(token) || token.sign == ':'; }
std::ptrdiff_t values_in(std::span<const Token> tokens) {
    return std::ranges::count_if(tokens, &Token::is_value);
}

/// "(14 moves)" becomes its word, so that its number joins no run.
void drop_remarks(Tokens& tokens) {
    Tokens kept;
    std::optional<std::size_t> open;
    for (const Token& token : tokens) {
        kept.push_back(token);
        if (is_opening(token.sign)) open = kept.size() - 1;
        if (!is_closing(token.sign) || !open) continue;
        const std::span<Token> inside = std::span(kept).subspan(*open);
        const auto word = std::ranges::find_if(inside, is_word);
        if (word != inside.end() && values_in(inside) < many) {
            inside.front() = *word;
            kept.resize(*open + 1);
        }
        open.reset();
    }
    tokens = std::move(kept);
}

/// The "to" of "a1 to b3", and the numbers of "1: a1, 2: b3".
void drop_joiners(Tokens& tokens) {
    std::size_t labels = 0;
    for (std::size_t i = 1; i < tokens.size(); ++i)
        labels += tokens[i].sign == ':' && tokens[i - 1].number >= 0;
    Tokens kept;
    for (const Token& token : tokens) {
        const Token last = kept.empty() ? Token{} : kept.back();
        const bool follows_square =
            last.kind == Token::Kind::square || is_closing(last.sign) || last.sign == ',';
        if (labels >= many && token.sign == ':' && last.number >= 0) {
            kept.pop_back();
        } else if (!is_word(token) || !follows_square ||
                   !is_one_of(token.text, {"to", "then", "and", "/"})) {
            kept.push_back(token);
        }
    }
    tokens = std::move(kept);
}

/// "3:", "Row 3:", and the letter that labels a row on either side.
void drop_label(Tokens& tokens) {
    const std::size_t at = is_word(tokens[0]) ? 1 : 0;
    if (tokens.size() > at + 2 && tokens[at].number >= 0 && tokens[at + 1].sign == ':') {
        const std::span<const Token> rest = std::span(tokens).subspan(at + 2);
        if (std::ranges::none_of(rest, parts_runs) &&
            (values_in(rest) > 1 || rest[0].kind == Token::Kind::square))
            tokens.erase(tokens.begin(), tokens.end() - std::ssize(rest));
        return;
    }
    const auto first = std::ranges::find(tokens, 0, &Token::sign);
    if (first == tokens.end() || !is_word(*first) || first->text.size() > 1 ||
        std::ranges::count(tokens, Token::Kind::number, &Token::kind) < 2)
        return;
    const std::string_view letter = first->text;
    const auto is_letter_again = [&](const Token& token) { return token.text == letter; };
    if (std::ranges::count_if(tokens, parts_runs) == std::ranges::count_if(tokens, is_letter_again))
        std::erase_if(tokens, is_letter_again);
}

}  // namespace

Prose drop_prose(Tokens& tokens, LineNumber line) {
    if (std::ranges::none_of(tokens, parts_runs)) return {};
    const bool ends_in_word = is_word(tokens.back());
    drop_remarks(tokens);
    drop_joiners(tokens);
    drop_label(tokens);
    if (std::ranges::none_of(tokens, parts_runs)) return {};

    std::span<const Token> best;
    for (auto first = tokens.begin();; ++first) {
        const auto end = std::find_if(first, tokens.end(), parts_runs);
        const std::span<const Token> run(first, end);
        const bool is_label = end != tokens.end() && end->sign == ':' && values_in(run) < many;
        if (!is_label && values_in(run) >= values_in(best) &&
            (values_in(run) > 0 || end == tokens.end()))
            best = run;
        if (end == tokens.end()) break;
        first = end;
    }
    const auto word = std::ranges::find_if(tokens, is_word);
    const bool is_alone = std::ranges::count_if(tokens, parts_runs) == 1 && word != tokens.end();
    const Prose prose{true, word != tokens.end() ? word->text : "", is_alone};
    const bool follows_squares =
        ends_in_word && std::ranges::count(best, Token::Kind::square, &Token::kind) > 2;
    if (is_alone &&
        (follows_squares || (values_in(tokens) >= many && values_in(tokens) > values_in(best) + 1)))
        throw Objection{line,
                        fmt::format("this looks like part of a tour, but {} is no step or square",
                                    excerpt(word->text))};
    tokens = Tokens(best.begin(), best.end());
    // A list that goes on below may have nothing but its bracket here.
    const auto opens = std::ranges::count_if(tokens, is_opening, &Token::sign);
    if (values_in(tokens) == 0 && opens <= std::ranges::count_if(tokens, is_closing, &Token::sign))
        tokens.clear();
    return prose;
}

}  // namespace ktour
