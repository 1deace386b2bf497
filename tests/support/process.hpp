// Temporary files, and running the program as a user does.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

namespace ktour::test {

/// A new folder that goes when this does.
class Folder {
public:
    Folder();
    ~Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
        return path_ / name;
    }

private:
    std::filesystem::path path_;
};

[[nodiscard]] std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& text);

[[nodiscard]] bool contains(const std::string& text, const std::string& part);

struct Ended {
    /// The exit code, or minus the signal that ended it.
    int status;
    std::string out;
    std::string err;
};

/// A bash command line, run in `folder` with the program on its PATH as ktour.
class Process {
public:
    Process(const std::string& command, const Folder& folder);

    /// Returns once the log holds `text`. Throws if it has not after a minute.
    void wait_for_log(const std::string& text) const;
    void send(int signal) const;
    [[nodiscard]] Ended wait() const;

private:
    Folder streams_;
    pid_t pid_ = 0;
};

[[nodiscard]] Ended shell(const std::string& command, const Folder& folder = {});

}  // namespace ktour::test
