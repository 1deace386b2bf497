#include "sweep/store/store.hpp"

#include <ranges>

#include "runtime/digest.hpp"
#include "runtime/scratch.hpp"

namespace ktour {

/// Pages of one bin that a thread is writing to the disk. They follow those that are there already.
struct Bin::Spill {
    std::vector<std::byte*> pages;
    std::vector<std::size_t> sizes;
    std::vector<std::uint64_t> places;
    std::vector<std::uint64_t> checksums;
    /// The bin was cleared meanwhile, and may be gone. Its pages are left to that thread.
    bool is_orphan = false;
};

/// While it lasts, the pages of a bin stay where they are.
class Store::Reading {
public:
    Reading(Store& store, const Bin& bin) : store_(store), bin_(bin) { count(1); }
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    ~Reading() { count(-1); }

private:
    void count(int more) {
        const std::lock_guard lock(store_.mutex_);
        bin_.readers_ += more;
    }

    Store& store_;
    const Bin& bin_;
};

Store::Store(Memory& memory, Bytes page_size, std::size_t least, std::filesystem::path scratch)
    : memory_(memory),
      page_bits_(std::countr_zero(page_size)),
      scratch_(std::move(scratch)),
      pool_(memory, page_size, least) {
    memory.join(*this);
}

Store::~Store() { memory_.leave(*this); }

void Store::enrol(Bins& bins) {
    const std::lock_guard lock(mutex_);
    layers_.push_back(&bins);
}

void Store::withdraw(Bins& bins) {
    for (Bin& bin : bins.all) clear(bin);
    const std::lock_guard lock(mutex_);
    std::erase(layers_, &bins);
}

std::byte* Store::furnish(Page& page) {
    std::byte* mine = pool_.try_to_take();
    while (mine == nullptr) mine = spill() ? pool_.try_to_take() : pool_.take_anyway();
    std::byte* theirs = nullptr;
    if (page.memory.compare_exchange_strong(theirs, mine)) return mine;
    pool_.put_back({&mine, 1});
    return theirs;
}

void Store::read_from_disk(const Page& page, std::span<std::byte> out) const {
    file_->read_at(page.place << page_bits_, out);
    if (digest_of(out) == page.checksum) return;
    throw Error(file_->name() + " is damaged: a page is not as it was written");
}

void Store::read(const Bin& bin, std::byte* out) {
    const Reading reading(*this, bin);
    for (std::size_t number = 0; number < pages_of(bin); ++number, out += page_size()) {
        const Page& page = *bin.find_page(number);
        if (number < bin.on_disk_) {
            read_from_disk(page, {out, bytes_of(bin, number)});
        } else {
            std::memcpy(out, page.memory, bytes_of(bin, number));
        }
    }
}

void Store::stream(const Bin& bin, const ByteSink& sink) {
    const Reading reading(*this, bin);
    std::vector<std::byte> buffer;
    for (std::size_t number = 0; number < pages_of(bin); ++number) {
        const Page& page = *bin.find_page(number);
        if (number >= bin.on_disk_) {
            sink({page.memory.load(), bytes_of(bin, number)});
            continue;
        }
        buffer.resize(bytes_of(bin, number));
        read_from_disk(page, buffer);
        sink(buffer);
    }
}

void Store::clear(Bin& bin) {
    if (bin.bytes() == 0) return;
    std::vector<std::byte*> unused;
    {
        const std::lock_guard lock(mutex_);
        std::size_t number = 0;
        for (; number < bin.on_disk_; ++number)
            free_places_.push_back(bin.find_page(number)->place);
        if (Bin::Spill* const spill = std::exchange(bin.spill_, nullptr)) {
            spill->is_orphan = true;
            number += spill->pages.size();
        }
        // A writer that was stopped leaves pages that were never made.
        for (; number < pages_of(bin); ++number) {
            const Page* const page = bin.find_page(number);
            if (page != nullptr && page->memory != nullptr) unused.push_back(page->memory);
        }
        bin.forget_pages();
    }
    pool_.put_back(unused);
}

void Store::give_back(Bytes bytes) {
    for (Bytes given = 0; given < bytes && pool_.can_shrink();) {
        if (pool_.shrink()) {
            given += page_size();
        } else if (!spill()) {
            return;
        }
    }
}

Bin* Store::begin_spill(Bins& bins, Bin::Spill& spill) {
    // Larger writes than this gain little, and the writer has work of its own.
    constexpr Bytes enough = 256 << 10;
    bool all_on_disk = true;
    for (std::size_t tried = 0; tried < bins.all.size() && !bins.is_on_disk; ++tried) {
        Bin& bin = bins.all[bins.next++ % bins.all.size()];
        all_on_disk = all_on_disk && bin.on_disk_ == pages_of(bin);
        if (bin.readers_ > 0 || bin.spill_ != nullptr) continue;
        for (std::size_t number = bin.on_disk_;
             number < pages_of(bin) && spill.pages.size() << page_bits_ < enough; ++number) {
            const Page* const page = bin.find_page(number);
            const std::size_t size = page == nullptr ? 0 : page->tally % Page::one_block;
            if (size < page_size() && !bins.rests) break;
            spill.pages.push_back(page->memory);
            spill.sizes.push_back(size);
        }
        if (!spill.pages.empty()) return &bin;
    }
    bins.is_on_disk = bins.is_on_disk || (all_on_disk && bins.rests);
    return nullptr;
}

bool Store::spill() {
    Bin::Spill spill;
    Bin* bin = nullptr;
    {
        const std::lock_guard lock(mutex_);
        for (Bins* const bins : layers_) {
            if (bin == nullptr && bins->rests) bin = begin_spill(*bins, spill);
        }
        for (Bins* const bins : std::views::reverse(layers_)) {
            if (bin == nullptr && !bins->rests) bin = begin_spill(*bins, spill);
        }
        if (bin == nullptr) return false;
        if (!file_) file_ = open_scratch(scratch_);
        bin->spill_ = &spill;
        while (spill.places.size() < spill.pages.size()) {
            if (free_places_.empty()) free_places_.push_back(disk_pages_++);
            spill.places.push_back(free_places_.back());
            free_places_.pop_back();
        }
    }
    try {
        for (std::size_t i = 0; i < spill.pages.size(); ++i) {
            const std::span<const std::byte> bytes(spill.pages[i], spill.sizes[i]);
            spill.checksums.push_back(digest_of(bytes));
            file_->write_at(spill.places[i] << page_bits_, bytes);
        }
    } catch (...) {
        end_spill(*bin, spill, false);
        throw;
    }
    end_spill(*bin, spill, true);
    return true;
}

// A reader that has come meanwhile is using the pages in memory, and they stay there.
void Store::end_spill(Bin& bin, Bin::Spill& spill, bool written) {
    const std::lock_guard lock(mutex_);
    const bool moves = written && !spill.is_orphan && bin.readers_ == 0;
    if (!spill.is_orphan) bin.spill_ = nullptr;
    for (std::size_t i = 0; moves && i < spill.pages.size(); ++i) {
        Page& page = *bin.find_page(bin.on_disk_++);
        page.memory = nullptr;
        page.place = spill.places[i];
        page.checksum = spill.checksums[i];
    }
    if (!moves) std::ranges::copy(spill.places, std::back_inserter(free_places_));
    if (moves || spill.is_orphan) pool_.put_back(spill.pages);
}

}  // namespace ktour
