#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <string>

#include "ktour/text.hpp"

namespace ktour::cli {
namespace {

struct Quantity {
    double number = 0;
    /// In lower case.
    std::string unit;
};

/// A plain decimal and what follows it. The number is 0 if there is none.
Quantity split_quantity(std::string_view text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
    Quantity quantity;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(),
                                              quantity.number, std::chars_format::fixed);
    if (error != std::errc() || end != digits.data() + digits.size()) return {};
    for (const unsigned char c : text.substr(digits.size())) {
        if (std::isblank(c) == 0) quantity.unit += static_cast<char>(std::tolower(c));
    }
    return quantity;
}

int parse_side(std::string_view text) {
    return static_cast<int>(parse_number(text, 1, Board::max_area));
}

}  // namespace

std::uint64_t parse_number(std::string_view text, std::uint64_t least, std::uint64_t most) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < least || value > most) {
        throw Error(
            fmt::format("{} is not a whole number from {} to {}", excerpt(text), least, most));
    }
    return value;
}

std::uint64_t parse_limit(std::string_view text) { return parse_number(text, 1, UINT64_MAX); }

Seconds parse_time(std::string_view text) {
    const std::map<std::string, double> units{{"", 1},     {"ms", 0.001}, {"s", 1},    {"m", 60},
                                              {"min", 60}, {"h", 3600},   {"d", 86400}};
    const Quantity quantity = split_quantity(text);
    const auto unit = units.find(quantity.unit);
    if (quantity.number <= 0 || unit == units.end()) {
        throw Error(
            fmt::format("{} is not a time above zero, such as 0.5, 90s, 20m or 8h", excerpt(text)));
    }
    return Seconds(quantity.number * unit->second);
}

double parse_precision(std::string_view text) {
    // A larger bare number was more likely meant as a percentage.
    constexpr double largest_fraction = 0.05;
    const auto [number, unit] = split_quantity(text);
    if (number > 0 && unit == "%") return number / 100;
    if (number > 0 && unit.empty() && number <= largest_fraction) return number;
    throw Error(fmt::format("{} is not a percentage above zero, such as 0.5%", excerpt(text)));
}

Bytes parse_size(std::string_view text) {
    const Quantity quantity = split_quantity(text);
    const std::string_view unit = quantity.unit;
    const std::size_t power = std::string_view("bkmgt").find(unit.empty() ? 'b' : unit[0]);
    const bool known =
        power != std::string_view::npos &&
        (unit.size() <= 1 || (power > 0 && (unit.substr(1) == "b" || unit.substr(1) == "ib")));
    const double bytes = known ? std::ldexp(quantity.number, 10 * static_cast<int>(power)) : 0;
    if (bytes < 1024 || bytes > 0x1p60) {
        throw Error(
            fmt::format("{} is not a size of 1K or more, such as 512M or 8G", excerpt(text)));
    }
    return static_cast<Bytes>(bytes);
}

Shard parse_shard(std::string_view text) {
    const std::size_t slash = text.find('/');
    try {
        const auto count =
            parse_number(text.substr(std::min(slash, text.size() - 1) + 1), 1, Shard::max_count);
        return {static_cast<int>(parse_number(text.substr(0, slash), 1, count)),
                static_cast<int>(count)};
    } catch (const Error&) {
        throw Error(fmt::format("{} is not I/N with I from 1 to N, and N at most {}", excerpt(text),
                                Shard::max_count));
    }
}

SideRange parse_range(std::string_view text) {
    const std::string_view ends = text.substr(0, text.find(':'));
    const std::size_t dots = ends.find("..");
    try {
        const int first = parse_side(ends.substr(0, dots));
        const int last = dots == std::string_view::npos ? first : parse_side(ends.substr(dots + 2));
        if (first > last) throw Error("it runs backwards");
        return {first, last, ends == text ? 1 : parse_side(text.substr(ends.size() + 1))};
    } catch (const Error& error) {
        throw Error(
            fmt::format("{} is not a side or a range of sides such as 3..10 or 10..200:10: {}",
                        excerpt(text), error.what()));
    }
}

}  // namespace ktour::cli
