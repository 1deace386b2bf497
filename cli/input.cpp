#include "input.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <iostream>

#include "ktour/problem.hpp"
#include "ktour/text.hpp"

namespace ktour::cli {

Input::Input(const std::string& path) : name_(path == "-" ? "standard input" : printable(path)) {
    if (path == "-") return;
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) {
        throw Error(fmt::format("cannot read '{}': it is a folder", name_));
    }
    file_.open(path, std::ios::binary);
    if (!file_) {
        throw Error(
            fmt::format("cannot read '{}': {}", name_, std::generic_category().message(errno)));
    }
}

std::istream& Input::stream() { return file_.is_open() ? file_ : std::cin; }

}  // namespace ktour::cli
