// A file that several runs may write at once, all with the same content, and with no lock.
#pragma once

#include <functional>

#include "runtime/file.hpp"

namespace ktour {

/// Each run fills a draft of its own, and the first to finish links its draft into place, so the
/// file is whole or absent. Drafts that killed runs left are then removed. `role` is for messages.
void write_once(const std::filesystem::path& path, const std::string& role,
                const std::function<void(const File&)>& fill);

}  // namespace ktour
