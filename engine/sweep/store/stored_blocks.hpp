// Reading blocks back from a bin, where each lies after its header.
#pragma once

#include <functional>
#include <span>

#include "runtime/halt.hpp"
#include "sweep/kernel/counter_format.hpp"
#include "sweep/store/store.hpp"

namespace ktour {

struct PackedBlock {
    BlockHeader header;
    const std::byte* counters = nullptr;
    /// For the worker of a leg: its chunk, and another block that arrived under the same profile.
    std::uint32_t chunk = 0;
    const PackedBlock* same_state = nullptr;
};

[[noreturn]] void throw_damaged_layer();
/// For counters that disagree with the residue carried beside them.
[[noreturn]] void throw_failed_check();

/// Removes the first block from the copy of a bin.
[[nodiscard]] inline PackedBlock take_block(std::span<const std::byte>& bytes) {
    PackedBlock block;
    if (bytes.size() < sizeof block.header) throw_damaged_layer();
    std::memcpy(&block.header, bytes.data(), sizeof block.header);
    const Bytes size = sizeof block.header + block.header.bytes();
    if (size > bytes.size()) throw_damaged_layer();
    block.counters = bytes.data() + sizeof block.header;
    bytes = bytes.subspan(size);
    return block;
}

using BlockVisitor = std::function<void(const BlockHeader&, std::span<const std::byte> counters)>;

/// Passes through a bin without copying more of it than one block. Throws Halted.
void for_each_block(const Store& store, const Bin& bin, const BlockVisitor& visit,
                    const Halt& halt);

}  // namespace ktour
