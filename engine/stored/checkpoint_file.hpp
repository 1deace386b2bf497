// The envelope of a checkpoint: its version, checksum and lock, and replacing it safely.
//
//     ktour checkpoint 2\n
//     one line of JSON\n
//     a sweep's blocks, if any
//     \n 16 hexadecimal digits \n      the XXH3 of all that comes before this part
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "runtime/file.hpp"

namespace ktour {

class CheckpointFile {
public:
    static constexpr int format = 2;

    using Sink = std::function<void(std::span<const std::byte>)>;
    using Payload = std::function<void(const Sink&)>;

    /// If the file exists, locks it and checks all of it. Throws Error, leaving it untouched, if
    /// another run holds it or it is not a whole checkpoint of a known format.
    explicit CheckpointFile(const std::filesystem::path& path);

    /// The JSON line of the file that was found; nothing if there was none.
    [[nodiscard]] const std::optional<std::string>& found() const { return found_; }
    /// The next bytes of the payload, as it was found or last saved.
    void read(std::span<std::byte> out);
    /// Makes `read` begin again.
    void rewind() { payload_read_ = 0; }

    /// Throws Error if a save could not be made.
    void check_writable() const;

    /// Writes a new file, syncs it and renames it over the old one, which survives any failure.
    /// Returns its size.
    std::uint64_t save(const std::string& json, const Payload& payload);

    /// Removes the file, if this run has saved one.
    void remove();

    /// "the checkpoint 'FILE'".
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    void lock_existing();
    void check_whole();
    [[nodiscard]] File begin_replacement() const;

    std::filesystem::path path_;
    std::filesystem::path temporary_;
    std::string name_;
    /// Open for as long as the run lasts: it carries the lock.
    std::optional<File> file_;
    std::optional<std::string> found_;
    std::uint64_t payload_at_ = 0;
    std::uint64_t payload_read_ = 0;
};

}  // namespace ktour
