#include <fmt/format.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <csignal>
#include <ios>

#include "commands.hpp"
#include "file_uses.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "process.hpp"
#include "signals.hpp"

namespace ktour::cli {
namespace {

const CommandInfo& find_command(const std::string& word) {
    std::vector<std::string> names;
    for (const CommandInfo& command : all_commands()) {
        if (command.name == word) return command;
        names.emplace_back(command.name);
    }
    const bool size = starts_with_digit(word);
    const std::string hint =
        size ? "; did you mean: ktour count " + word.substr(0, 40) : suggestion(word, names);
    throw Error(fmt::format("unknown command {}{}", excerpt(word),
                            hint.empty() ? "; `ktour --help` lists the commands" : hint));
}

ExitCode run_command(Command command, const Arguments& arguments, Log& log) {
    // Without this, made before any other use of TBB, an arena gets no more threads than cores.
    const int threads = options_from(arguments).threads.value_or(Options::max_threads);
    const tbb::global_control parallelism(tbb::global_control::max_allowed_parallelism, threads);
    switch (command) {
        case Command::count:
            return count_command(arguments, log);
        case Command::list:
            return list_command(arguments, log);
        case Command::sample:
            return sample_command(arguments, log);
        case Command::recurrence:
            return recurrence_command(arguments, log);
        case Command::table:
            return table_command(arguments, log);
        case Command::estimate:
            return estimate_command(arguments, log);
        case Command::verify:
            return verify_command(arguments, log);
        case Command::merge:
            return merge_command(arguments, log);
        default:
            return selftest_command(arguments, log);
    }
}

ExitCode run(std::span<const std::string> words, Log& log) {
    if (words.empty()) throw Error("no command given; try `ktour count 6x6`, or `ktour --help`");
    if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
        print(words.size() > 1 ? command_help(find_command(words[1])) : general_help());
        return ExitCode::done;
    }
    if (words[0] == "--version") {
        print(fmt::format("ktour {}\ncommit: {}\ncompiler: {}\nCPU path: {}\n", version(),
                          build_commit(), build_compiler(), name(best_cpu_path())));
        return ExitCode::done;
    }
    const CommandInfo& command = find_command(words[0]);
    const Arguments arguments(command, words.subspan(1));
    if (arguments.has("help")) {
        print(command_help(command));
        return ExitCode::done;
    }
    check_file_uses(arguments);
    log.configure(arguments);
    return run_command(command.command, arguments, log);
}

/// TBB starts its threads from each other, where nothing can catch a failure to start one.
[[noreturn]] void report_uncaught() {
    try {
        if (const std::exception_ptr error = std::current_exception())
            std::rethrow_exception(error);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: the run cannot go on: %s\n", error.what());
        std::_Exit(static_cast<int>(ExitCode::cannot_go_on));
    }
    std::abort();
}

ExitCode run_and_report(std::span<const std::string> words) {
    Log log;
    try {
        return run(words, log);
    } catch (const ReaderGone&) {
        log.clear_bar();
        end_by_signal(SIGPIPE);
    } catch (const std::bad_alloc&) {
        log.error("out of memory");
    } catch (const std::exception& error) {
        log.error(error.what());
    }
    return ExitCode::cannot_go_on;
}

}  // namespace
}  // namespace ktour::cli

int main(int argc, char** argv) try {
    std::ios::sync_with_stdio(false);
    std::set_terminate(ktour::cli::report_uncaught);
    ktour::cli::prepare_process();
    const auto code = ktour::cli::run_and_report(std::vector<std::string>(argv + 1, argv + argc));
    ktour::cli::end_if_signalled();
    return static_cast<int>(code);
} catch (...) {
    return static_cast<int>(ktour::cli::ExitCode::cannot_go_on);
}
