#include "signals.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "ktour/system.hpp"

namespace ktour::cli {
namespace {

std::atomic<int> caught_signal{0};

}  // namespace

// A thread of its own waits for the signals, since a handler could not safely do even this much.
std::stop_token stop_on_signal() {
    sigset_t signals;
    sigemptyset(&signals);
    // The last three are how schedulers warn of a limit. One that the parent ignores, as nohup and
    // a shell's background jobs do, stays ignored.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2}) {
        struct sigaction inherited{};
        sigaction(signal, nullptr, &inherited);
        if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source source;
    std::thread([signals, source] {
        int signal = 0;
        sigwait(&signals, &signal);
        caught_signal = signal;
        source.request_stop();
        // Ctrl-C again abandons a slow save. Wrappers pass one signal on twice, and schedulers
        // repeat SIGTERM, and neither should.
        const Stopwatch since_first;
        do {
            sigwait(&signals, &signal);
        } while (signal != SIGINT || since_first.elapsed() < Seconds(0.5));
        end_by_signal(signal);
    }).detach();
    return source.get_token();
}

void end_if_signalled() {
    if (const int signal = caught_signal) end_by_signal(signal);
}

void end_by_signal(int signal) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    // SIGXCPU would dump core, and the work is already saved.
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(signal);
    // The first process of a container is not ended by signals that it does not handle.
    std::_Exit(128 + signal);
}

}  // namespace ktour::cli
