// A base's file of release 1.1. Its words are little-endian and of 64 bits.
//
//     "ktour base 1\n" and three zero bytes; the identity; the number of bins
//     for each bin its length and its XXH3; then the XXH3 of all so far
//     the blocks of each bin in turn
//
// Each pattern of the lowest four slots that are sliced on has four bins.
#include "runtime/digest.hpp"
#include "stored/archive.hpp"
#include "stored/released.hpp"
#include "sweep/halves/base.hpp"

namespace ktour {

SavedUnit read_released_base(const std::shared_ptr<const File>& file, const Position& position,
                             Slots sliced) {
    constexpr std::array<char, 16> magic{"ktour base 1\n"};
    constexpr std::size_t first_words = 4;
    constexpr std::size_t bins_per_pattern = 4;
    const Sorting sorting = by_patterns(sliced, by_patterns(sliced, 1).bins * bins_per_pattern);
    std::vector<std::uint64_t> table(first_words + 2 * sorting.bins + 1);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(table));
    file->read_at(0, bytes);
    if (std::memcmp(bytes.data(), magic.data(), magic.size()) != 0 ||
        table[first_words - 1] != sorting.bins ||
        table.back() != digest_of(bytes.first(bytes.size() - sizeof(std::uint64_t)))) {
        throw_damaged(*file);
    }
    std::vector<FiledBlocks::Extent> extents;
    Bytes offset = bytes.size();
    for (std::size_t word = first_words; word + 1 < table.size(); word += 2)
        extents.push_back({std::exchange(offset, offset + table[word]), table[word],
                           (word + 1) * sizeof(std::uint64_t)});
    if (offset != file->size()) throw_damaged(*file);
    auto blocks = std::make_shared<FiledBlocks>(file, std::move(extents));
    blocks->copies = 2;
    blocks->keyed = sorting.keyed;
    blocks->keys = sorting.keys;
    return {{{"division", hex(table[2])}}, {{"base", position, std::move(blocks)}}};
}

}  // namespace ktour
