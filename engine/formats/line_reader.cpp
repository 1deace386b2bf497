#include "formats/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <istream>

#include "formats/text.hpp"
#include "ktour/problem.hpp"

namespace ktour {
namespace {

// A multiple of every unit's size, so that only the last block can end inside a unit.
constexpr std::size_t block_bytes = std::size_t{1} << 16;
constexpr char32_t dropped = 0xFEFF;
constexpr char32_t replacement = 0xFFFD;

char32_t from_windows_1252(char byte) {
    constexpr std::u32string_view from_0x80 = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
    const auto value = static_cast<unsigned char>(byte);
    return value >= 0x80 && value < 0xA0 ? from_0x80[value - 0x80] : value;
}

constexpr bool is_among(char32_t c, std::u32string_view set) {
    return set.find(c) != std::u32string_view::npos;
}

char32_t plain_character(char32_t c) {
    if (c == '\f' || c == '\v') return ' ';
    if (c == 0x1A) return dropped;  // DOS ends a text file with it
    if (c < 0x80) return c;
    if ((c >= 0x2000 && c <= 0x200A) || is_among(c, U"\u00A0\u202F\u205F\u3000")) return ' ';
    if ((c >= 0x200B && c <= 0x200F) || is_among(c, U"\u00AD\u2060\uFE0E\uFE0F")) return dropped;
    if ((c >= 0x2010 && c <= 0x2015) || is_among(c, U"−─━═")) return '-';
    if (is_among(c, U"│┃║")) return '|';
    if (c >= 0x2500 && c <= 0x2570) return '+';
    if (is_among(c, U"→⇒⟶➔➜➝➞➡»")) return '>';
    if (is_among(c, U"‘’“”„")) return '"';
    if (c == U'×') return 'x';
    if (c == U'、') return ',';
    if (c >= 0xFF01 && c <= 0xFF5E) return c - 0xFF01 + '!';  // full-width forms
    return c;
}

// The length of the terminal colour code that starts the text, or 0.
std::size_t colour_code_length(std::string_view text) {
    if (!text.starts_with("\x1b[")) return 0;
    const std::size_t end = text.find_first_not_of("0123456789;", 2);
    return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
}

constexpr bool is_ordinary(char c) { return (c >= ' ' && c <= '~') || c == '\t'; }

}  // namespace

std::string plain_text(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        if (const std::size_t length = colour_code_length(text)) {
            text.remove_prefix(length);
            continue;
        }
        std::optional<char32_t> character = take_character(text);
        if (!character) {
            character = from_windows_1252(text.front());
            text.remove_prefix(1);
        }
        const char32_t plain = plain_character(*character);
        if (plain != dropped) append_utf8(plain, out);
    }
    return out;
}

LineReader::LineReader(std::istream& in, std::string_view name) : in_(in), name_(printable(name)) {}

void LineReader::fail(std::int64_t line, std::string_view cause) const {
    throw Error(fmt::format("{}, line {}: {}", name_, line, cause));
}

void LineReader::fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}", name_, cause));
}

std::optional<std::string_view> LineReader::next() {
    if (position_ == buffer_.size() && !read_block()) return std::nullopt;
    if (after_return_ && buffer_[position_] == '\n') ++position_;
    std::size_t length = 0;
    bool ordinary = true;
    bool ended = false;
    do {
        const std::string_view rest = std::string_view(buffer_).substr(position_);
        for (; length < rest.size(); ++length) {
            if (is_ordinary(rest[length])) continue;
            ended = rest[length] == '\n' || rest[length] == '\r';
            if (ended) break;
            if (rest[length] == '\0') fail(line_ + 1, "this is a binary file, not text");
            ordinary = false;
        }
        if (length > max_line_bytes) {
            fail(line_ + 1, fmt::format("the line is longer than {} MiB", max_line_bytes >> 20));
        }
    } while (!ended && read_block());
    if (!ended && length == 0) return std::nullopt;

    const std::string_view raw = std::string_view(buffer_).substr(position_, length);
    position_ += length;
    after_return_ = ended && buffer_[position_++] == '\r';
    ++line_;
    return ordinary ? raw : cleaned(raw);
}

std::string_view LineReader::cleaned(std::string_view raw) {
    cleaned_ = plain_text(raw);
    const auto is_control = [](char c) { return (c & 0x80) == 0 && !is_ordinary(c); };
    if (std::ranges::any_of(cleaned_, is_control)) {
        fail(line_, "this is a binary file, not text: it holds control characters");
    }
    return cleaned_;
}

// Without a byte-order mark, wide text shows itself by where the zero bytes of its ASCII fall.
LineReader::Encoding LineReader::detect_encoding(std::string_view start) {
    using namespace std::string_view_literals;
    if (start.starts_with("\xFF\xFE\0\0"sv)) return {4, false};
    if (start.starts_with("\0\0\xFE\xFF"sv)) return {4, true};
    if (start.starts_with("\xFF\xFE")) return {2, false};
    if (start.starts_with("\xFE\xFF")) return {2, true};
    const auto mostly_zero = [start](std::size_t offset, std::size_t stride) {
        std::size_t zeros = 0;
        for (std::size_t i = offset; i < start.size(); i += stride) zeros += start[i] == '\0';
        return 3 * zeros > start.size() / stride;
    };
    if (mostly_zero(2, 4) && mostly_zero(3, 4) && !mostly_zero(0, 4)) return {4, false};
    if (mostly_zero(0, 4) && mostly_zero(1, 4) && !mostly_zero(3, 4)) return {4, true};
    if (mostly_zero(1, 2)) return {2, false};
    if (mostly_zero(0, 2)) return {2, true};
    return {};
}

bool LineReader::read_block() {
    buffer_.erase(0, position_);
    position_ = 0;
    block_.resize(block_bytes);
    in_.read(block_.data(), block_bytes);
    if (in_.bad()) fail("cannot be read");
    block_.resize(static_cast<std::size_t>(in_.gcount()));
    if (!encoding_) {
        if (block_.starts_with("PK\x03\x04")) {
            fail("this is a binary file, a workbook or an archive: save the sheet as CSV");
        }
        encoding_ = detect_encoding(block_);
    }
    const std::size_t before = buffer_.size();
    if (encoding_->unit_bytes == 1) {
        buffer_ += block_;
    } else {
        append_wide_block();
    }
    return buffer_.size() > before;
}

void LineReader::append_wide_block() {
    const std::size_t width = encoding_->unit_bytes;
    if (block_.size() % width != 0) {
        fail(fmt::format("this is a binary file, or UTF-{} text that is cut short", 8 * width));
    }
    for (std::size_t at = 0; at < block_.size(); at += width) {
        char32_t unit = 0;
        for (std::size_t i = 0; i < width; ++i) {
            const char byte = block_[at + (encoding_->big_endian ? i : width - 1 - i)];
            unit = unit << 8 | static_cast<unsigned char>(byte);
        }
        const bool is_high = unit >= 0xD800 && unit < 0xDC00;
        const bool is_low = unit >= 0xDC00 && unit < 0xE000;
        if (high_surrogate_ != 0 && is_low) {
            append_utf8(0x10000 + ((high_surrogate_ & 0x3FF) << 10 | (unit & 0x3FF)), buffer_);
        } else {
            if (high_surrogate_ != 0) append_utf8(replacement, buffer_);
            if (!is_high) append_utf8(is_low || unit > 0x10FFFF ? replacement : unit, buffer_);
        }
        high_surrogate_ = is_high ? unit : 0;
    }
}

}  // namespace ktour
