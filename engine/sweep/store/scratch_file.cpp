#include "sweep/store/scratch_file.hpp"

#include "runtime/scratch.hpp"

namespace ktour {

// The shortest run that will do, or else the end of the file.
std::uint64_t ScratchFile::take(std::uint64_t pages) {
    const std::lock_guard lock(mutex_);
    const auto run = by_length_.lower_bound({pages, 0});
    if (run == by_length_.end()) return end_.fetch_add(pages);
    const auto [length, place] = *run;
    by_length_.erase(run);
    free_.erase(place);
    if (length > pages) {
        free_.emplace(place + pages, length - pages);
        by_length_.emplace(length - pages, place + pages);
    }
    return place;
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
    {
        const std::lock_guard lock(mutex_);
        if (!file_) file_ = open_scratch(folder_);
    }
    const std::uint64_t place = take(pages.size());
    file_->write_at(place * page_size_, pages);
    written_ += (pages.size() - 1) * page_size_ + pages.back().size();
    ++transfers_;
    return place;
}

void ScratchFile::read(std::uint64_t place, std::span<std::byte> out) {
    file_->read_at(place * page_size_, out);
    read_ += out.size();
    ++transfers_;
}

void ScratchFile::throw_damaged() const {
    throw Error(file_->name() + " is damaged: a page is not as it was written");
}

ScratchUse ScratchFile::use() const { return {end_ * page_size_, written_, read_, transfers_}; }

}  // namespace ktour
