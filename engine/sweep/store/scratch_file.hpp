// The file to which pages spill. Pages that are written together lie side by side, so that they can
// be read back in one transfer too.
#pragma once

#include <atomic>
#include <map>
#include <set>

#include "ktour/report.hpp"
#include "runtime/file.hpp"
#include "runtime/mutex.hpp"

namespace ktour {

/// Any thread may use it. Places are counted in pages. It is made when it is first written.
class ScratchFile {
public:
    ScratchFile(std::filesystem::path folder, Bytes page_size)
        : folder_(std::move(folder)), page_size_(page_size) {}

    /// All but the last must be whole pages. Returns the place of the first. Throws Error.
    [[nodiscard]] std::uint64_t write(std::span<const std::span<const std::byte>> pages);
    void read(std::uint64_t place, std::span<std::byte> out);
    void give_back(std::uint64_t place, std::uint64_t pages);

    /// For when nothing in it will be read again.
    void close() { file_.reset(); }

    [[noreturn]] void throw_damaged() const;
    [[nodiscard]] ScratchUse use() const;

private:
    [[nodiscard]] std::uint64_t take(std::uint64_t pages);

    const std::filesystem::path folder_;
    const Bytes page_size_;
    std::optional<File> file_;

    Mutex mutex_;
    /// The free runs of places, as their lengths by their starts, and the other way round.
    std::map<std::uint64_t, std::uint64_t> free_;
    std::set<std::pair<std::uint64_t, std::uint64_t>> by_length_;
    std::atomic<std::uint64_t> end_{0};
    std::atomic<Bytes> written_{0};
    std::atomic<Bytes> read_{0};
    std::atomic<std::uint64_t> transfers_{0};
};

}  // namespace ktour
