// Problems, results and quantities in words and in JSON.
#pragma once

#include <string>
#include <string_view>

#include "ktour/report.hpp"

namespace ktour {

/// "auto", "search", "sweep", "naive" or "halves".
[[nodiscard]] std::string_view name(Method method);
/// As the command line has them, such as "torus" and "half-turn".
[[nodiscard]] std::string_view name(Surface surface);
[[nodiscard]] std::string_view name(NamedSymmetry symmetry);
/// "portable" or "avx2".
[[nodiscard]] std::string_view name(CpuPath path);

/// "closed knight's tours of 6x6, as cycles with no start and no direction".
[[nodiscard]] std::string describe(const Problem& problem);

/// The `problem` of a result. Two problems ask for the same count if this is the same.
[[nodiscard]] std::string problem_json(const Problem& problem);

/// What `ktour count --json` prints, without the line's end.
[[nodiscard]] std::string report_json(const Problem& problem, const Report& report);

/// An object with the keys that name this build in every result.
[[nodiscard]] std::string build_json();

/// "1,728".
[[nodiscard]] std::string grouped(const BigCount& number);
/// "1 tour", "1,728 tours".
[[nodiscard]] std::string counted(const BigCount& number, std::string_view thing);
/// "12.3M".
[[nodiscard]] std::string short_number(double value);
/// "512 MiB", "3.8 GiB".
[[nodiscard]] std::string size_text(double bytes);
/// "0.42 s", "3m 05s", "2h 10m", "12 days", "4.1e+03 years".
[[nodiscard]] std::string time_text(double seconds);

/// Valid UTF-8 on one line: control characters and invalid bytes are escaped. Never shortened.
[[nodiscard]] std::string printable(std::string_view user_text);
/// The same in quotes, cut short when it would swamp a message.
[[nodiscard]] std::string excerpt(std::string_view user_text);

}  // namespace ktour
