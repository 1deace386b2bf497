#include "runtime/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace ktour {

std::string size_text(double bytes) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
    if (bytes >= 1e4) return fmt::format("{:.1e} {}", bytes, units[unit]);
    return fmt::format("{:.{}f} {}", bytes, bytes < 100 && unit > 0 ? 1 : 0, units[unit]);
}

double round_up_size(double bytes) {
    double unit = 1;
    while (bytes >= 1024 * unit && std::isfinite(bytes)) unit *= 1024;
    const double parts = bytes < 100 * unit ? 10 : 1;
    return std::floor(std::ceil(bytes / unit * parts) / parts * unit);
}

std::string time_text(double seconds) {
    constexpr double day = 86400;
    constexpr double year = 365.25 * day;
    if (seconds < 59.95) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 1);
    if (seconds >= 2 * year) return fmt::format("{:.3g} years", seconds / year);
    if (seconds >= 4 * day) return fmt::format("{:.0f} days", seconds / day);
    const long whole = std::lround(seconds);
    if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
    return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

std::string grouped(const BigCount& number) {
    const std::string digits = number.get_str();
    std::string text;
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if (i > 0 && (digits.size() - i) % 3 == 0) text += ',';
        text += digits[i];
    }
    return text;
}

std::string counted(const BigCount& number, std::string_view thing) {
    return fmt::format("{} {}{}", grouped(number), thing, number == 1 ? "" : "s");
}

std::string short_number(double value) {
    constexpr std::string_view units = "kMGT";
    if (value < 1000) return fmt::format("{:.0f}", value);
    if (value >= 1e15) return fmt::format("{:.2e}", value);
    const int power = static_cast<int>(std::log10(value)) / 3;
    return fmt::format("{:.1f}{}", value / std::pow(1000, power), units[power - 1]);
}

}  // namespace ktour
