#include "output.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <system_error>

#include "ktour/problem.hpp"

namespace ktour::cli {
namespace {

bool output_can_stall() {
    struct stat status{};
    return ::fstat(STDOUT_FILENO, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || output_is_terminal());
}

bool wait_for_room() {
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    return ::poll(&output, 1, 100) > 0;
}

}  // namespace

bool print(std::string_view text, const std::function<bool()>& give_up) {
    // A pipe with any room takes PIPE_BUF bytes without blocking.
    const bool careful = give_up && !text.empty() && output_can_stall();
    while (!text.empty()) {
        if (careful && !wait_for_room()) {
            if (give_up()) return false;
            continue;
        }
        const std::string_view piece = careful ? text.substr(0, PIPE_BUF) : text;
        const ssize_t written = ::write(STDOUT_FILENO, piece.data(), piece.size());
        if (written >= 0) {
            text.remove_prefix(written);
        } else if (errno == EPIPE) {
            throw ReaderGone();
        } else if (errno == EAGAIN) {
            wait_for_room();
        } else if (errno != EINTR) {
            throw Error("cannot write the output: " + std::generic_category().message(errno));
        }
    }
    return true;
}

std::optional<std::size_t> terminal_columns() {
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return {};
    return size.ws_col;
}

bool output_is_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

}  // namespace ktour::cli
