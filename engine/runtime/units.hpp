// Sizes for messages, beyond what <ktour/text.hpp> has.
#pragma once

#include "ktour/text.hpp"

namespace ktour {

/// Rounded up to a size that `size_text` gives exactly, so that a user can ask for what it says.
[[nodiscard]] double round_up_size(double bytes);

}  // namespace ktour
