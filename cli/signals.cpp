#include "signals.hpp"

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "run/supervisor.hpp"

namespace ktour::cli {
namespace {

std::atomic<int> caught_signal{0};

}  // namespace

// A thread of its own waits for the signals, since a handler could not safely do even this much.
std::stop_token stop_on_signal() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    // A dropped connection saves too, unless nohup has said to ignore it.
    struct sigaction hangup{};
    sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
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
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(signal);
    // The first process of a container is not ended by signals that it does not handle.
    std::_Exit(128 + signal);
}

}  // namespace ktour::cli
