#include "log.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "ktour/text.hpp"

namespace ktour::cli {
namespace {

using Level = spdlog::level::level_enum;

constexpr const char* timestamped = "[%Y-%m-%d %H:%M:%S.%e] %v";

std::string_view environment(const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::size_t terminal_width() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

struct Log::Loggers {
    const bool terminal = ::isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb";
    bool has_bar = terminal;
    bool bar_is_drawn = false;
    spdlog::logger console{
        "console", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(
                       terminal&& environment("NO_COLOR").empty() ? spdlog::color_mode::always
                                                                  : spdlog::color_mode::never)};
    spdlog::logger bar{"bar", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
    spdlog::logger file{"file"};

    void clear_bar() {
        if (std::exchange(bar_is_drawn, false)) bar.info("");
    }

    void write(Level level, const std::string& message) {
        if (console.should_log(level)) clear_bar();
        if (terminal) console.set_pattern(level >= Level::warn ? "%^%v%$" : "%v");
        console.log(level, spdlog::string_view_t(message));
        file.log(level, spdlog::string_view_t(message));
    }
};

Log::Log() : loggers_(std::make_unique<Loggers>()) {
    loggers_->console.set_pattern(timestamped);
    loggers_->bar.set_formatter(std::make_unique<spdlog::pattern_formatter>(
        "\r%v\033[K", spdlog::pattern_time_type::local, ""));
}

Log::~Log() { clear_bar(); }

void Log::configure(const Arguments& arguments) {
    arguments.refuse_both("quiet", "verbose");
    const Level level = arguments.has("verbose") ? Level::debug : Level::info;
    loggers_->console.set_level(arguments.has("quiet") ? Level::err : level);
    if (arguments.has("quiet")) do_without_bar();
    const std::optional<std::string> path = arguments.text("log-file");
    if (!path) return;
    // spdlog would retry for a while and create missing folders; a typing slip should just be
    // named.
    const std::ofstream probe(*path, std::ios::app);
    if (!probe) {
        throw Error("cannot write the log file '" + *path +
                    "': " + std::generic_category().message(errno));
    }
    spdlog::logger& file = loggers_->file;
    file.sinks().push_back(std::make_shared<spdlog::sinks::basic_file_sink_mt>(*path));
    file.set_pattern(timestamped);
    file.set_level(level);
    file.flush_on(Level::debug);
    file.set_error_handler([this](const std::string& cause) {
        loggers_->file.set_level(Level::off);
        error("the log file stops here: " + cause);
    });
}

void Log::detail(std::string_view message) { loggers_->write(Level::debug, printable(message)); }
void Log::info(std::string_view message) { loggers_->write(Level::info, printable(message)); }
void Log::warn(std::string_view message) {
    loggers_->write(Level::warn, "warning: " + printable(message));
}
void Log::error(std::string_view message) {
    loggers_->write(Level::err, "error: " + printable(message));
}

void Log::progress_line(std::string_view message) {
    if (!loggers_->has_bar) return info(message);
    loggers_->file.info("{}", message);
}

void Log::progress_bar(double fraction, std::span<const std::string> captions) {
    if (!loggers_->has_bar) return;
    // A line that wrapped could not be redrawn.
    const std::size_t width = terminal_width() - 1;
    constexpr std::size_t frame = 3;
    const std::size_t cells = std::clamp<std::size_t>(width / 7, 5, 30);
    const std::string& caption = *std::find_if(
        captions.begin(), captions.end() - 1,
        [&](const std::string& words) { return cells + frame + words.size() <= width; });
    const auto full = static_cast<std::size_t>(fraction * static_cast<double>(cells));
    std::string line = "[" + std::string(full, '#') + std::string(cells - full, '.') + "] ";
    line += caption;
    loggers_->bar.info("{}", line.substr(0, width));
    loggers_->bar_is_drawn = true;
}

void Log::clear_bar() { loggers_->clear_bar(); }
void Log::do_without_bar() { loggers_->has_bar = false; }

}  // namespace ktour::cli
