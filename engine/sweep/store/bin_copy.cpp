#include "sweep/store/bin_copy.hpp"

namespace ktour {

BinCopy::BinCopy(const Layer& layer, std::size_t bin, std::byte* buffer, Runtime& runtime)
    : small_(buffer, layer[bin].small_bytes()), large_(layer[bin].large_blocks()) {
    // Copying so much takes about half a millisecond.
    constexpr Bytes longest_piece = 2 << 20;
    struct Copy {
        Bytes from;
        Bytes bytes;
        std::byte* to;
    };
    std::vector<Copy> pieces;
    Bytes from = 0;
    const auto copy_up_to = [&](Bytes end) {
        while (from < end) {
            const Bytes bytes = std::min(end - from, longest_piece - from % longest_piece);
            pieces.push_back({std::exchange(from, from + bytes), bytes, buffer});
            buffer += bytes;
        }
    };
    for (const LargeBlock* const block : large_) {
        copy_up_to(block->at);
        from += sizeof block->header + block->header.bytes();
    }
    copy_up_to(layer[bin].bytes());
    const std::size_t seats = small_.size() / longest_piece + 1;
    const auto copy = [&](std::size_t number, std::size_t) {
        Copy& piece = pieces[number];
        runtime.halt.check();
        layer.store().stream(layer[bin], piece.from, piece.bytes,
                             [&](std::span<const std::byte> bytes) {
                                 std::memcpy(piece.to, bytes.data(), bytes.size());
                                 piece.to += bytes.size();
                             });
    };
    runtime.arena.divide(pieces.size(), copy, seats);
}

}  // namespace ktour
