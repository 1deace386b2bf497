// Turns a stream in any usual encoding into lines of plain UTF-8, so that no reader needs to know
// about byte-order marks, line endings or typographic punctuation. ICU does the decoding.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct UConverter;

namespace ktour {

/// Text with its look-alikes replaced: a no-break space by a space, any dash by '-', box drawing
/// by '|', '-' and '+', and so on. Text that is not UTF-8 is taken as Windows-1252.
[[nodiscard]] std::string plain_text(std::string_view text);

/// Reads in blocks, and holds no more than a block and a line.
class LineReader {
public:
    /// Enough for a tour of Board::max_area squares on one line.
    static constexpr std::size_t max_line_bytes = std::size_t{16} << 20;

    LineReader(std::istream& in, std::string_view name);

    /// The next line as plain text, valid until the next call. Throws Error for binary input.
    [[nodiscard]] std::optional<std::string_view> next();
    /// The number of the line last returned, from 1.
    [[nodiscard]] std::int64_t line() const { return line_; }

    /// Throws Error, naming the file and the line.
    [[noreturn]] void fail(std::int64_t line, std::string_view cause) const;
    /// Throws Error, naming the file.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    bool read_block();
    [[nodiscard]] std::string_view cleaned(std::string_view raw);

    std::istream& in_;
    std::string name_;
    bool begun_ = false;
    /// For UTF-16 and UTF-32.
    std::shared_ptr<UConverter> wide_;
    std::string block_;
    std::string buffer_;
    std::size_t position_ = 0;  ///< where the next line starts in buffer_
    bool after_return_ = false;
    std::string cleaned_;
    std::int64_t line_ = 0;
};

}  // namespace ktour
