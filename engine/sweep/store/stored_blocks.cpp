#include "sweep/store/stored_blocks.hpp"

#include <algorithm>
#include <vector>

namespace ktour {

void throw_damaged_layer() { throw Error("a layer of the sweep is damaged in memory"); }

void throw_failed_check() {
    throw Error(
        "the count disagrees with the residue that was carried beside it, and is withheld: "
        "suspect this machine's memory, and run `ktour selftest`");
}

void for_each_block(const Store& store, const Bin& bin, const BlockVisitor& visit,
                    const Halt& halt) {
    std::optional<BlockHeader> header;
    // The part of a header or of a block that earlier pages held.
    std::vector<std::byte> begun;
    store.stream(bin, [&](std::span<const std::byte> page) {
        halt.check();
        for (;;) {
            const Bytes wanted = header ? header->bytes() : sizeof(BlockHeader);
            std::span<const std::byte> piece =
                page.first(std::min<Bytes>(wanted - begun.size(), page.size()));
            page = page.subspan(piece.size());
            if (piece.size() < wanted) {
                begun.insert(begun.end(), piece.begin(), piece.end());
                if (begun.size() < wanted) return;
                piece = begun;
            }
            if (header) {
                visit(*std::exchange(header, {}), piece);
            } else {
                std::memcpy(&header.emplace(), piece.data(), piece.size());
            }
            begun.clear();
        }
    });
    if (header || !begun.empty()) throw_damaged_layer();
}

}  // namespace ktour
