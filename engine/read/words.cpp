#include "read/words.hpp"

#include <fmt/format.h>

#include "read/layout.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

/// Where the quote that starts `text` closes; 0 if it is only an apostrophe.
std::size_t closing_quote(std::string_view text, const Signs& signs) {
    for (std::size_t at = 1; at < text.size(); ++at) {
        if (text[at] != text[0]) continue;
        const char next = at + 1 < text.size() ? text[at + 1] : ' ';
        if (next == ' ' || next == ':' || signs.has(next)) return at;
        if (next != text[0]) return 0;
        ++at;
    }
    return 0;
}

std::size_t word_length(std::string_view text, const Signs& signs) {
    std::size_t end = 1;
    for (; end < text.size() && text[end] != ' '; ++end) {
        if (!signs.has(text[end])) continue;
        if (!is_opening(text[end])) break;
        std::size_t close = end + 1;
        while (close < text.size() && text[close] != ' ' && !signs.has(text[close])) ++close;
        if (close == text.size() || !is_closing(text[close]) || !is_letter(text[0])) break;
        end = close;
    }
    return end;
}

}  // namespace

void cut_words(std::string_view line, const Signs& signs, std::vector<Word>& words) {
    words.clear();
    for (int space = 0; !line.empty();) {
        const char first = line.front();
        std::size_t length = 1;
        if (first == ' ') {
            ++space;
        } else if (signs.has(first)) {
            words.push_back({line.substr(0, 1), first, false, std::exchange(space, 0)});
        } else {
            const std::size_t close =
                first == '"' || first == '\'' ? closing_quote(line, signs) : 0;
            length = close > 0 ? close + 1 : word_length(line, signs);
            words.push_back({close > 0 ? line.substr(1, close - 1) : line.substr(0, length), 0,
                             close > 0, std::exchange(space, 0)});
        }
        line.remove_prefix(length);
    }
}

bool is_rule(std::string_view line) {
    line = trimmed(line);
    if (line.starts_with("```") || line.starts_with("~~~")) return true;
    return only(line, "-=~+|: \t") && !only(line, "|: \t");
}

void refuse_sheet_errors(std::string_view line, LineNumber number) {
    if (!has(line, "#") || trimmed(line).starts_with("# ")) return;
    for (const char* const error :
         {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}) {
        if (has(line, error)) throw Objection{number, excerpt(error) + " is a spreadsheet's error"};
    }
}

bool counts_as_labels(std::span<const int> numbers) {
    if (numbers.size() < 2) return false;
    const int least = std::min(numbers.front(), numbers.back());
    const int stride = numbers.front() < numbers.back() ? 1 : -1;
    const auto breaks = [stride](int a, int b) { return std::int64_t{b} - a != stride; };
    return (least == 0 || least == 1) &&
           std::ranges::adjacent_find(numbers, breaks) == numbers.end();
}

std::vector<Line> read_lines(LineReader& source, std::size_t most_bytes) {
    std::vector<Line> lines;
    std::size_t bytes = 0;
    while (const std::optional<std::string_view> text = source.next()) {
        bytes += text->size() + 1;
        if (bytes > most_bytes)
            source.fail(
                fmt::format("the file is too large: the limit is {} MiB", most_bytes >> 20));
        lines.push_back({source.line(), std::string(*text)});
    }
    return lines;
}

}  // namespace ktour
