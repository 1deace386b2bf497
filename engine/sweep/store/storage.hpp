// The memory of a sweep, for all its passes: the store for layers, and the workspace for bins in
// hand.
#pragma once

#include "sweep/store/layer.hpp"
#include "sweep/store/needs.hpp"
#include "sweep/store/workspace.hpp"

namespace ktour {

/// It must outlive its layers.
struct Storage {
    /// For layers of about this size. Throws OutOfReach.
    Storage(Runtime& of_run, const RouteSize& size)
        : runtime(of_run),
          paging(paging_for(size, machine_of(of_run), of_run.tuning.sizes)),
          store(of_run.memory, paging, of_run.scratch),
          workspace(of_run) {}
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage() { store.close(runtime.arena); }

    /// The bins for a layer of about so many bytes: few enough that their last pages waste little,
    /// and enough for all threads.
    [[nodiscard]] std::size_t bins_for(double bytes) const {
        constexpr double pages_per_bin = 4;
        constexpr int bins_per_thread = 32;
        // Many threads have several layers at once, and divide the largest bins.
        constexpr int enough_for_any = 512;
        const double wanted =
            std::max<double>(bytes / (pages_per_bin * static_cast<double>(paging.page_size)),
                             std::min(bins_per_thread * runtime.arena.takers(), enough_for_any));
        return static_cast<std::size_t>(std::min(wanted, static_cast<double>(paging.bins)));
    }

    /// For the layer before a leg.
    [[nodiscard]] Sorting sorting_for(const Route& route, std::size_t leg) const {
        return by_chunks(*route.legs()[leg], bins_for(route.layer_bytes(leg)));
    }

    Runtime& runtime;
    const Paging paging;
    Store store;
    Workspace workspace;
};

}  // namespace ktour
