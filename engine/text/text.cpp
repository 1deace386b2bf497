#include "text/text.hpp"

#include <fmt/format.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstdint>

namespace ktour {
namespace {

// These break a line, reorder it on screen, or are forbidden in XML.
constexpr bool is_unsafe_beyond_ascii(char32_t c) {
    return (c >= 0x80 && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

constexpr int held_at_int_max(std::int64_t value) {
    return static_cast<int>(std::min<std::int64_t>(value, INT_MAX));
}

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
    if (text.empty()) return std::nullopt;
    const auto size = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    std::int32_t length = 0;
    UChar32 character = 0;
    U8_NEXT(bytes, length, size, character);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's own
    if (character < 0) return std::nullopt;
    text.remove_prefix(length);
    return character;
}

std::string printable(std::string_view user_text) {
    std::string out;
    while (!user_text.empty()) {
        const std::string_view rest = user_text;
        const std::optional<char32_t> character = take_character(user_text);
        if (!character) {
            out += fmt::format("\\x{:02x}", static_cast<unsigned char>(user_text.front()));
            user_text.remove_prefix(1);
        } else if (*character == '\n' || *character == '\r' || *character == '\t') {
            out += *character == '\n' ? "\\n" : *character == '\r' ? "\\r" : "\\t";
        } else if (*character < ' ' || *character == 0x7F) {
            out += fmt::format("\\x{:02x}", std::uint32_t{*character});
        } else if (is_unsafe_beyond_ascii(*character)) {
            out += fmt::format("\\u{:04x}", std::uint32_t{*character});
        } else {
            out += rest.substr(0, rest.size() - user_text.size());
        }
    }
    return out;
}

std::string excerpt(std::string_view user_text) {
    std::size_t length = 40;
    if (user_text.size() <= length) return fmt::format("'{}'", printable(user_text));
    while (length > 0 && (user_text[length] & 0xC0) == 0x80) --length;
    return fmt::format("'{}...'", printable(user_text.substr(0, length)));
}

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    if (first == std::string_view::npos) return text.substr(0, 0);
    return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::vector<std::string_view> chunks(std::string_view text, std::string_view any_of) {
    std::vector<std::string_view> pieces;
    for (std::size_t at = text.find_first_not_of(any_of); at != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(any_of, at);
        pieces.push_back(text.substr(at, end - at));
        at = text.find_first_not_of(any_of, end);
    }
    return pieces;
}

std::string without_spaces_in_brackets(std::string_view text) {
    std::string out;
    int depth = 0;
    for (const char c : text) {
        depth = std::max(0, depth + (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0));
        if (depth == 0 || c != ' ') out += c;
    }
    return out;
}

std::optional<int> digits_value(std::string_view text) {
    if (text.empty()) return std::nullopt;
    int value = 0;
    for (const char c : text) {
        if (!is_digit(c)) return std::nullopt;
        value = held_at_int_max(std::int64_t{value} * 10 + (c - '0'));
    }
    return value;
}

std::optional<int> whole_number(std::string_view text) {
    if (const std::optional<int> plain = digits_value(text)) return plain;
    if (text.empty() || !is_digit(text.front())) return std::nullopt;
    double value = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(&text.front(), last, value);
    if (error != std::errc{} || end != last || value != std::floor(value)) return std::nullopt;
    return static_cast<int>(std::min<double>(value, INT_MAX));
}

int file_index(std::string_view letters) {
    int number = 0;
    for (const char c : letters) {
        number = held_at_int_max(std::int64_t{number} * 26 + (to_lower(c) - 'a' + 1));
    }
    return number - 1;
}

}  // namespace ktour
