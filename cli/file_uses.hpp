// No file that a run writes may be one that it reads, or another that it writes.
#pragma once

#include "arguments.hpp"

namespace ktour::cli {

/// Throws Error if a file has two such uses, under whatever names. It comes before any is opened.
/// If standard error is a file that must not be written, the message goes to standard output.
void check_file_uses(const Arguments& arguments);

}  // namespace ktour::cli
