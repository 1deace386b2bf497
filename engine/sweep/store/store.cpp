#include "sweep/store/store.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ranges>
#include <utility>

#include "runtime/digest.hpp"

namespace ktour {

Store::Store(Bytes memory, Bytes page_size, std::size_t bins, std::filesystem::path scratch)
    : page_size_(page_size),
      tails_(bins),
      scratch_(std::move(scratch)),
      capacity_(std::max<std::size_t>(memory / page_size, bins)) {
    memory_.grow(capacity_ * page_size_);
}

std::span<std::byte> Store::memory_of(const Page& page) const {
    return memory_.bytes().subspan(page.place * page_size_, page_size_);
}

std::optional<Page> Store::take(bool replaces_full_page) {
    const std::lock_guard lock(mutex_);
    if (replaces_full_page) {
        if (full_in_memory_ + tails_ >= capacity_) return {};
        ++full_in_memory_;
    }
    if (free_memory_.empty()) return Page{touched_++};
    const Page page{free_memory_.back()};
    free_memory_.pop_back();
    return page;
}

Page Store::spill(const Page& page) {
    Page spilled{0, true, digest_of(memory_of(page))};
    {
        const std::lock_guard lock(mutex_);
        if (!file_) file_ = open_scratch(scratch_);
        if (free_disk_.empty()) free_disk_.push_back(disk_pages_++);
        spilled.place = free_disk_.back();
        free_disk_.pop_back();
    }
    file_->write_at(spilled.place * page_size_, memory_of(page));
    return spilled;
}

void Store::append(Bin& bin, std::span<const std::byte> bytes) {
    if (!bin.tail) bin.tail = take(false);
    while (!bytes.empty()) {
        const std::size_t used = bin.bytes - bin.full.size() * page_size_;
        const std::size_t count = std::min<std::size_t>(bytes.size(), page_size_ - used);
        std::memcpy(memory_of(*bin.tail).data() + used, bytes.data(), count);
        bytes = bytes.subspan(count);
        bin.bytes += count;
        if (used + count < page_size_) return;
        if (const std::optional<Page> fresh = take(true)) {
            bin.full.push_back(*std::exchange(bin.tail, fresh));
        } else {
            bin.full.push_back(spill(*bin.tail));
        }
    }
}

void Store::read_page(const Page& page, std::span<std::byte> out) const {
    if (!page.on_disk) {
        std::memcpy(out.data(), memory_of(page).data(), out.size());
        return;
    }
    file_->read_at(page.place * page_size_, out);
    if (digest_of(out) != page.checksum) {
        throw Error("the scratch file in '" + scratch_.string() +
                    "' is damaged: a page is not as it was written");
    }
}

void Store::read(const Bin& bin, std::byte* out) const {
    for (const Page& page : bin.full) {
        read_page(page, {out, page_size_});
        out += page_size_;
    }
    if (bin.tail) read_page(*bin.tail, {out, bin.bytes % page_size_});
}

void Store::stream(const Bin& bin,
                   const std::function<void(std::span<const std::byte>)>& sink) const {
    std::vector<std::byte> buffer;
    for (const Page& page : bin.full) {
        if (page.on_disk) {
            buffer.resize(page_size_);
            read_page(page, buffer);
        }
        sink(page.on_disk ? std::span(buffer) : memory_of(page));
    }
    if (bin.tail) sink(memory_of(*bin.tail).first(bin.bytes % page_size_));
}

void Store::release(Bin& bin) {
    const std::lock_guard lock(mutex_);
    // Backwards, so that they are taken again in the order in which they lie.
    for (const Page& page : std::views::reverse(bin.full)) {
        (page.on_disk ? free_disk_ : free_memory_).push_back(page.place);
        full_in_memory_ -= page.on_disk ? 0 : 1;
    }
    if (bin.tail) free_memory_.push_back(bin.tail->place);
    bin = {};
}

void Store::push_out(Page& page) {
    free_memory_.push_back(std::exchange(page, spill(page)).place);
    --full_in_memory_;
}

void Store::evict(const std::vector<Bin*>& bins, Bytes kept) {
    Bytes held = 0;
    for (Bin* const bin : bins) {
        for (Page& page : bin->full) {
            held += page.on_disk ? 0 : page_size_;
            if (!page.on_disk && held > kept) push_out(page);
        }
    }
}

void Store::shrink(Bytes memory, const std::vector<Bin*>& bins) {
    const std::size_t capacity = std::max<std::size_t>(memory / page_size_, tails_);
    if (capacity >= capacity_) return;
    capacity_ = capacity;
    for (Bin* const bin : bins) {
        for (Page& page : bin->full) {
            if (page.on_disk || full_in_memory_ + tails_ <= capacity_) continue;
            push_out(page);
        }
    }
    touched_ = std::min(touched_, capacity_);
    std::erase_if(free_memory_, [&](std::uint64_t place) { return place >= capacity_; });
    const auto move_down = [&](Page& page) {
        if (page.on_disk || page.place < capacity_) return;
        const Page lower = *take(false);
        read_page(std::exchange(page, lower), memory_of(lower));
    };
    for (Bin* const bin : bins) {
        std::ranges::for_each(bin->full, move_down);
        if (bin->tail) move_down(*bin->tail);
    }
    memory_.shrink(capacity_ * page_size_);
}

}  // namespace ktour
