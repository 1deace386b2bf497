// Text that came from a user: UTF-8, and quoting it safely in messages.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/text.hpp"

namespace ktour {

/// Removes the first character of `text` and returns it, unless it is not valid UTF-8.
[[nodiscard]] std::optional<char32_t> take_character(std::string_view& text);

[[nodiscard]] bool is_utf8(std::string_view text);

/// With its look-alikes replaced: a no-break space by a space, any dash by '-', box drawing by '|',
/// '-' and '+', and so on. Terminal colours go, and bytes that are not UTF-8 stay.
[[nodiscard]] std::string plain_text(std::string_view text);

/// In Unicode's form NFC, in which an accented letter has one spelling.
[[nodiscard]] std::string composed(std::string_view text);

/// Whether it has a letter of any script, or a byte that is not UTF-8 and so may be one.
[[nodiscard]] bool has_letter(std::string_view text);

/// Of the ASCII letters.
[[nodiscard]] std::string lower_case(std::string_view text);

/// Whether each character of `text` is one of those.
[[nodiscard]] constexpr bool only(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == std::string_view::npos;
}

[[nodiscard]] constexpr bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

[[nodiscard]] constexpr bool is_one_of(std::string_view text,
                                       std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, text) != words.end();
}

/// Without the spaces and tabs at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The pieces of `text` between any of the given characters, leaving out empty ones.
[[nodiscard]] std::vector<std::string_view> chunks(std::string_view text, std::string_view any_of);

/// "(1, 2) (3, 4)" becomes "(1,2) (3,4)", which is two words.
[[nodiscard]] std::string without_spaces_in_brackets(std::string_view text);

/// A vertex's name as a list of names has it: in double quotes if it holds a space.
[[nodiscard]] std::string name_in_a_list(std::string_view name);

/// The value of a whole string of digits, held at INT_MAX when it is larger.
[[nodiscard]] std::optional<int> digits_value(std::string_view text);

/// The value of "12", "012", "12.0" or "1.2e+01", as numpy and spreadsheets save a whole number.
/// Held at INT_MAX when it is larger.
[[nodiscard]] std::optional<int> whole_number(std::string_view text);

/// The column that a file's letters name, in either case: "a" is 0, "aa" is 26. Never overflows.
[[nodiscard]] int file_index(std::string_view letters);

// Unlike <cctype>, these do not depend on the locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr char to_lower(char c) { return is_letter(c) ? static_cast<char>(c | 0x20) : c; }

}  // namespace ktour
