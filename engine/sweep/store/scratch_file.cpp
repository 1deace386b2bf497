#include "sweep/store/scratch_file.hpp"

#include <utility>

#include "runtime/scratch.hpp"

namespace ktour {

// The shortest run that will do, or one of the next few if nobody is writing to its volume.
std::optional<std::uint64_t> ScratchFile::take_free(std::uint64_t pages) {
    auto run = by_length_.lower_bound({pages, 0});
    if (run == by_length_.end()) return {};
    auto other = run;
    for (std::size_t tried = 0; tried < 2 * most_volumes && other != by_length_.end();
         ++tried, ++other) {
        if (volume_of(other->second).writers < volume_of(run->second).writers) run = other;
    }
    const auto [length, place] = *run;
    by_length_.erase(run);
    free_.erase(place);
    if (length > pages) {
        free_.emplace(place + pages, length - pages);
        by_length_.emplace(length - pages, place + pages);
    }
    return place;
}

std::uint64_t ScratchFile::take_new(std::uint64_t pages) {
    const std::size_t number = growths_++ % volumes_.size();
    Volume& volume = volumes_[number];
    if (!volume.file) volume.file = open_scratch(folder_);
    pages_ += pages;
    on_disk_ += pages * page_size_;
    return number * volume_span + std::exchange(volume.pages, volume.pages + pages);
}

void ScratchFile::give_back(std::uint64_t place, std::uint64_t pages) {
    const std::lock_guard lock(mutex_);
    const auto swallow = [&](auto run) {
        place = std::min(place, run->first);
        pages += run->second;
        by_length_.erase({run->second, run->first});
        free_.erase(run);
    };
    if (const auto next = free_.find(place + pages); next != free_.end()) swallow(next);
    if (auto last = free_.lower_bound(place); last != free_.begin()) {
        --last;
        if (last->first + last->second == place) swallow(last);
    }
    free_.emplace(place, pages);
    by_length_.emplace(pages, place);
}

std::uint64_t ScratchFile::write(std::span<const std::span<const std::byte>> pages) {
    std::unique_lock lock(mutex_);
    const std::optional<std::uint64_t> free = take_free(pages.size());
    const std::uint64_t place = free ? *free : take_new(pages.size());
    Volume& volume = volume_of(place);
    ++volume.writers;
    lock.unlock();
    volume.file->write_at(offset_of(place), pages);
    --volume.writers;
    written_ += (pages.size() - 1) * page_size_ + pages.back().size();
    ++transfers_;
    return place;
}

void ScratchFile::read(std::uint64_t place, std::span<std::byte> out) {
    volume_of(place).file->read_at(offset_of(place), out);
    read_ += out.size();
    ++transfers_;
}

void ScratchFile::close(Arena& arena) {
    arena.divide(volumes_.size(),
                 [&](std::size_t volume, std::size_t) { volumes_[volume].file.reset(); });
}

void ScratchFile::throw_damaged(std::uint64_t place) {
    throw Error(volume_of(place).file->name() + " is damaged: a page is not as it was written");
}

ScratchUse ScratchFile::use() const { return {pages_ * page_size_, written_, read_, transfers_}; }

}  // namespace ktour
