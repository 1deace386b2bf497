// A checkpoint's place on disk: its lock, and replacing it safely.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "runtime/file.hpp"

namespace ktour {

class CheckpointFile {
public:
    /// If the file exists, locks it. Throws Error if another run holds it.
    explicit CheckpointFile(const std::filesystem::path& path);

    /// As it was found or last saved; null if there is none. Being open, it carries the lock.
    [[nodiscard]] const std::shared_ptr<const File>& file() const { return file_; }

    /// Throws Error if a save could not be made.
    void check_writable() const;

    /// Fills a draft, syncs it and renames it over the old file, which survives any failure.
    void replace(const std::function<void(const File&)>& fill);

    /// "the checkpoint 'FILE'".
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    void lock_existing();
    [[nodiscard]] File begin_replacement() const;

    std::filesystem::path path_;
    std::filesystem::path temporary_;
    std::string name_;
    std::shared_ptr<const File> file_;
};

}  // namespace ktour
