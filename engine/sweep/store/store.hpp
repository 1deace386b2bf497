// Where layers rest between legs: in bins, each a stream of bytes kept in pages of memory or, once
// those run out, of a scratch file.
//
// A leg empties the bins of one layer as it fills those of the next, so the two together take
// little more than the larger. The pages that one gives back are those that the other takes.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/file.hpp"
#include "runtime/machine.hpp"
#include "runtime/mapping.hpp"
#include "runtime/scratch.hpp"

namespace ktour {

struct Page {
    /// Its number in memory or in the scratch file.
    std::uint64_t place = 0;
    bool on_disk = false;
    std::uint64_t checksum = 0;
};

struct Bin {
    std::vector<Page> full;
    /// The page being filled, always in memory.
    std::optional<Page> tail;
    Bytes bytes = 0;
};

/// Different bins may be used at once.
class Store {
public:
    /// `bins` is the most that can be in use at a time; each is sure of a page in `memory`.
    Store(Bytes memory, Bytes page_size, std::size_t bins, std::filesystem::path scratch);

    void append(Bin& bin, std::span<const std::byte> bytes);
    /// Copies a bin to `out`. Throws Error if a page comes back from the disk changed.
    void read(const Bin& bin, std::byte* out) const;
    /// Hands over a bin a page at a time.
    void stream(const Bin& bin, const std::function<void(std::span<const std::byte>)>& sink) const;
    void release(Bin& bin);

    /// Gives up memory, by spilling from `bins`, which are all that are in use.
    void shrink(Bytes memory, const std::vector<Bin*>& bins);

    /// Spills from `bins` until they have no more than `kept` in memory.
    void evict(const std::vector<Bin*>& bins, Bytes kept);

    /// The least memory that it can work in.
    [[nodiscard]] Bytes floor() const { return tails_ * page_size_; }
    [[nodiscard]] Bytes peak_scratch() const { return disk_pages_ * page_size_; }

private:
    [[nodiscard]] std::span<std::byte> memory_of(const Page& page) const;
    /// A page of memory; for a bin that has one already, only if the tails of all others still fit.
    std::optional<Page> take(bool replaces_full_page);
    Page spill(const Page& page);
    /// Moves a full page from memory to the disk.
    void push_out(Page& page);
    void read_page(const Page& page, std::span<std::byte> out) const;

    Bytes page_size_;
    std::size_t tails_;
    std::filesystem::path scratch_;
    Mapping memory_;

    std::mutex mutex_;
    std::size_t capacity_;
    std::size_t touched_ = 0;
    std::size_t full_in_memory_ = 0;
    std::vector<std::uint64_t> free_memory_;
    std::optional<File> file_;
    std::uint64_t disk_pages_ = 0;
    std::vector<std::uint64_t> free_disk_;
};

}  // namespace ktour
