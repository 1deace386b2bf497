// The text of --help.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "option_table.hpp"

namespace ktour::cli {
namespace {

std::string options_text(Command command) {
    std::string text;
    std::string_view group;
    for (const OptionInfo* const option : options_of(command)) {
        if (option->group != group) text += fmt::format("\n{}:\n", group = option->group);
        text +=
            fmt::format("  {:<28}{}\n", (option->letter.empty() ? "    " : "") + option->synopsis(),
                        option->help);
    }
    return text;
}

std::string examples_text(std::span<const Example> examples) {
    std::size_t width = 0;
    for (const auto& [line, meaning] : examples) width = std::max(width, line.size());
    std::string text;
    for (const auto& [line, meaning] : examples)
        text += fmt::format("  ktour {:<{}}  {}\n", line, width, meaning);
    return text;
}

constexpr std::array<Example, 5> first_examples{{
    {"count 8x8 --closed", "the closed tours of the chessboard"},
    {"count 9x9 --checkpoint saved", "a long count that can be resumed"},
    {"estimate 9x10 --closed", "what a count would cost"},
    {"list 8x8 --limit 1", "one tour"},
    {"table 3..6 3..10", "a grid of counts"},
}};

std::string notes_text() {
    std::string text;
    for (const auto& [heading, paragraph] : notes()) {
        text += fmt::format("\n{}:\n  ", heading);
        for (const char c : paragraph) text += c == '\n' ? "\n  " : std::string(1, c);
        text += '\n';
    }
    return text;
}

}  // namespace

std::string general_help() {
    std::string text = "ktour counts and lists every knight's tour of a board.\n\nUsage:\n";
    for (const CommandInfo& command : all_commands()) {
        text += fmt::format("  ktour {:<11}{:<11}{}\n", command.name, command.operands,
                            command.summary);
    }
    return text + "  ktour --version\n\nExamples:\n" + examples_text(first_examples) +
           "\nBOARD is ROWSxCOLS, such as 6x7. `ktour COMMAND --help` lists the options.\n";
}

std::string command_help(const CommandInfo& command) {
    return fmt::format("Usage: ktour {} {} [options]\n  {}\n{}\nExamples:\n{}{}", command.name,
                       command.operands, command.summary, options_text(command.command),
                       examples_text(command.examples), notes_text());
}

}  // namespace ktour::cli
