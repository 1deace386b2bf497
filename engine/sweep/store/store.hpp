// Where layers are kept: in pages of memory or, once the budget has no more, of a scratch file.
//
// A pass empties the bins of one layer as it fills those of the next, so the two together take
// little more than the larger. The page that spills is one that will be needed late: from a layer
// that rests, or else from the newest.
#pragma once

#include <cstring>
#include <functional>
#include <optional>

#include "runtime/file.hpp"
#include "sweep/kernel/counter_format.hpp"
#include "sweep/store/bin.hpp"
#include "sweep/store/page_pool.hpp"

namespace ktour {

using ByteSink = std::function<void(std::span<const std::byte>)>;

/// Any thread may use it, but none may add to a bin while another reads or clears that bin. Nobody
/// holds its lock while waiting for the disk.
class Store final : public Cache {
public:
    /// The bins of one layer, from which the store may spill while they are enrolled.
    struct Bins {
        std::vector<Bin> all;
        /// Nothing more will be added, and it is not needed soon.
        std::atomic<bool> rests{false};
        /// Where the next look for a page to spill begins, and whether there can be none.
        std::size_t next = 0;
        bool is_on_disk = false;
    };

    /// `page_size` is a power of two, and at least the system's. It is sure of `least` pages.
    Store(Memory& memory, Bytes page_size, std::size_t least, std::filesystem::path scratch);
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store() override;

    void enrol(Bins& bins);
    /// Clears them too.
    void withdraw(Bins& bins);

    /// These two throw Error if a page comes back from the disk changed.
    void read(const Bin& bin, std::byte* out);
    /// Hands over a bin a page at a time.
    void stream(const Bin& bin, const ByteSink& sink);
    void clear(Bin& bin);

    [[nodiscard]] Bytes peak_scratch() const { return disk_pages_ << page_bits_; }

    void give_back(Bytes bytes) override;

private:
    friend class BinWriter;
    class Reading;

    [[nodiscard]] Bytes page_size() const { return Bytes{1} << page_bits_; }
    [[nodiscard]] std::size_t pages_of(const Bin& bin) const {
        return (bin.bytes() + page_size() - 1) >> page_bits_;
    }
    [[nodiscard]] std::size_t bytes_of(const Bin& bin, std::size_t page) const {
        return std::min(page_size(), bin.bytes() - (page << page_bits_));
    }
    /// Gives a page its memory, unless another writer is quicker.
    std::byte* furnish(Page& page);
    void read_from_disk(const Page& page, std::span<std::byte> out) const;

    /// Moves some pages to the disk. False if there is none that could go.
    bool spill();
    [[nodiscard]] Bin* begin_spill(Bins& bins, Bin::Spill& spill);
    void end_spill(Bin& bin, Bin::Spill& spill, bool written);

    Memory& memory_;
    const int page_bits_;
    const std::filesystem::path scratch_;
    PagePool pool_;

    std::mutex mutex_;
    /// The oldest first.
    std::vector<Bins*> layers_;
    std::optional<File> file_;
    std::atomic<std::uint64_t> disk_pages_{0};
    std::vector<std::uint64_t> free_places_;
};

/// Adds one block to a bin: its header at once, and its counters in as many pieces as suit.
class BinWriter {
public:
    BinWriter(Store& store, Bin& bin, const BlockHeader& header)
        : store_(store),
          bin_(bin),
          left_(sizeof header + header.bytes()),
          at_(bin.bytes_.fetch_add(left_, std::memory_order_relaxed)) {
        raise(bin.bits_, header.bits);
        raise(bin.most_ends_, header.profile.ends());
        write(std::as_bytes(std::span(&header, 1)));
    }

    // Inlined, so that the header is copied as the three words that it is.
    [[gnu::always_inline]] void write(std::span<const std::byte> bytes) {
        while (!bytes.empty()) {
            if (room_ == 0) turn_page();
            if (bytes.size() <= room_) return copy(bytes);
            const std::size_t count = room_;
            copy(bytes.first(count));
            bytes = bytes.subspan(count);
        }
    }

private:
    static void raise(std::atomic<std::uint32_t>& most, std::uint32_t value) {
        for (std::uint32_t seen = most.load(std::memory_order_relaxed); seen < value;)
            most.compare_exchange_weak(seen, value, std::memory_order_relaxed);
    }

    [[gnu::always_inline]] void copy(std::span<const std::byte> bytes) {
        std::memcpy(std::exchange(next_, next_ + bytes.size()), bytes.data(), bytes.size());
        room_ -= bytes.size();
        // A page that is full may spill from this moment on.
        if (room_ == 0) page_->tally.fetch_add(std::exchange(tally_, 0), std::memory_order_release);
    }

    /// Goes on to the part of the block that lies in its next page.
    void turn_page() {
        const std::size_t number = at_ >> store_.page_bits_;
        const std::size_t used = at_ & (store_.page_size() - 1);
        page_ = bin_.find_page(number);
        if (page_ == nullptr) page_ = &bin_.make_page(number);
        std::byte* const memory = page_->memory.load(std::memory_order_acquire);
        next_ = (memory != nullptr ? memory : store_.furnish(*page_)) + used;
        room_ = std::min<Bytes>(left_, store_.page_size() - used);
        at_ += room_;
        left_ -= room_;
        tally_ += room_;
    }

    Store& store_;
    Bin& bin_;
    /// The bytes of the block beyond the current page, and where they start in the bin.
    Bytes left_;
    Bytes at_;
    Page* page_ = nullptr;
    std::byte* next_ = nullptr;
    std::size_t room_ = 0;
    std::uint64_t tally_ = Page::one_block;
};

}  // namespace ktour
