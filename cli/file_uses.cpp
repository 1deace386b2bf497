#include "file_uses.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "ktour/system.hpp"
#include "ktour/text.hpp"

namespace ktour::cli {
namespace {

namespace fs = std::filesystem;

enum class Access { reads, writes, standard_output, standard_error };

struct Use {
    std::string role;
    Access access;
    fs::path path;
};

/// Files whose names a run makes up as it goes.
struct OwnNames {
    std::string role;
    fs::path folder;
    std::string start;
    /// Shell patterns for the rest of a name.
    std::vector<const char*> rests;

    [[nodiscard]] bool has(const fs::path& path) const {
        const std::string name = path.filename();
        return path.parent_path() == folder && name.starts_with(start) &&
               std::ranges::any_of(rests, [&](const char* rest) {
                   return ::fnmatch(rest, name.c_str() + start.size(), FNM_EXTMATCH) == 0;
               });
    }
};

/// A terminal, a pipe or /dev/null can serve any number of uses.
bool is_one_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    if (!fs::exists(a, ignored)) return !a.empty() && real_path(a) == real_path(b);
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
}

std::vector<Use> named_uses(const Arguments& arguments) {
    std::vector<Use> uses;
    const auto add = [&](const std::string& role, Access access, const std::string& name) {
        const bool is_input = access == Access::reads && name == "-";
        uses.push_back({is_input ? "standard input" : fmt::format("{} {}", role, excerpt(name)),
                        access, is_input ? "/dev/stdin" : name});
    };
    for (const char* const option : {"board", "graph", "checkpoint", "log-file"}) {
        const bool reads =
            option == std::string_view("board") || option == std::string_view("graph");
        if (const auto name = arguments.text(option))
            add(std::string("--") + option, reads ? Access::reads : Access::writes, *name);
    }
    if (arguments.command() == Command::verify || arguments.command() == Command::merge) {
        for (const std::string& name : arguments.operands()) add("the input", Access::reads, name);
    }
    uses.push_back({"standard output", Access::standard_output, "/dev/stdout"});
    uses.push_back({"standard error", Access::standard_error, "/dev/stderr"});
    return uses;
}

std::vector<OwnNames> own_names(const Arguments& arguments) {
    std::vector<OwnNames> names;
    constexpr const char* base = "+([0-9a-f]).base?(.ktour-new*)";
    if (const auto checkpoint = arguments.text("checkpoint")) {
        // A draft lies beside the checkpoint's target, and the rest beside the name that was given.
        const fs::path target = real_path(*checkpoint);
        const fs::path given = fs::path(".") / *checkpoint;
        const std::string role = "a file that goes with --checkpoint";
        names.push_back({role, target.parent_path(), target.filename(), {".ktour-new"}});
        names.push_back(
            {role, real_path(given.parent_path()), given.filename().string() + ".", {base}});
        if (arguments.command() == Command::table)
            names.back().rests = {"+([0-9])x+([0-9])?(.*.base*)"};
    }
    if (const auto folder = arguments.text("base-dir"))
        names.push_back({"a file of --base-dir",
                         real_path(fs::path(*folder) / "x").parent_path(),
                         "ktour-",
                         {base}});
    return names;
}

/// Those that are there already, and those that another use would bring about.
void add_own_files(const OwnNames& names, std::vector<Use>& uses) {
    std::vector<fs::path> paths;
    std::ranges::transform(uses, std::back_inserter(paths),
                           [](const Use& use) { return real_path(use.path); });
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(names.folder, ignored))
        paths.push_back(entry.path());
    std::erase_if(paths, [&](const fs::path& path) { return !names.has(path); });
    std::ranges::sort(paths);
    paths.erase(std::ranges::unique(paths).begin(), paths.end());
    for (const fs::path& path : paths) uses.push_back({names.role, Access::writes, path});
}

bool is_stream(const Use& use) {
    return use.access == Access::standard_output || use.access == Access::standard_error;
}

}  // namespace

void check_file_uses(const Arguments& arguments) {
    std::vector<Use> uses = named_uses(arguments);
    for (const OwnNames& names : own_names(arguments)) add_own_files(names, uses);
    std::string message;
    bool output_is_free = true;
    bool error_is_free = true;
    for (const Use& written : uses) {
        if (written.access == Access::reads) continue;
        for (const Use& other : uses) {
            // The shell lets both streams share a file, and a base has two names as it is linked.
            if ((is_stream(written) && is_stream(other)) || written.role == other.role ||
                !is_one_file(written.path, other.path))
                continue;
            if (message.empty())
                message = fmt::format("{} and {} are one file, which the run would damage",
                                      written.role, other.role);
            output_is_free = output_is_free && written.access != Access::standard_output;
            error_is_free = error_is_free && (written.access != Access::standard_error ||
                                              other.role.starts_with("--log-file"));
        }
    }
    if (!error_is_free)
        ::dup2(output_is_free ? STDOUT_FILENO : ::open("/dev/null", O_WRONLY), STDERR_FILENO);
    if (!message.empty()) throw Error(message);
}

}  // namespace ktour::cli
