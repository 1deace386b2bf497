// What every fuzz target checks.
#pragma once

#include <cstdlib>
#include <string_view>

#include "text/text.hpp"

namespace ktour {

inline void require(bool condition) {
    if (!condition) std::abort();
}

/// Whatever the input, a message is one line that is safe to log.
inline void require_printable(std::string_view message) {
    require(!message.empty() && printable(message) == message);
}

}  // namespace ktour
