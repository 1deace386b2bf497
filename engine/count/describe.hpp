#pragma once

#include <string>

#include "count/job.hpp"

namespace ktour {

/// What is counted, in words: "closed knight's tours of 6x6, as cycles with no start and no
/// direction".
[[nodiscard]] std::string describe(const Subject& subject);

/// Whether two subjects ask for the same count, however they put it.
[[nodiscard]] bool same_subject(const Subject& a, const Subject& b);

}  // namespace ktour
