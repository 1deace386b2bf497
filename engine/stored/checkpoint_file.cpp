#include "stored/checkpoint_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "ktour/system.hpp"
#include "runtime/digest.hpp"

namespace ktour {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "ktour checkpoint ";
constexpr std::size_t block_size = 1 << 20;

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

std::string trailer(const Digest& digest) { return "\n" + hex(digest.value()) + "\n"; }

std::string read_text(const File& file, std::uint64_t offset, std::size_t size) {
    std::string text(size, '\0');
    file.read_at(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

}  // namespace

CheckpointFile::CheckpointFile(const fs::path& path)
    : path_(real_path(path)),
      temporary_(path_.string() + ".ktour-new"),
      name_("the checkpoint '" + path.string() + "'") {
    std::error_code ignored;
    if (!fs::exists(path_, ignored)) return;
    if (!fs::is_regular_file(path_, ignored)) throw Error(name_ + " is not a regular file");
    lock_existing();
    check_whole();
}

// A live run locks each new file before renaming it into place, so the file that is at the path is
// always locked. The one just opened may have been replaced since, and its lock proves nothing.
void CheckpointFile::lock_existing() {
    // NFS grants an exclusive lock only on a file that is open for writing.
    const bool writable = ::faccessat(AT_FDCWD, path_.c_str(), W_OK, 0) == 0;
    do {
        file_.emplace(path_, writable ? O_RDWR : O_RDONLY, name_);
        if (!file_->try_lock()) throw Error(name_ + " is in use by another run");
    } while (!file_->is_at(path_));
}

void CheckpointFile::check_whole() {
    const std::uint64_t size = file_->size();
    const std::string start = read_text(*file_, 0, std::min<std::uint64_t>(size, 64));
    if (size == 0) throw Error(name_ + " is empty: remove it to start afresh");
    if (!start.starts_with(magic.substr(0, start.size()))) {
        throw Error(name_ + " is not a ktour checkpoint");
    }
    int version = 0;
    if (start.size() > magic.size()) {
        std::from_chars(start.data() + magic.size(), start.data() + start.size(), version);
    }
    if (version > format) {
        throw Error(fmt::format("{} has format {}, which is newer than this program's, {}", name_,
                                version, format));
    }

    Digest digest;
    const std::uint64_t body = size - std::min<std::uint64_t>(size, trailer(digest).size());
    std::string head;
    for (std::uint64_t at = 0; at < body; at += block_size) {
        const std::string block =
            read_text(*file_, at, std::min<std::uint64_t>(block_size, body - at));
        digest.add(bytes_of(block));
        if (std::ranges::count(head, '\n') < 2 && head.size() < 64 * block_size) head += block;
    }
    const std::size_t json = head.find('\n') + 1;
    const std::size_t end = head.find('\n', json);
    if (read_text(*file_, body, size - body) != trailer(digest) || end == std::string::npos) {
        throw Error(name_ + " is cut short or damaged: its checksum does not match");
    }
    found_ = head.substr(json, end - json);
    payload_at_ = end + 1;
}

void CheckpointFile::read(std::span<std::byte> out) {
    file_->read_at(payload_at_ + payload_read_, out);
    payload_read_ += out.size();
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

void CheckpointFile::remove() {
    std::error_code ignored;
    if (file_ && file_->is_at(path_)) fs::remove(path_, ignored);
    file_.reset();
}

void CheckpointFile::check_writable() const {
    const File file = begin_replacement();
    std::error_code ignored;
    fs::remove(temporary_, ignored);
}

std::uint64_t CheckpointFile::save(const std::string& json, const Payload& payload) {
    File file = begin_replacement();
    const std::string head = fmt::format("{}{}\n{}\n", magic, format, json);
    std::uint64_t size = 0;
    std::error_code error;
    try {
        file.clear();
        Digest digest;
        const Sink write = [&](std::span<const std::byte> bytes) {
            file.write_at(size, bytes);
            digest.add(bytes);
            size += bytes.size();
        };
        write(bytes_of(head));
        if (payload) payload(write);
        write(bytes_of(trailer(digest)));
        file.sync();
        fs::rename(temporary_, path_, error);
        if (error) throw Error(fmt::format("cannot write {}: {}", name_, error.message()));
    } catch (...) {
        fs::remove(temporary_, error);
        throw;
    }
    file_ = std::move(file);
    payload_at_ = head.size();
    File(path_.parent_path(), O_RDONLY | O_DIRECTORY, "the folder of " + name_).sync();
    return size;
}

}  // namespace ktour
