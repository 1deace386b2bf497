// A build step: writes the man page and the bash and zsh completions from the option table.
#include <fmt/format.h>

#include <fstream>

#include "option_table.hpp"

namespace ktour::cli {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) {
        if (special.find(c) != std::string_view::npos) result += '\\';
        result += c;
    }
    return result;
}

std::string roff(std::string_view text) { return "\\&" + escaped(text, "-"); }

std::string spaced(const std::vector<std::string_view>& words) {
    std::string text;
    for (const std::string_view word : words) text += fmt::format("{} ", word);
    return text;
}

std::string man_page(std::string_view version) {
    std::string page = fmt::format(
        ".TH KTOUR 1 \"\" \"ktour {}\" \"User Commands\"\n"
        ".SH NAME\nktour \\- count and list every knight's tour of a board\n"
        ".SH SYNOPSIS\n.B ktour\n.I COMMAND\n.RI [ OPERAND ]...\n.RI [ OPTION ]...\n"
        ".SH DESCRIPTION\n"
        "A tour visits every square of a board once, by the moves of a piece.\n"
        "ktour counts tours exactly, lists them, draws them at random and checks them.\n"
        "A search visits each tour; a sweep crosses the board and counts without visiting, which\n"
        "reaches far larger boards.\nktour takes whichever is quicker.\n.PP\n"
        "The result alone goes to standard output, and the log to standard error.\n"
        "A count that is not finished is never printed.\n"
        "The full manual is installed in share/doc/ktour.\n.SH COMMANDS\n",
        version);
    for (const CommandInfo& command : all_commands()) {
        page += fmt::format(".TP\n\\fBktour {}\\fR {}\n{}\n", command.name, command.operands,
                            roff(command.summary));
    }
    page +=
        ".TP\n.B ktour \\-\\-version\nthe version, commit, compiler and CPU path\n.SH OPTIONS\n";
    std::string_view group;
    for (const OptionInfo& option : all_options()) {
        if (option.group != group) page += fmt::format(".SS {}\n", group = option.group);
        std::string commands;
        for (const Command command : option.commands) {
            commands += fmt::format("{}{}", commands.empty() ? "" : ", ",
                                    all_commands()[static_cast<std::size_t>(command)].name);
        }
        page += fmt::format(".TP\n\\fB{}\\fR\n{}\n.br\n[{}]\n", roff(option.synopsis()),
                            roff(option.help), commands);
    }
    page += ".SH NOTES\n";
    for (const auto& [heading, paragraph] : notes()) {
        page += fmt::format(".SS {}\n{}\n", heading, roff(paragraph));
    }
    page += ".SH EXAMPLES\n";
    for (const CommandInfo& command : all_commands()) {
        for (const auto& [line, meaning] : command.examples) {
            page += fmt::format(".TP\n\\fBktour {}\\fR\n{}\n", roff(line), roff(meaning));
        }
    }
    return page;
}

bool takes_files(const CommandInfo& command) { return command.operands.starts_with("FILE"); }

std::string bash_case(const CommandInfo& command) {
    std::string values;
    std::string flags;
    for (const OptionInfo* const option : options_of(command.command)) {
        flags += fmt::format("--{} ", option->name);
        if (option->value.empty()) continue;
        std::string action = fmt::format("words='{}'", spaced(option->choices));
        if (option->completion == Completion::file) action = "compopt -o default";
        if (option->completion == Completion::folder) action = "compopt -o dirnames";
        values += fmt::format("            --{}{}{}) {} ;;\n", option->name,
                              option->letter.empty() ? "" : "|-", option->letter, action);
    }
    return fmt::format(
        "        {}) case $previous in\n{}"
        "            *) if [[ $word == -* ]]; then words='{}'; else {}; fi ;;\n        esac ;;\n",
        command.name, values, flags, takes_files(command) ? "compopt -o default" : ":");
}

std::string bash_completion() {
    std::string names;
    std::string cases;
    for (const CommandInfo& command : all_commands()) {
        names += fmt::format("{} ", command.name);
        cases += bash_case(command);
    }
    return fmt::format(R"(_ktour() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} words=
    # Bash makes three words of --option=value.
    [[ $word != = ]] || word=
    [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD-2]}}
    if ((COMP_CWORD == 1)); then
        words='{}--help --version'
    else
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _ktour ktour
)",
                       names, cases);
}

std::string zsh_specification(const OptionInfo& option) {
    std::string action = " ";
    if (option.completion == Completion::choices) action = "(" + spaced(option.choices) + ")";
    if (option.completion == Completion::file) action = "_files";
    if (option.completion == Completion::folder) action = "_directories";
    const std::string names = option.letter.empty()
                                  ? fmt::format("--{}", option.name)
                                  : fmt::format("{{-{},--{}}}", option.letter, option.name);
    return fmt::format(" \\\n            {}\"[{}]{}\"", names, escaped(option.help, "$:"),
                       option.value.empty() ? "" : fmt::format(":{}:{}", option.value, action));
}

std::string zsh_completion() {
    std::string names;
    std::string cases;
    for (const CommandInfo& command : all_commands()) {
        names += fmt::format("\n        \"{}:{}\"", command.name, command.summary);
        cases += fmt::format("    {})\n        _arguments", command.name);
        for (const OptionInfo* const option : options_of(command.command)) {
            cases += zsh_specification(*option);
        }
        cases += fmt::format(" \\\n            '*:operand:{}' ;;\n",
                             takes_files(command) ? "_files" : " ");
    }
    return fmt::format(R"(#compdef ktour
if ((CURRENT == 2)); then
    local -a subcommands=({})
    _describe command subcommands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       names, cases);
}

bool write(const char* name, const std::string& text) {
    return static_cast<bool>(std::ofstream(name) << text << std::flush);
}

}  // namespace
}  // namespace ktour::cli

int main(int argc, char** argv) try {
    using namespace ktour::cli;
    const bool written = argc == 2 && write("ktour.1", man_page(argv[1])) &&
                         write("ktour.bash", bash_completion()) &&
                         write("_ktour", zsh_completion());
    return written ? 0 : 1;
} catch (const std::exception&) {
    return 1;
}
