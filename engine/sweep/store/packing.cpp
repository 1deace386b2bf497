#include "sweep/store/packing.hpp"

namespace ktour {

// A counter may lie across two pages, so the bytes go through a buffer that stays in the cache.
void read_counters(const LargeBlock& block, Bytes from, Bytes bytes,
                   const std::function<std::size_t(std::span<const std::byte>)>& take) {
    if (bytes == 0) return;
    constexpr std::size_t bite = 8 << 10;
    thread_local std::vector<std::byte> run;
    run.resize(bite + block.header.width() + word_slack);
    std::size_t filled = 0;
    const auto sink = [&](std::span<const std::byte> piece) {
        while (!piece.empty()) {
            const std::size_t count = std::min(piece.size(), run.size() - word_slack - filled);
            std::memcpy(run.data() + filled, piece.data(), count);
            piece = piece.subspan(count);
            filled += count;
            const std::size_t used = take({run.data(), filled});
            filled -= used;
            std::memmove(run.data(), run.data() + used, filled);
        }
    };
    block.store->stream(*block.bin, block.at + sizeof block.header + from, bytes, sink);
}

void PackedParts::write_with(BinWriter& writer) const {
    std::vector<BinWriter> writers;
    writers.reserve(parts_.size());
    for (const std::span<const std::byte> part : parts_)
        writers.push_back(writer.split_off(part.size()));
    arena_.divide(parts_.size(), [&](std::size_t part, std::size_t) {
        writers[part].write(parts_[part]);
        writers[part].close();
    });
}

}  // namespace ktour
