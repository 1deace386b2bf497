#pragma once

#include <fstream>
#include <string>

namespace ktour::cli {

/// A file named on the command line, or standard input for "-".
class Input {
public:
    /// Throws Error if it cannot be read.
    explicit Input(const std::string& path);

    [[nodiscard]] std::istream& stream();
    /// Safe to print.
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    std::ifstream file_;
    std::string name_;
};

}  // namespace ktour::cli
