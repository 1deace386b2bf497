// What a sweep needs of memory and disk, and whether a machine has that.
#pragma once

#include <filesystem>

#include "ktour/estimate.hpp"
#include "sweep/route/route.hpp"
#include "sweep/store/store.hpp"

namespace ktour {

/// While one layer turns into the next, the two together outgrow either by a little.
inline constexpr double two_layers = 1.15;

/// This run's, or in an estimate another's.
struct Machine {
    Bytes memory = 0;
    /// Empty for another machine, whose disk is taken to be large enough.
    std::filesystem::path scratch;
    int threads = 1;
};

[[nodiscard]] Machine machine_of(const Runtime& runtime);

[[nodiscard]] Paging paging_for(const RouteSize& size, const Machine& machine,
                                Sizes sizes = Sizes::usual);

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
