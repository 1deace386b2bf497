// What a count by halves needs of memory and disk, from the rough costs of its cut.
#pragma once

#include "sweep/halves/cut.hpp"
#include "sweep/store/needs.hpp"

namespace ktour {

/// For one Storage that serves all its passes, and the layers that rest between them.
[[nodiscard]] RouteSize size_of_halves(const Cut& cut, const Machine& machine);

/// It refuses only what cannot fit however narrow the legs are.
[[nodiscard]] Refusal shortfall(const Cut& cut, const Machine& machine);

}  // namespace ktour
