// Signals as a stop token.
#pragma once

#include <stop_token>

namespace ktour::cli {

/// From now on the first SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1 or SIGUSR2 only requests a stop.
/// Call it before any thread starts.
[[nodiscard]] std::stop_token stop_on_signal();

/// Ends the process by the signal that was caught, so that a shell or a scheduler sees why it
/// ended. Returns if there was none.
void end_if_signalled();

[[noreturn]] void end_by_signal(int signal);

}  // namespace ktour::cli
