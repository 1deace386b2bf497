// One command's arguments, checked against the option table. Values stay text here: cxxopts would
// wrap 5000000000 into an int without a word.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ktour/problem.hpp"
#include "option_table.hpp"

namespace ktour::cli {

class Arguments {
public:
    /// Throws Error for an unknown or repeated option, or one that lacks its value.
    Arguments(const CommandInfo& command, std::span<const std::string> words);

    [[nodiscard]] Command command() const { return command_.command; }
    [[nodiscard]] bool has(std::string_view option) const { return values_.contains(option); }
    [[nodiscard]] std::optional<std::string> text(std::string_view option) const;

    /// An option's value through `parse`, whose Error then names the option.
    template <class Parse>
    auto get(std::string_view option, Parse parse) const -> std::optional<decltype(parse(""))> {
        const std::optional<std::string> value = text(option);
        if (!value) return std::nullopt;
        try {
            return parse(*value);
        } catch (const Error& error) {
            throw Error("--" + std::string(option) + ": " + error.what());
        }
    }

    /// The place of the value among the option's choices in the table; 0 if it is not given.
    [[nodiscard]] std::size_t choice(std::string_view option) const;

    [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
    /// Throws Error naming the first operand past `count`.
    void allow_operands(std::size_t count) const;
    /// Throws Error if both options are given.
    void refuse_both(std::string_view first, std::string_view second,
                     std::string_view why = "") const;

private:
    [[noreturn]] void refuse_unknown(const std::string& word) const;

    const CommandInfo& command_;
    std::map<std::string, std::string, std::less<>> values_;
    std::vector<std::string> operands_;
};

[[nodiscard]] bool starts_with_digit(std::string_view word);

/// "; did you mean X?" if one of `known` is a slip of the hand away from `word`, otherwise nothing.
[[nodiscard]] std::string suggestion(std::string_view word, const std::vector<std::string>& known);

}  // namespace ktour::cli
