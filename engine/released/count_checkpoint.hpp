// The checkpoint of a count in format 1 or 2.
#pragma once

#include "released/envelope.hpp"

namespace ktour::released {

/// The names of its units begin with `prefix`. Throws Error, Json::exception and Halted.
[[nodiscard]] SavedUnits count_units(const Envelope& envelope, const std::string& prefix,
                                     Runtime& runtime);

}  // namespace ktour::released
