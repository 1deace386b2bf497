#include "runtime/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>
#include <vector>

#include "ktour/system.hpp"

namespace ktour {
namespace {

/// If a standard stream is closed, a new file takes its number and gets what is printed there.
int above_standard_streams(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
    const int higher = ::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    ::close(descriptor);
    return higher;
}

}  // namespace

File::File(const std::filesystem::path& path, int flags, std::string role)
    : descriptor_(-1), name_(std::move(role)) {
    descriptor_ = above_standard_streams(::open(path.c_str(), flags | O_CLOEXEC, 0666));
    if (descriptor_ < 0) fail((flags & O_ACCMODE) == O_RDONLY ? "open" : "write");
}

File File::nameless(const std::filesystem::path& folder, std::string role) {
    std::string pattern = (folder / "ktour-XXXXXX").string();
    File file(-1, std::move(role));
    file.descriptor_ = above_standard_streams(::mkostemp(pattern.data(), O_CLOEXEC));
    if (file.descriptor_ < 0 || ::unlink(pattern.c_str()) != 0) file.fail("write");
    return file;
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    name_.swap(other.name_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void File::fail(const char* action) const {
    const std::string cause = std::generic_category().message(errno);
    throw Error(fmt::format("cannot {} {}: {}", action, name_, cause));
}

void File::write_at(std::uint64_t offset, std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t done =
            ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (done < 0 && errno == EINTR) continue;
        if (done <= 0) fail("write");
        bytes = bytes.subspan(done);
        offset += done;
    }
}

void File::write_at(std::uint64_t offset,
                    std::span<const std::span<const std::byte>> pieces) const {
    std::vector<iovec> list;
    for (const std::span<const std::byte> piece : pieces)
        list.push_back({const_cast<std::byte*>(piece.data()), piece.size()});
    const ssize_t written = ::pwritev(descriptor_, list.data(), static_cast<int>(list.size()),
                                      static_cast<off_t>(offset));
    // What is left is written plainly, which also names the cause of a failure.
    std::size_t done = std::max<ssize_t>(written, 0);
    for (const std::span<const std::byte> piece : pieces) {
        const std::size_t skipped = std::min(done, piece.size());
        write_at(offset + skipped, piece.subspan(skipped));
        done -= skipped;
        offset += piece.size();
    }
}

void File::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t done =
            ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (done < 0 && errno == EINTR) continue;
        if (done < 0) fail("read");
        if (done == 0) throw Error(fmt::format("{} is cut short", name_));
        bytes = bytes.subspan(done);
        offset += done;
    }
}

std::uint64_t File::size() const {
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0) fail("read");
    return status.st_size;
}

void File::clear() const {
    if (::ftruncate(descriptor_, 0) != 0) fail("write");
}

void File::sync() const {
    // Some file systems cannot sync a folder, and say so with EINVAL.
    if (::fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

bool File::try_lock() const {
    // A cluster's file system may have no locks at all, which must not rule out checkpoints.
    return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool File::is_at(const std::filesystem::path& path) const {
    struct stat mine{};
    struct stat there{};
    return ::fstat(descriptor_, &mine) == 0 && ::stat(path.c_str(), &there) == 0 &&
           mine.st_dev == there.st_dev && mine.st_ino == there.st_ino;
}

std::filesystem::path real_path(const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    // Linux follows as many.
    constexpr int most_links = 40;
    std::error_code error;
    fs::path target = path;
    for (int links = 0; fs::is_symlink(target, error); ++links) {
        if (links == most_links) throw Error("'" + path.string() + "' is a loop of symbolic links");
        target = target.parent_path() / fs::read_symlink(target, error);
    }
    const fs::path real = fs::weakly_canonical(fs::absolute(target, error), error);
    return error ? target : real;
}

}  // namespace ktour
