#include "runtime/write_once.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <random>

#include "ktour/problem.hpp"

namespace ktour {
namespace {

void remove_drafts(const std::filesystem::path& folder, const std::string& prefix) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (entry.path().filename().string().starts_with(prefix))
            std::filesystem::remove(entry.path(), ignored);
    }
}

}  // namespace

void write_once(const std::filesystem::path& path, const std::string& role,
                const std::function<void(const File&)>& fill) {
    namespace fs = std::filesystem;
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    const std::string prefix = path.filename().string() + ".ktour-new-";
    std::random_device random;
    const fs::path draft = folder / fmt::format("{}{:08x}{:08x}", prefix, random(), random());
    const File file(draft, O_RDWR | O_CREAT | O_EXCL, role);
    std::error_code error;
    try {
        fill(file);
        file.sync();
        // A link never replaces a file that another run is reading. Some file systems have none.
        fs::create_hard_link(draft, path, error);
        if (error && !fs::exists(path, error)) fs::rename(draft, path, error);
        if (error) throw Error(fmt::format("cannot write {}: {}", role, error.message()));
    } catch (const Error&) {
        fs::remove(draft, error);
        if (!fs::exists(path, error)) throw;
    }
    remove_drafts(folder, prefix);
    File(folder, O_RDONLY | O_DIRECTORY, "the folder of " + role).sync();
}

}  // namespace ktour
