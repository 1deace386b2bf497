// Sizes and times in words, for messages.
#pragma once

#include <string>

#include "ktour/problem.hpp"

namespace ktour {

/// "512 MiB", "3.8 GiB".
[[nodiscard]] std::string size_text(double bytes);

/// Rounded up to a size that `size_text` gives exactly, so that a user can ask for what it says.
[[nodiscard]] double round_up_size(double bytes);

/// "0.42 s", "3m 05s", "2h 10m", "12 days", "4.1e+03 years".
[[nodiscard]] std::string time_text(double seconds);

/// A method cannot do a count with this machine's memory and disk, or at all.
class OutOfReach : public Error {
public:
    using Error::Error;
};

}  // namespace ktour
