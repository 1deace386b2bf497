// The one format in which units are stored, for counts, tables and bases. See docs/formats.md.
//
//     ktour checkpoint 3\n
//     one line of JSON: the units, with the positions and the sizes of their layers\n
//     the XXH3 of those two lines\n
//     each bin of each layer, followed by its own XXH3
#pragma once

#include "runtime/file.hpp"
#include "stored/saved.hpp"

namespace ktour {

inline constexpr std::string_view archive_magic = "ktour checkpoint ";
inline constexpr int archive_format = 3;

/// Blocks that stay in their file, and are read from there each time.
class FiledBlocks final : public Blocks {
public:
    struct Extent {
        Bytes offset = 0;
        Bytes bytes = 0;
        /// Where the file has its checksum, unless the whole file has been checked.
        std::optional<Bytes> checksum_at{};
    };

    FiledBlocks(std::shared_ptr<const File> file, std::vector<Extent> extents)
        : file_(std::move(file)), extents_(std::move(extents)) {}

    [[nodiscard]] std::size_t bins() const override { return extents_.size(); }
    [[nodiscard]] Bytes bytes_in(std::size_t bin) const override { return extents_[bin].bytes; }
    /// Throws Error after the last piece, if they do not match their checksum.
    void stream(std::size_t bin, const ByteSink& sink) const override;

private:
    std::shared_ptr<const File> file_;
    std::vector<Extent> extents_;
};

/// The number in a file's first line; nothing if that is not an archive's. Throws Error for an
/// empty file, and for a newer format.
[[nodiscard]] std::optional<int> format_of(const File& file);

/// Of the present format. It checks all but the layers' blocks. Throws Error.
[[nodiscard]] SavedUnits read_archive(const std::shared_ptr<const File>& file);

/// Into an empty file, on all threads. It heeds no halt.
void write_archive(const File& file, const SavedUnits& units, Arena& arena);

[[noreturn]] void throw_damaged(const File& file);

/// The line that starts at an offset, with its end. Throws Error if it has none.
[[nodiscard]] std::string line_at(const File& file, Bytes offset);

}  // namespace ktour
