#include "support/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

namespace ktour::test {

Folder::Folder() {
    std::string pattern = std::filesystem::temp_directory_path() / "ktour-test-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    path_ = pattern;
}

Folder::~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

void write_file(const std::filesystem::path& path, const std::string& text) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << text;
}

bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

Process::Process(const std::string& command, const Folder& folder) {
    std::vector<std::string> words{
        "bash",
        "-c",
        R"(cd "$1"; PATH=${3%/*}:$PATH; data=$4; exec >"$2/out" 2>"$2/err" </dev/null; set -o pipefail; )" +
            command,
        "bash",
        folder.path(),
        streams_.path(),
        KTOUR_PROGRAM,
        KTOUR_DATA};
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
    // Tests that run in a shell's background would otherwise pass on its ignored SIGINT.
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigdefault(&attributes, &all);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    const int error = ::posix_spawnp(&pid_, "bash", nullptr, &attributes, argv.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    if (error != 0) throw std::runtime_error("cannot start bash");
}

void Process::wait_for_log(const std::string& text) const {
    for (int tries = 0; !contains(read_file(streams_ / "err"), text); ++tries) {
        if (tries == 12'000) {
            send(SIGKILL);
            throw std::runtime_error("the log never said '" + text + "': " + wait().err);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

void Process::send(int signal) const { ::kill(pid_, signal); }

Ended Process::wait() const {
    int status = 0;
    ::waitpid(pid_, &status, 0);
    return {WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status),
            read_file(streams_ / "out"), read_file(streams_ / "err")};
}

Ended shell(const std::string& command, const Folder& folder) {
    return Process(command, folder).wait();
}

}  // namespace ktour::test
