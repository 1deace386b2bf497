#include "runtime/scratch.hpp"

#include <cstdlib>

namespace ktour {

std::filesystem::path default_scratch() {
    const char* const folder = std::getenv("TMPDIR");
    return folder != nullptr && *folder != '\0' ? folder : "/var/tmp";
}

File open_scratch(const std::filesystem::path& folder) {
    return File::nameless(folder, "the scratch file in '" + folder.string() + "'");
}

double scratch_space(const std::filesystem::path& folder) {
    const File probe = open_scratch(folder);
    std::error_code ignored;
    return static_cast<double>(std::filesystem::space(folder, ignored).available);
}

}  // namespace ktour
