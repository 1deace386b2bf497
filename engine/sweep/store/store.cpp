#include "sweep/store/store.hpp"

#include <ranges>

#include "runtime/digest.hpp"

namespace ktour {
namespace {

/// A disk gains little from longer transfers, and every thread may have a buffer for one.
constexpr Bytes longest_read = 256 << 10;
constexpr Bytes longest_write = 1 << 20;

}  // namespace

/// Pages of one bin that a thread is writing to the disk. They follow those that are there already.
struct Bin::Spill {
    std::vector<std::byte*> pages;
    std::vector<std::span<const std::byte>> contents;
    /// Of the first. The others follow it.
    std::uint64_t place = 0;
    std::vector<std::uint64_t> checksums;
    /// The bin was cleared meanwhile, and may be gone. Its pages are left to that thread.
    bool is_orphan = false;
};

/// While it lasts, the pages of a bin stay where they are.
class Store::Reading {
public:
    // A spill says that it is moving pages before it looks for readers, so one sees the other.
    Reading(Store& store, const Bin& bin) : bin_(bin) {
        ++bin.readers_;
        if (bin.is_moving_) const std::lock_guard wait(store.mutex_);
    }
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    ~Reading() { --bin_.readers_; }

private:
    const Bin& bin_;
};

Store::Store(Memory& memory, const Paging& paging, std::filesystem::path scratch)
    : memory_(memory),
      page_bits_(std::countr_zero(paging.page_size)),
      large_block_(paging.large_block),
      pool_(memory, paging.page_size, paging.least_pages()),
      file_(std::move(scratch), paging.page_size, memory.on_disk) {
    memory.join(*this);
}

Store::~Store() { memory_.leave(*this); }

void Store::close(Arena& arena) {
    memory_.leave(*this);
    if (file_.use().peak == 0) return pool_.discard_all(arena);
    arena.divide(2, [&](std::size_t piece, std::size_t) {
        piece == 0 ? file_.close(arena) : pool_.discard_all(arena);
    });
}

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

void Store::read_from_disk(const Bin& bin, std::size_t first, std::size_t end,
                           std::vector<std::byte>& buffer) {
    buffer.resize(((end - first - 1) << page_bits_) + bytes_of(bin, end - 1));
    file_.read(bin.find_page(first)->place, buffer);
    for (std::size_t number = first; number < end; ++number) {
        const auto bytes =
            std::span(buffer).subspan((number - first) << page_bits_, bytes_of(bin, number));
        const Page& page = *bin.find_page(number);
        if (digest_of(bytes) != page.checksum) file_.throw_damaged(page.place);
    }
}

void Store::stream(const Bin& bin, Bytes from, Bytes bytes, const ByteSink& sink) {
    if (bytes == 0) return;
    const Reading reading(*this, bin);
    std::vector<std::byte> buffer;
    const std::size_t last = (from + bytes - 1) >> page_bits_;
    while (bytes > 0) {
        const std::size_t first = from >> page_bits_;
        const Page& page = *bin.find_page(first);
        std::span<const std::byte> piece;
        if (first >= bin.on_disk_) {
            piece = {page.memory.load(), page_size()};
        } else {
            std::size_t end = first + 1;
            while (end <= last && end < bin.on_disk_ &&
                   (end - first) << page_bits_ < longest_read &&
                   bin.find_page(end)->place == page.place + (end - first))
                ++end;
            read_from_disk(bin, first, end, buffer);
            piece = buffer;
        }
        piece = piece.subspan(from & (page_size() - 1));
        piece = piece.first(std::min<Bytes>(bytes, piece.size()));
        sink(piece);
        from += piece.size();
        bytes -= piece.size();
    }
}

void Store::clear(Bin& bin) {
    if (bin.bytes() == 0) return;
    std::vector<std::byte*> unused;
    std::size_t on_disk = 0;
    std::size_t number = 0;
    {
        const std::lock_guard lock(mutex_);
        // As if it were being read, so that no page begins to spill.
        ++bin.readers_;
        number = on_disk = bin.on_disk_;
        if (Bin::Spill* const spill = std::exchange(bin.spill_, nullptr)) {
            spill->is_orphan = true;
            number += spill->pages.size();
        }
    }
    for (std::size_t first = 0, end = 1; first < on_disk; first = end++) {
        const std::uint64_t place = bin.find_page(first)->place;
        while (end < on_disk && bin.find_page(end)->place == place + (end - first)) ++end;
        file_.give_back(place, end - first);
    }
    // A writer that was stopped leaves pages that were never made.
    for (; number < pages_of(bin); ++number) {
        const Page* const page = bin.find_page(number);
        if (page != nullptr && page->memory != nullptr) unused.push_back(page->memory);
    }
    bin.forget_pages();
    pool_.put_back(unused);
    --bin.readers_;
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
    const bool rests = bins.needed == Needed::late;
    bool all_on_disk = true;
    for (std::size_t tried = 0; tried < bins.all.size() && !bins.is_on_disk; ++tried) {
        Bin& bin = bins.all[bins.next++ % bins.all.size()];
        const bool is_read = bin.readers_ > 0;
        all_on_disk = all_on_disk && !is_read && bin.on_disk_ == pages_of(bin);
        if (is_read || bin.spill_ != nullptr) continue;
        for (std::size_t number = bin.on_disk_;
             number < pages_of(bin) && spill.pages.size() << page_bits_ < longest_write; ++number) {
            const Page* const page = bin.find_page(number);
            const std::size_t size = page == nullptr ? 0 : page->tally % Page::one_block;
            if (size < page_size() && !rests) break;
            spill.pages.push_back(page->memory);
            spill.contents.emplace_back(spill.pages.back(), size);
        }
        if (!spill.pages.empty()) return &bin;
    }
    bins.is_on_disk = bins.is_on_disk || (all_on_disk && rests);
    return nullptr;
}

bool Store::spill() {
    Bin::Spill spill;
    Bin* bin = nullptr;
    {
        const std::lock_guard lock(mutex_);
        for (const Needed needed : {Needed::late, Needed::soon, Needed::at_once}) {
            for (Bins* const bins : std::views::reverse(layers_)) {
                if (bin == nullptr && bins->needed == needed) bin = begin_spill(*bins, spill);
            }
        }
        if (bin == nullptr) return false;
        bin->spill_ = &spill;
    }
    try {
        for (const std::span<const std::byte> bytes : spill.contents)
            spill.checksums.push_back(digest_of(bytes));
        spill.place = file_.write(spill.contents);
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
    if (!spill.is_orphan) bin.is_moving_ = true;
    const bool moves = written && !spill.is_orphan && bin.readers_ == 0;
    if (!spill.is_orphan) bin.spill_ = nullptr;
    for (std::size_t i = 0; moves && i < spill.pages.size(); ++i) {
        Page& page = *bin.find_page(bin.on_disk_++);
        page.memory = nullptr;
        page.place = spill.place + i;
        page.checksum = spill.checksums[i];
    }
    if (!spill.is_orphan) bin.is_moving_ = false;
    if (written && !moves) file_.give_back(spill.place, spill.pages.size());
    if (moves || spill.is_orphan) pool_.put_back(spill.pages);
}

}  // namespace ktour
