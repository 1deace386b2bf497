#include "process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace ktour::cli {
namespace {

/// A file opened later would take a closed stream's number, and get the log or the result. Each
/// stand-in is opened the wrong way round, so using it still fails as on a closed stream.
void fill_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) >= 0) continue;
        ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

/// glibc reserves 64 MiB of addresses for each thread's heap, which `ulimit -v` counts as memory.
void share_one_heap_if_limited() {
#ifdef M_ARENA_MAX
    rlimit limit{};
    if (::getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        ::mallopt(M_ARENA_MAX, 1);
    }
#endif
}

}  // namespace

void prepare_process() {
    fill_closed_streams();
    share_one_heap_if_limited();
    // A closed pipe and a file size limit then show as failed writes, which are all checked.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void allocate_within([[maybe_unused]] std::uint64_t budget) {
#ifdef __GLIBC__
    // It would keep up to about 100 MiB, which is more than a tenth of any smaller budget.
    constexpr std::uint64_t small_budget = 1 << 30;
    constexpr int own_pages_from = 128 << 10;
    if (budget < small_budget) ::mallopt(M_MMAP_THRESHOLD, own_pages_from);
#endif
}

}  // namespace ktour::cli
