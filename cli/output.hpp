// Standard output, which carries the result alone and never fails in silence.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace ktour::cli {

/// The reader has closed the pipe, as `head` does.
class ReaderGone : public std::exception {};

/// Writes all of `text`, or throws Error or ReaderGone. While a reader has stalled, `give_up` is
/// asked ten times a second; if it says yes, the rest is dropped and the result is false.
bool print(std::string_view text, const std::function<bool()>& give_up = {});

/// How much text is worth gathering before it is printed.
inline constexpr std::size_t print_batch = 1 << 16;

[[nodiscard]] bool output_is_terminal();
/// Nothing unless standard output is a terminal that knows its width.
[[nodiscard]] std::optional<std::size_t> terminal_columns();

}  // namespace ktour::cli
