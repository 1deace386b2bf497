// The commands and their options. Parsing, help, the man page and the completions all read these.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ktour::cli {

enum class Command { count, list, sample, table, recurrence, estimate, verify, merge, selftest };

/// A command line and what it does.
using Example = std::pair<std::string_view, std::string_view>;

struct CommandInfo {
    Command command;
    std::string_view name;
    std::string_view operands;
    std::string_view summary;
    std::vector<Example> examples;
};

/// What a shell offers for an option's value.
enum class Completion { nothing, choices, file, folder };

struct OptionInfo {
    std::string_view group;
    std::string_view name;
    /// The one-letter name, if any.
    std::string_view letter;
    /// The value's name; empty for a switch.
    std::string_view value;
    std::string_view help;
    std::vector<Command> commands;
    Completion completion = Completion::nothing;
    std::vector<std::string_view> choices{};

    /// "-t, --threads N".
    [[nodiscard]] std::string synopsis() const;
};

[[nodiscard]] const std::vector<CommandInfo>& all_commands();
/// In the order of the help. An option that differs between commands has an entry for each.
[[nodiscard]] const std::vector<OptionInfo>& all_options();
[[nodiscard]] std::vector<const OptionInfo*> options_of(Command command);

/// Paragraphs under headings, for the end of the help and of the man page.
[[nodiscard]] std::span<const std::pair<std::string_view, std::string_view>> notes();

[[nodiscard]] std::string general_help();
[[nodiscard]] std::string command_help(const CommandInfo& command);

}  // namespace ktour::cli
