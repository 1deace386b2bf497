// Adding blocks to a bin, without a lock.
#pragma once

#include <cstring>

#include "sweep/store/store.hpp"

namespace ktour {

/// The stretch of a bin that one block has, with its header.
struct Stretch {
    Bin* bin = nullptr;
    Bytes at = 0;
    Bytes bytes = 0;
};

/// Fills a stretch, or a part of one, in as many pieces as suit. It must then be closed.
class BinWriter {
public:
    /// Reserves a block's stretch, which is to get the header and then the counters.
    BinWriter(Store& store, Bin& bin, const BlockHeader& header, bool is_large = false)
        : store_(store),
          stretch_{&bin, 0, sizeof header + header.bytes()},
          left_(stretch_.bytes),
          at_(stretch_.at = bin.bytes_.fetch_add(left_, std::memory_order_relaxed)) {
        raise(bin.bits_, header.bits);
        raise(bin.most_ends_, header.profile.ends());
        if (is_large || left_ >= store.large_block_)
            large_ = &bin.note_large({header, &store, &bin, at_});
    }

    // These two are hints, to be given in this order before the first write.
    void prefetch_page() const {
        __builtin_prefetch(stretch_.bin->find_page(at_ >> store_.page_bits_), 1);
    }
    void prefetch_place() {
        constexpr std::size_t line = 64;
        turn_page();
        for (std::size_t at = 0; at < room_ + line - 1; at += line)
            __builtin_prefetch(next_ + std::min(at, room_ - 1), 1);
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

    /// Books what it has written. A page that is full may spill from this moment on.
    void close() {
        at_ -= room_;
        left_ += room_;
        tally_ -= std::exchange(room_, 0);
        if (page_ != nullptr)
            std::exchange(page_, nullptr)
                ->tally.fetch_add(std::exchange(tally_, 0), std::memory_order_release);
    }

    /// Closes this, and hands its next bytes to another writer, which any thread may use.
    [[nodiscard]] BinWriter split_off(Bytes bytes) {
        close();
        left_ -= bytes;
        return {store_, {stretch_.bin, std::exchange(at_, at_ + bytes), bytes}};
    }

    [[nodiscard]] const Stretch& stretch() const { return stretch_; }
    /// Null for a small block.
    [[nodiscard]] const LargeBlock* large() const { return large_; }

private:
    BinWriter(Store& store, Stretch part)
        : store_(store), stretch_(part), left_(part.bytes), at_(part.at), tally_(0) {}

    static void raise(std::atomic<std::uint32_t>& most, std::uint32_t value) {
        for (std::uint32_t seen = most.load(std::memory_order_relaxed); seen < value;)
            most.compare_exchange_weak(seen, value, std::memory_order_relaxed);
    }

    [[gnu::always_inline]] void copy(std::span<const std::byte> bytes) {
        std::memcpy(std::exchange(next_, next_ + bytes.size()), bytes.data(), bytes.size());
        room_ -= bytes.size();
    }

    /// Goes on to the part of the stretch that lies in its next page.
    void turn_page() {
        close();
        const std::size_t number = at_ >> store_.page_bits_;
        const std::size_t used = at_ & (store_.page_size() - 1);
        page_ = stretch_.bin->find_page(number);
        if (page_ == nullptr) page_ = &stretch_.bin->make_page(number);
        std::byte* const memory = page_->memory.load(std::memory_order_acquire);
        next_ = (memory != nullptr ? memory : store_.furnish(*page_)) + used;
        room_ = std::min<Bytes>(left_, store_.page_size() - used);
        at_ += room_;
        left_ -= room_;
        tally_ += room_;
    }

    Store& store_;
    Stretch stretch_;
    /// The bytes of the stretch beyond the current page, and where they start in the bin.
    Bytes left_;
    Bytes at_;
    const LargeBlock* large_ = nullptr;
    Page* page_ = nullptr;
    std::byte* next_ = nullptr;
    std::size_t room_ = 0;
    std::uint64_t tally_ = Page::one_block;
};

}  // namespace ktour
