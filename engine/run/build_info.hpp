// What this build is, for `--version` and for the record in every result.
#pragma once

#include <string_view>

namespace ktour {

/// The abbreviated commit, with "-dirty" for uncommitted changes; "unknown" outside a checkout.
[[nodiscard]] std::string_view build_commit();
[[nodiscard]] std::string_view build_compiler();

}  // namespace ktour
