#include "sweep/store/blocks.hpp"

namespace ktour {

Bytes Blocks::bytes() const {
    Bytes total = 0;
    for (std::size_t bin = 0; bin < bins(); ++bin) total += bytes_in(bin);
    return total;
}

void walk_bin(const Blocks& blocks, const BinPart& part, const Halt& halt,
              const std::function<const ByteSink*(const BlockHeader&)>& visit) {
    BlockHeader header;
    // A piece may end anywhere, in a header or in the counters after it.
    std::span<std::byte> header_left = std::as_writable_bytes(std::span(&header, 1));
    Bytes counters_left = 0;
    const ByteSink* sink = nullptr;
    const Bytes most = blocks.bytes_in(part.bin);
    blocks.stream_part(part, [&](std::span<const std::byte> piece) {
        halt.check();
        while (!piece.empty()) {
            const std::size_t count = std::min<Bytes>(
                counters_left > 0 ? counters_left : header_left.size(), piece.size());
            const auto taken = std::exchange(piece, piece.subspan(count)).first(count);
            if (counters_left > 0) {
                counters_left -= count;
                if (sink != nullptr) (*sink)(taken);
                continue;
            }
            std::memcpy(header_left.data(), taken.data(), count);
            header_left = header_left.subspan(count);
            if (!header_left.empty()) return;
            header_left = std::as_writable_bytes(std::span(&header, 1));
            counters_left = header.bytes();
            if (counters_left > most) throw_damaged_layer();
            sink = visit(header);
        }
    });
    if (counters_left > 0 || header_left.size() < sizeof header) throw_damaged_layer();
}

void throw_damaged_layer() { throw Error("a layer of the sweep is damaged"); }

void throw_failed_check() {
    throw Error(
        "the count disagrees with the residue that was carried beside it, and is withheld: "
        "suspect this machine's memory, and run `ktour selftest`");
}

}  // namespace ktour
