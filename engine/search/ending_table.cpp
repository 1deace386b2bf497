#include "search/ending_table.hpp"

#include <bit>

namespace ktour {

EndingTable::EndingTable(Bytes bytes) {
    const std::size_t entries = std::bit_floor(bytes / sizeof(Entry));
    if (entries < 2) return;
    memory_.grow(entries * sizeof(Entry));
    entries_ = {reinterpret_cast<Entry*>(memory_.bytes().data()), entries};
    shift_ = 64 - std::countr_zero(entries);
}

void EndingTable::touch_pages() {
    while (memory_.populate(pages_touched_++)) {
    }
}

}  // namespace ktour
