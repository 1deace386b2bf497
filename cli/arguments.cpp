#include "arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cxxopts.hpp>
#include <numeric>

#include "ktour/text.hpp"

namespace ktour::cli {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char c : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replace =
                diagonal + (std::tolower(static_cast<unsigned char>(c)) == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

bool looks_like_an_option(std::string_view word) {
    return word.size() > 1 && word[0] == '-' &&
           (word[1] == '-' || std::isalpha(static_cast<unsigned char>(word[1])) != 0);
}

cxxopts::ParseResult parse(const CommandInfo& command, std::span<const std::string> words) {
    cxxopts::Options parser("ktour");
    parser.allow_unrecognised_options();
    for (const OptionInfo* const option : options_of(command.command)) {
        const std::string names =
            fmt::format("{}{}{}", option->letter, option->letter.empty() ? "" : ",", option->name);
        // A switch takes text too, so that --closed=no can be refused by name.
        const auto value = cxxopts::value<std::string>();
        parser.add_options()(names, "", option->value.empty() ? value->implicit_value("") : value);
    }
    std::vector<const char*> argv{"ktour"};
    for (const std::string& word : words) argv.push_back(word.c_str());
    try {
        return parser.parse(static_cast<int>(argv.size()), argv.data());
    } catch (const cxxopts::exceptions::missing_argument&) {
        throw Error(fmt::format("{} needs a value", words.back().substr(0, 40)));
    } catch (const cxxopts::exceptions::exception& error) {
        throw Error(printable(std::string_view(error.what()).substr(0, 120)));
    }
}

}  // namespace

Arguments::Arguments(const CommandInfo& command, std::span<const std::string> words)
    : command_(command) {
    const auto dashes = std::ranges::find(words, "--");
    const cxxopts::ParseResult result = parse(command, {words.begin(), dashes});
    for (const std::string& word : result.unmatched()) {
        const bool negative =
            word.size() > 1 && word[0] == '-' && starts_with_digit(word.substr(1));
        if (negative)
            throw Error(fmt::format("no size or operand can be negative: {}", excerpt(word)));
        if (word.size() > 1 && word[0] == '-') refuse_unknown(word);
        operands_.push_back(word);
    }
    if (dashes != words.end()) operands_.insert(operands_.end(), dashes + 1, words.end());

    for (const OptionInfo* const option : options_of(command.command)) {
        const std::string name(option->name);
        if (result.count(name) == 0) continue;
        const auto& value = result[name].as<std::string>();
        if (option->value.empty()) {
            if (!value.empty()) throw Error(fmt::format("--{} takes no value", name));
        } else if (result.count(name) > 1) {
            throw Error(fmt::format("--{} is given more than once", name));
        } else if (value.empty() ||
                   (looks_like_an_option(value) &&
                    std::ranges::count(words, fmt::format("--{}={}", name, value)) == 0)) {
            throw Error(fmt::format("--{} needs a value", name));
        }
        values_[name] = value;
    }
}

void Arguments::refuse_unknown(const std::string& word) const {
    const std::string flag = word.substr(0, word.find('='));
    if (flag == "--open") {
        throw Error(
            "there is no --open, as the word has two meanings: with no flag every tour counts, "
            "closable ones too, and --strictly-open leaves those out");
    }
    std::vector<std::string> known;
    for (const OptionInfo* const option : options_of(command_.command)) {
        known.push_back(fmt::format("--{}", option->name));
    }
    for (const OptionInfo& option : all_options()) {
        const bool named =
            flag == fmt::format("--{}", option.name) || flag == fmt::format("-{}", option.letter);
        if (named && std::ranges::count(known, fmt::format("--{}", option.name)) == 0) {
            throw Error(fmt::format("--{} does not apply to {}", option.name, command_.name));
        }
    }
    throw Error(fmt::format("unknown option {}{}", excerpt(word), suggestion(flag, known)));
}

std::optional<std::string> Arguments::text(std::string_view option) const {
    const auto entry = values_.find(option);
    return entry == values_.end() ? std::nullopt : std::optional(entry->second);
}

std::size_t Arguments::choice(std::string_view option) const {
    const std::optional<std::string> value = text(option);
    if (!value) return 0;
    const auto options = options_of(command_.command);
    const auto& choices = (*std::ranges::find(options, option, &OptionInfo::name))->choices;
    const auto found = std::ranges::find(choices, *value);
    if (found != choices.end()) return found - choices.begin();
    std::string list;
    for (const std::string_view name : choices)
        list += fmt::format("{}{}", list.empty() ? "" : ", ", name);
    throw Error(fmt::format("--{}: {} is not one of {}", option, excerpt(*value), list));
}

void Arguments::allow_operands(std::size_t count) const {
    if (operands_.size() <= count) return;
    throw Error(fmt::format("unexpected argument {}; the usage is: ktour {} {}",
                            excerpt(operands_[count]), command_.name, command_.operands));
}

void Arguments::refuse_both(std::string_view first, std::string_view second,
                            std::string_view why) const {
    if (!has(first) || !has(second)) return;
    throw Error(fmt::format("--{} and --{} contradict each other{}{}", first, second,
                            why.empty() ? "" : ": ", why));
}

bool starts_with_digit(std::string_view word) { return word.find_first_of("0123456789") == 0; }

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
    const auto distance = [&](const std::string& name) {
        if (word.size() > 2 * name.size()) return word.size();
        return word.size() > 3 && name.starts_with(word) ? 1 : edit_distance(word, name);
    };
    const std::string nearest = std::ranges::min(known, {}, distance);
    return distance(nearest) <= 2 ? "; did you mean " + nearest + "?" : "";
}

}  // namespace ktour::cli
