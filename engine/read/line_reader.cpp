#include "read/line_reader.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <istream>
#include <utility>

#include "ktour/problem.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 16;

constexpr bool is_ordinary(char c) { return (c >= ' ' && c <= '~') || c == '\t'; }

/// Null for UTF-8.
const char* marked_encoding(std::string_view start) {
    using namespace std::string_view_literals;
    if (start.starts_with("\xff\xfe\0\0"sv) || start.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
    return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ? "UTF-16" : nullptr;
}

}  // namespace

LineReader::LineReader(std::istream& in, std::string_view name) : in_(in), name_(printable(name)) {}

std::string LineReader::advice() const {
    return not_utf8_ ? fmt::format(". Line {} is not UTF-8: save the file as UTF-8", *not_utf8_)
                     : "";
}

void LineReader::fail(LineNumber line, std::string_view cause) const {
    throw Error(fmt::format("{}, line {}: {}{}", name_, line, cause, advice()));
}

void LineReader::fail(std::string_view cause) const {
    throw Error(fmt::format("{}: {}{}", name_, cause, advice()));
}

std::optional<std::string_view> LineReader::next() {
    std::optional<std::string_view> line = cut_line();
    if (!line && !has_text_) fail("the file is empty");
    if (line && !std::ranges::all_of(*line, is_ordinary)) {
        line = plain_ = plain_text(*line);
        if (std::ranges::any_of(plain_,
                                [](char c) { return (c & 0x80) == 0 && !is_ordinary(c); })) {
            not_utf8_.reset();
            fail(line_, "it has control characters, as a binary file does: save it as UTF-8 text");
        }
        if (!is_utf8(plain_)) not_utf8_ = not_utf8_.value_or(line_);
    }
    has_text_ = has_text_ || (line && !trimmed(*line).empty());
    return line;
}

std::optional<std::string_view> LineReader::cut_line() {
    if (position_ == buffer_.size() && !read_block()) return std::nullopt;
    if (after_return_ && position_ < buffer_.size() && buffer_[position_] == '\n') ++position_;
    std::size_t length = 0;
    bool ended = false;
    do {
        const std::string_view rest = std::string_view(buffer_).substr(position_);
        while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') ++length;
        ended = length < rest.size();
        if (length > max_line_bytes)
            fail(line_ + 1, fmt::format("the line is longer than {} MiB", max_line_bytes >> 20));
    } while (!ended && read_block());
    if (!ended && length == 0) return std::nullopt;

    const std::string_view line = std::string_view(buffer_).substr(position_, length);
    position_ += length;
    after_return_ = ended && buffer_[position_++] == '\r';
    ++line_;
    return line;
}

bool LineReader::read_block() {
    buffer_.erase(0, std::exchange(position_, 0));
    const std::size_t left = block_.size();
    block_.resize(left + block_bytes);
    in_.read(block_.data() + left, block_bytes);
    if (in_.bad()) fail("cannot be read");
    block_.resize(left + static_cast<std::size_t>(in_.gcount()));
    if (block_.empty()) return false;
    if (!std::exchange(begun_, true)) {
        if (block_.starts_with("PK\x03\x04"))
            fail("this is a binary file, a workbook or an archive: save the sheet as CSV");
        if (const char* const encoding = marked_encoding(block_)) {
            iconv_t converter = ::iconv_open("UTF-8", encoding);
            if (reinterpret_cast<std::intptr_t>(converter) == -1)
                fail(fmt::format("this system cannot read {}: save the file as UTF-8", encoding));
            converter_.reset(converter, ::iconv_close);
        }
    }
    if (!converter_) {
        buffer_ += std::exchange(block_, {});
        return true;
    }
    char* source = block_.data();
    std::size_t unread = block_.size();
    std::size_t room = 2 * unread;
    buffer_.resize(buffer_.size() + room);
    char* target = buffer_.data() + buffer_.size() - room;
    // A block may end within a character, but the file may not.
    if (::iconv(converter_.get(), &source, &unread, &target, &room) == SIZE_MAX &&
        (errno != EINVAL || block_.size() == left))
        fail("its UTF-16 or UTF-32 text is damaged or cut short");
    buffer_.resize(buffer_.size() - room);
    block_.erase(0, block_.size() - unread);
    return true;
}

}  // namespace ktour
