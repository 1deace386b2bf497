#include "sweep/store/courier.hpp"

namespace ktour {

void Courier::finish() {
    const std::size_t count = std::exchange(count_, 0);
    filled_ = 0;
    std::array<Bin*, most_parcels> bins{};
    for (std::size_t i = 0; i < count; ++i) {
        bins[i] = &layer_.bin_for(parcels_[i].header.profile);
        __builtin_prefetch(bins[i], 1);
    }
    std::array<std::optional<BinWriter>, most_parcels> writers;
    for (std::size_t i = 0; i < count; ++i)
        writers[i].emplace(layer_.store(), *bins[i], parcels_[i].header).prefetch_page();
    for (std::size_t i = 0; i < count; ++i) writers[i]->prefetch_place();
    for (std::size_t i = 0; i < count; ++i) {
        const auto& [header, counters] = parcels_[i];
        writers[i]->write(std::as_bytes(std::span(&header, 1)));
        writers[i]->write({counters, header.bytes()});
    }
    for (std::size_t i = 0; i < count; ++i) {
        writers[i]->close();
        if (receipts_ != nullptr) receipts_->push_back(writers[i]->stretch());
    }
}

}  // namespace ktour
