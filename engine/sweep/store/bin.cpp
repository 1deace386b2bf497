#include "sweep/store/bin.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace ktour {

std::size_t Bin::blocks() const {
    std::size_t blocks = 0;
    for (std::size_t page = 0; find_page(page) != nullptr; ++page)
        blocks += find_page(page)->tally.load(std::memory_order_relaxed) / Page::one_block;
    return blocks;
}

Page& Bin::make_page(std::size_t page) {
    const std::size_t run = run_of(page);
    auto* const fresh = new Page[first_run << run];
    Page* none = nullptr;
    if (!runs_.at(run).compare_exchange_strong(none, fresh)) delete[] fresh;
    return *find_page(page);
}

std::vector<const LargeBlock*> Bin::large_blocks() const {
    std::vector<const LargeBlock*> blocks;
    for (const LargeBlock* block = large_; block != nullptr; block = block->next)
        blocks.push_back(block);
    std::ranges::sort(blocks, {}, &LargeBlock::at);
    return blocks;
}

const LargeBlock& Bin::note_large(const LargeBlock& block) {
    auto* const noted = new LargeBlock(block);
    noted->next = large_.exchange(noted);
    large_bytes_ += sizeof block.header + block.header.bytes();
    return *noted;
}

void Bin::forget_pages() {
    for (const LargeBlock* block = large_.exchange(nullptr); block != nullptr;)
        delete std::exchange(block, block->next);
    large_bytes_ = 0;
    for (std::atomic<Page*>& run : runs_) {
        if (run.load(std::memory_order_relaxed) != nullptr) delete[] run.exchange(nullptr);
    }
    bytes_ = 0;
    bits_ = 0;
    most_ends_ = 0;
    on_disk_ = 0;
}

}  // namespace ktour
