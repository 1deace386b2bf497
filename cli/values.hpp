// The values of options. Each parser takes the whole text or throws Error quoting it.
#pragma once

#include <cstdint>
#include <string_view>

#include "ktour/ktour.hpp"
#include "ktour/system.hpp"
#include "ktour/tables.hpp"

namespace ktour::cli {

[[nodiscard]] std::uint64_t parse_number(std::string_view text, std::uint64_t least,
                                         std::uint64_t most);
/// A number of tours, for --limit.
[[nodiscard]] std::uint64_t parse_limit(std::string_view text);
/// "90", "0.5", "250ms", "90s", "20m", "8h", "2d".
[[nodiscard]] Seconds parse_time(std::string_view text);
/// "512M", "8G", "1.5GiB". The units are powers of 1024.
[[nodiscard]] Bytes parse_size(std::string_view text);
/// "0.5%", or as a fraction "0.005".
[[nodiscard]] double parse_precision(std::string_view text);
/// "3/16".
[[nodiscard]] Shard parse_shard(std::string_view text);

/// "3..10", "10..200:10", or "6".
[[nodiscard]] SideRange parse_range(std::string_view text);

}  // namespace ktour::cli
