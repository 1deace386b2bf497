// The folder in which memory spills to disk.
#pragma once

#include "runtime/file.hpp"

namespace ktour {

/// The folder when the user names none: $TMPDIR, or else /var/tmp, which unlike /tmp is seldom kept
/// in memory.
[[nodiscard]] std::filesystem::path default_scratch();

/// Throws Error if no scratch file can be made there.
[[nodiscard]] File open_scratch(const std::filesystem::path& folder);

/// The bytes that are free there. It throws likewise.
double scratch_space(const std::filesystem::path& folder);

}  // namespace ktour
