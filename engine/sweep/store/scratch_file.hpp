// The file to which pages spill. Pages that are written together lie side by side, so that they can
// be read back in one transfer too. A file system lets only one thread at a time write to a file,
// or free its pages, so this is several files, its volumes, which grow in turn.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <set>

#include "ktour/report.hpp"
#include "runtime/arena.hpp"
#include "runtime/file.hpp"
#include "runtime/mutex.hpp"

namespace ktour {

/// Any thread may use it. Places are counted in pages. It is made when it is first written.
class ScratchFile {
public:
    /// It adds its size to `on_disk` for as long as it lasts.
    ScratchFile(std::filesystem::path folder, Bytes page_size, std::atomic<Bytes>& on_disk)
        : folder_(std::move(folder)), page_size_(page_size), on_disk_(on_disk) {}
    ~ScratchFile() { on_disk_ -= pages_ * page_size_; }

    /// All but the last must be whole pages. Returns the place of the first. Throws Error.
    [[nodiscard]] std::uint64_t write(std::span<const std::span<const std::byte>> pages);
    void read(std::uint64_t place, std::span<std::byte> out);
    void give_back(std::uint64_t place, std::uint64_t pages);

    /// For when nothing in it will be read again.
    void close(Arena& arena);

    [[noreturn]] void throw_damaged(std::uint64_t place);
    [[nodiscard]] ScratchUse use() const;

private:
    struct Volume {
        std::optional<File> file;
        std::uint64_t pages = 0;
        std::atomic<int> writers{0};
    };

    /// Each takes about a gigabyte a second into the page cache, so these outrun any disk.
    static constexpr std::size_t most_volumes = 16;
    /// A place is its volume's number times this, and the page within that.
    static constexpr std::uint64_t volume_span = std::uint64_t{1} << 48;

    [[nodiscard]] Volume& volume_of(std::uint64_t place) { return volumes_[place / volume_span]; }
    [[nodiscard]] Bytes offset_of(std::uint64_t place) const {
        return place % volume_span * page_size_;
    }
    // These need the lock.
    [[nodiscard]] std::optional<std::uint64_t> take_free(std::uint64_t pages);
    [[nodiscard]] std::uint64_t take_new(std::uint64_t pages);

    const std::filesystem::path folder_;
    const Bytes page_size_;
    std::atomic<Bytes>& on_disk_;
    std::array<Volume, most_volumes> volumes_;

    Mutex mutex_;
    /// The free runs of places, as their lengths by their starts, and the other way round.
    std::map<std::uint64_t, std::uint64_t> free_;
    std::set<std::pair<std::uint64_t, std::uint64_t>> by_length_;
    std::size_t growths_ = 0;
    std::atomic<std::uint64_t> pages_{0};
    std::atomic<Bytes> written_{0};
    std::atomic<Bytes> read_{0};
    std::atomic<std::uint64_t> transfers_{0};
};

}  // namespace ktour
