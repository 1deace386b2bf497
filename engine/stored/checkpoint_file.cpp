#include "stored/checkpoint_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "ktour/system.hpp"

namespace ktour {

namespace fs = std::filesystem;

CheckpointFile::CheckpointFile(const fs::path& path)
    : path_(real_path(path)),
      temporary_(path_.string() + ".ktour-new"),
      name_("the checkpoint '" + path.string() + "'") {
    std::error_code ignored;
    if (!fs::exists(path_, ignored)) return;
    if (!fs::is_regular_file(path_, ignored)) throw Error(name_ + " is not a regular file");
    lock_existing();
}

// A live run locks each new file before renaming it into place, so the file that is at the path is
// always locked. The one just opened may have been replaced since, and its lock proves nothing.
void CheckpointFile::lock_existing() {
    // NFS grants an exclusive lock only on a file that is open for writing.
    const bool writable = ::faccessat(AT_FDCWD, path_.c_str(), W_OK, 0) == 0;
    do {
        file_.reset();
        file_ = std::make_shared<const File>(path_, writable ? O_RDWR : O_RDONLY, name_);
        if (!file_->try_lock()) throw Error(name_ + " is in use by another run");
    } while (!file_->is_at(path_));
}

File CheckpointFile::begin_replacement() const {
    File file(temporary_, O_RDWR | O_CREAT | O_NOFOLLOW, name_);
    if (!file.try_lock() || !file.is_at(temporary_))
        throw Error(name_ + " is in use by another run");
    // Two runs may both have found no file. Renames happen under the lock just taken.
    std::error_code ignored;
    if (!file_ && fs::exists(path_, ignored)) {
        fs::remove(temporary_, ignored);
        throw Error(name_ + " is in use by another run");
    }
    return file;
}

void CheckpointFile::check_writable() const {
    const File file = begin_replacement();
    std::error_code ignored;
    fs::remove(temporary_, ignored);
}

void CheckpointFile::replace(const std::function<void(const File&)>& fill) {
    File file = begin_replacement();
    std::error_code error;
    try {
        file.clear();
        fill(file);
        file.sync();
        fs::rename(temporary_, path_, error);
        if (error) throw Error(fmt::format("cannot write {}: {}", name_, error.message()));
    } catch (...) {
        fs::remove(temporary_, error);
        throw;
    }
    file_ = std::make_shared<const File>(std::move(file));
    File(path_.parent_path(), O_RDONLY | O_DIRECTORY, "the folder of " + name_).sync();
}

}  // namespace ktour
