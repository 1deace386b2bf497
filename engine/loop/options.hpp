// What the options say, and whether they make sense together.
#pragma once

#include "ktour/ktour.hpp"

namespace ktour {

/// Whether a method visits the tours, and so has tries and a split depth.
[[nodiscard]] constexpr bool is_search(Method method) {
    return method == Method::search || method == Method::naive;
}

/// Whether any option is given that only a count by halves has.
[[nodiscard]] bool selects_halves(const Options& options);

/// Throws Error.
void check_options(const Options& options);

}  // namespace ktour
