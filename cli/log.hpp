// The log, on standard error and in --log-file. Messages are made safe to print here.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "arguments.hpp"

namespace ktour::cli {

class Log {
public:
    /// Standard error alone, until `configure`.
    Log();
    ~Log();

    /// Applies -q, -v and --log-file. Throws Error if the file cannot be written.
    void configure(const Arguments& arguments);

    void detail(std::string_view message);
    void info(std::string_view message);
    void warn(std::string_view message);
    void error(std::string_view message);

    /// A progress line, for every destination that has no bar.
    void progress_line(std::string_view message);
    /// Redraws the bar, if standard error is a terminal. Beside it goes the first caption that
    /// fits.
    void progress_bar(double fraction, std::span<const std::string> captions);
    /// Takes the bar off the screen, until it is next drawn.
    void clear_bar();
    /// For when results stream to the same terminal.
    void do_without_bar();

private:
    struct Loggers;
    std::unique_ptr<Loggers> loggers_;
};

}  // namespace ktour::cli
