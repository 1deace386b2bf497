// What a sweep needs of memory and disk, and whether a machine has that.
#pragma once

#include <filesystem>

#include "ktour/estimate.hpp"
#include "sweep/route/route.hpp"

namespace ktour {

/// This run's, or in an estimate another's.
struct Machine {
    Bytes memory = 0;
    std::filesystem::path scratch;
    int threads = 1;
};

[[nodiscard]] Machine machine_of(const Runtime& runtime);

/// How layers are cut up.
struct Paging {
    /// The most bins that a layer has.
    std::size_t bins = 0;
    Bytes page_size = 0;

    /// Each bin that is in use has a page that is partly filled, and cannot spill. A pass has two
    /// such layers, and the way back a third.
    [[nodiscard]] std::size_t least_pages() const { return 3 * bins; }
};

[[nodiscard]] Paging paging_for(const RouteSize& size, const Machine& machine);

[[nodiscard]] SweepNeeds needs_of(const RouteSize& size, const Machine& machine);

/// Why something cannot be done here, in words for the user.
using Refusal = std::optional<std::string>;

/// Nothing if the memory and the scratch space will do.
[[nodiscard]] Refusal shortfall(const SweepNeeds& needs, const Machine& machine);

/// The same from a rough cost, before any route is made. It refuses only what is plainly hopeless.
[[nodiscard]] Refusal shortfall(const RoughCost& cost, const Machine& machine);

/// Whether even its route is beyond any machine that ktour could use.
[[nodiscard]] bool is_beyond_any_machine(const RoughCost& cost);

}  // namespace ktour
