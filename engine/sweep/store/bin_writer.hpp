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

/// Fills a stretch, or a part of one, in as many pieces as suit.
class BinWriter {
public:
    /// Reserves a block's stretch, and writes its header.
    BinWriter(Store& store, Bin& bin, const BlockHeader& header, bool is_large = false)
        : store_(store),
          stretch_{&bin, 0, sizeof header + header.bytes()},
          left_(stretch_.bytes),
          at_(stretch_.at = bin.bytes_.fetch_add(left_, std::memory_order_relaxed)) {
        raise(bin.bits_, header.bits);
        raise(bin.most_ends_, header.profile.ends());
        if (is_large || left_ >= store.large_block_)
            large_ = &bin.note_large({header, &store, &bin, at_});
        write(std::as_bytes(std::span(&header, 1)));
    }

    /// Hands the next bytes to another writer, which any thread may use. This one must have written
    /// only the header.
    [[nodiscard]] BinWriter split_off(Bytes bytes) {
        if (room_ > 0) {
            at_ -= room_;
            left_ += room_;
            tally_ -= std::exchange(room_, 0);
            book();
        }
        left_ -= bytes;
        return {store_, {stretch_.bin, std::exchange(at_, at_ + bytes), bytes}};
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
        if (room_ == 0) book();
    }

    /// A page that is full may spill from this moment on.
    void book() { page_->tally.fetch_add(std::exchange(tally_, 0), std::memory_order_release); }

    /// Goes on to the part of the stretch that lies in its next page.
    void turn_page() {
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
