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
          paging(paging_for(size, machine_of(of_run))),
          store(of_run.memory, paging.page_size, paging.least_pages(), of_run.scratch),
          workspace(of_run) {}

    Runtime& runtime;
    const Paging paging;
    Store store;
    Workspace workspace;
};

}  // namespace ktour
