#include "text/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace ktour {
namespace {

// These break a line, reorder it on screen, or are forbidden in XML.
constexpr bool is_unsafe_beyond_ascii(char32_t c) {
    return (c >= 0x80 && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xFFFE || c == 0xFFFF;
}

constexpr std::optional<std::string_view> plain_form(char32_t c) {
    const auto is_among = [c](std::u32string_view set) { return set.find(c) != set.npos; };
    if (c == '\f' || c == '\v') return " ";
    if (c == 0x1A) return "";  // DOS ends a text file with it
    if (c < 0x80) return {};
    if ((c >= 0x2000 && c <= 0x200A) || is_among(U"\u00A0\u202F\u205F\u3000")) return " ";
    if ((c >= 0x200B && c <= 0x200F) || is_among(U"\u00AD\u2060\uFE0E\uFE0F\uFEFF")) return "";
    if ((c >= 0x2010 && c <= 0x2015) || is_among(U"−─━═")) return "-";
    if (is_among(U"│┃║")) return "|";
    if (c >= 0x2500 && c <= 0x2570) return "+";
    if (is_among(U"→⇒⟶➔➜➝➞➡")) return "->";
    if (is_among(U"↔⇔⟷")) return "<->";
    if (c == U'←') return "<-";
    if (c == U'»') return ">";
    if (is_among(U"‘’“”„")) return "\"";
    if (c == U'×') return "x";
    if (c == U'、') return ",";
    return {};
}

const utf8proc_uint8_t* units_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

constexpr int held_at_int_max(std::int64_t value) {
    return static_cast<int>(std::min<std::int64_t>(value, INT_MAX));
}

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
    if (text.empty()) return std::nullopt;
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(units_of(text), std::ssize(text), &character);
    if (length < 0) return std::nullopt;
    text.remove_prefix(length);
    return character;
}

bool is_utf8(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return true;
    while (take_character(text)) {
    }
    return text.empty();
}

std::string composed(std::string_view text) {
    utf8proc_uint8_t* result = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(units_of(text), std::ssize(text), &result, UTF8PROC_COMPOSE);
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, &std::free);
    return length < 0 ? std::string(text) : std::string(result, result + length);
}

bool has_letter(std::string_view text) {
    while (!text.empty()) {
        const std::optional<char32_t> character = take_character(text);
        if (!character) return true;
        const int kind = utf8proc_category(static_cast<utf8proc_int32_t>(*character));
        if (kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_LO) return true;
    }
    return false;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), to_lower);
    return lower;
}

std::string plain_text(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::size_t colour_end = text.starts_with("\x1b[") ? text.find('m') : 0;
        if (colour_end > 0 && colour_end != std::string_view::npos) {
            text.remove_prefix(colour_end + 1);
            continue;
        }
        const std::string_view before = text;
        const std::optional<char32_t> character = take_character(text);
        if (!character) text.remove_prefix(1);
        const std::string_view own = before.substr(0, before.size() - text.size());
        if (character && *character >= 0xFF01 && *character <= 0xFF5E) {
            plain += static_cast<char>(*character - 0xFF01 + '!');  // a full-width form
        } else {
            plain += character ? plain_form(*character).value_or(own) : own;
        }
    }
    return plain;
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

std::string name_in_a_list(std::string_view name) {
    return has(name, " ") ? fmt::format("\"{}\"", name) : std::string(name);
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
