// Turns a stream into lines of plain text, so that no reader needs to know about byte-order marks,
// line endings or typographic punctuation. Without a byte-order mark the stream is UTF-8.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ktour {

/// A line's number in its file, from 1.
using LineNumber = std::int64_t;

/// Reads in blocks, and holds no more than a block and a line.
class LineReader {
public:
    /// Enough for a tour of Board::max_area squares on one line.
    static constexpr std::size_t max_line_bytes = std::size_t{16} << 20;

    LineReader(std::istream& in, std::string_view name);

    /// The next line as `plain_text`, valid until the next call. Throws Error for binary input, and
    /// at the end of a file that has nothing but white space.
    [[nodiscard]] std::optional<std::string_view> next();
    /// That of the line last returned.
    [[nodiscard]] LineNumber line() const { return line_; }

    /// These throw Error, naming the file, and any line so far that is not UTF-8.
    [[noreturn]] void fail(LineNumber line, std::string_view cause) const;
    [[noreturn]] void fail(std::string_view cause) const;

private:
    bool read_block();
    [[nodiscard]] std::optional<std::string_view> cut_line();
    [[nodiscard]] std::string advice() const;

    std::istream& in_;
    std::string name_;
    bool begun_ = false;
    bool has_text_ = false;
    /// The iconv descriptor for UTF-16 or UTF-32, and the bytes that it has yet to convert.
    std::shared_ptr<void> converter_;
    std::string block_;
    std::string buffer_;
    std::size_t position_ = 0;  ///< where the next line starts in buffer_
    bool after_return_ = false;
    std::string plain_;
    LineNumber line_ = 0;
    std::optional<LineNumber> not_utf8_;
};

}  // namespace ktour
