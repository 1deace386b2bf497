// An open file whose every failure is an Error that names it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace ktour {

class File {
public:
    /// `flags` are those of open(2). `role` says what the file is, for messages.
    File(const std::filesystem::path& path, int flags, std::string role);
    /// A new file in `folder` that has no name, so that it goes however the process ends.
    static File nameless(const std::filesystem::path& folder, std::string role);

    File(File&& other) noexcept;
    File& operator=(File&& other) noexcept;
    ~File();

    [[nodiscard]] const std::string& name() const { return name_; }

    void write_at(std::uint64_t offset, std::span<const std::byte> bytes) const;
    /// One after another, in one transfer.
    void write_at(std::uint64_t offset, std::span<const std::span<const std::byte>> pieces) const;
    /// Throws if the file ends first.
    void read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
    [[nodiscard]] std::uint64_t size() const;
    void clear() const;
    void sync() const;
    /// Takes the lock that lasts until this file is closed. False if another has it.
    [[nodiscard]] bool try_lock() const;
    /// Whether `path` still leads to this very file.
    [[nodiscard]] bool is_at(const std::filesystem::path& path) const;

private:
    File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
    [[noreturn]] void fail(const char* action) const;

    int descriptor_;
    std::string name_;
};

}  // namespace ktour
