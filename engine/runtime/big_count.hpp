// Exact counts of any size.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ktour/report.hpp"

namespace ktour {

__extension__ using Wide = unsigned __int128;

[[nodiscard]] inline BigCount big(Wide value) {
    BigCount result;
    mpz_import(result.get_mpz_t(), 1, -1, sizeof value, 0, 0, &value);
    return result;
}

/// Digits only: GMP's own parser skips spaces and reads a leading 0 as octal.
[[nodiscard]] inline std::optional<BigCount> parse_count(std::string_view text) {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) return {};
    return BigCount(std::string(text), 10);
}

}  // namespace ktour
