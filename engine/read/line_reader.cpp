#include "read/line_reader.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <istream>
#include <span>
#include <utility>

#include "ktour/problem.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

// A multiple of every unit's size, so that only the last block can end inside a unit.
constexpr std::size_t block_bytes = std::size_t{1} << 16;
constexpr char32_t dropped = 0xFEFF;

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

constexpr bool is_ordinary(char c) { return (c >= ' ' && c <= '~') || c == '\t'; }

/// A converter if ICU takes the bytes for UTF-16 or UTF-32, and otherwise null.
std::shared_ptr<UConverter> wide_converter(std::string_view start) {
    // ICU gives any bytes this much of a chance.
    constexpr int no_evidence = 10;
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), &start.front(), static_cast<std::int32_t>(start.size()),
                   &status);
    std::int32_t count = 0;
    const UCharsetMatch** const matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* const match : std::span(matches, count)) {
        const std::string name = ucsdet_getName(match, &status);
        if (name.starts_with("UTF-") && name != "UTF-8" &&
            ucsdet_getConfidence(match, &status) > no_evidence)
            return {ucnv_open(name.c_str(), &status), ucnv_close};
    }
    return nullptr;
}

}  // namespace

std::string plain_text(std::string_view text) {
    const auto size = static_cast<std::int32_t>(text.size());
    icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
    if (wide.indexOf(u'\uFFFD') >= 0 && text.find("\uFFFD") == std::string_view::npos)
        wide = icu::UnicodeString(&text.front(), size, "windows-1252");
    icu::UnicodeString plain;
    for (std::int32_t at = 0; at < wide.length(); at = wide.moveIndex32(at, 1)) {
        const std::int32_t colour_code_end =
            wide.compare(at, 2, u"\x1b[") == 0 ? wide.indexOf(u'm', at) : -1;
        const char32_t character =
            colour_code_end < 0 ? plain_character(wide.char32At(at)) : dropped;
        at = std::max(at, colour_code_end);
        if (character != dropped) plain.append(static_cast<UChar32>(character));
    }
    std::string out;
    return plain.toUTF8String(out);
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

bool LineReader::read_block() {
    buffer_.erase(0, position_);
    position_ = 0;
    block_.resize(block_bytes);
    in_.read(block_.data(), block_bytes);
    if (in_.bad()) fail("cannot be read");
    block_.resize(static_cast<std::size_t>(in_.gcount()));
    if (block_.empty()) return false;
    if (!std::exchange(begun_, true)) {
        if (block_.starts_with("PK\x03\x04"))
            fail("this is a binary file, a workbook or an archive: save the sheet as CSV");
        wide_ = wide_converter(block_);
    }
    if (!wide_) {
        buffer_ += block_;
        return true;
    }
    if (block_.size() % ucnv_getMinCharSize(wide_.get()) != 0)
        fail("this is a binary file, or wide text that is cut short");
    std::u16string units(block_.size() + 1, 0);
    char16_t* end = units.data();
    const char* source = block_.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(wide_.get(), &end, end + units.size(), &source, source + block_.size(), nullptr,
                   0, &status);
    icu::UnicodeString(units.data(), static_cast<std::int32_t>(end - units.data()))
        .toUTF8String(buffer_);
    return true;
}

}  // namespace ktour
