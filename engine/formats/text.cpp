#include "formats/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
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
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        text.remove_prefix(1);
        return lead;
    }
    const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return std::nullopt;
    char32_t value = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xC0) != 0x80) return std::nullopt;
        value = value << 6 | (byte & 0x3F);
    }
    constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = value >= 0xD800 && value < 0xE000;
    if (value < smallest[length] || value > 0x10FFFF || is_surrogate) return std::nullopt;
    text.remove_prefix(length);
    return value;
}

void append_utf8(char32_t character, std::string& out) {
    if (character < 0x80) {
        out += static_cast<char>(character);
        return;
    }
    const int trailing = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    out += static_cast<char>((0xFF80U >> trailing) | (character >> (6 * trailing)));
    for (int i = trailing - 1; i >= 0; --i) {
        out += static_cast<char>(0x80 | ((character >> (6 * i)) & 0x3F));
    }
}

std::string printable(std::string_view user_text) {
    std::string out;
    while (!user_text.empty()) {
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
            append_utf8(*character, out);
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
