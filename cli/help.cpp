// The text of --help.
#include <fmt/format.h>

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

std::string examples_text(const CommandInfo& command) {
    std::string text;
    for (const auto& [line, meaning] : command.examples) {
        text += fmt::format("  ktour {:<42}{}\n", line, meaning);
    }
    return text;
}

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
    std::string examples;
    for (const CommandInfo& command : all_commands()) {
        text +=
            fmt::format("  ktour {:<9}{:<13}{}\n", command.name, command.operands, command.summary);
        examples += examples_text(command);
    }
    text +=
        "  ktour --version\n\nThese are the options of count; `ktour COMMAND --help` gives any "
        "other's.\n";
    return text + options_text(Command::count) + "\nExamples:\n" + examples + notes_text();
}

std::string command_help(const CommandInfo& command) {
    return fmt::format("Usage: ktour {} {} [options]\n  {}\n{}\nExamples:\n{}{}", command.name,
                       command.operands, command.summary, options_text(command.command),
                       examples_text(command), notes_text());
}

}  // namespace ktour::cli
