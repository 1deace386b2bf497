// Checks tours that anyone wrote, in whatever layout they chose.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/drawing.hpp"
#include "ktour/problem.hpp"

namespace ktour {

struct VerifyOptions {
    /// The size, holes and clues that every tour must have. Without it, each tour shows its own.
    std::optional<Board> board{};
    Piece piece{};
    bool must_close = false;
};

struct Verdict {
    bool is_tour = false;
    /// "open tour of 5x6", "closed tour of 6x6", or "not a tour: " and the reason.
    std::string text;
    /// Where the tour starts in its file, from 1.
    std::int64_t line = 0;
    Drawing drawing;
};

/// Calls `each` for every tour, or attempt at one, until it returns false. The verdict lasts only
/// for the call. Memory does not grow with the number of tours. Throws Error, perhaps after some
/// verdicts, for input that is empty, binary, oversized or ambiguous, or that holds no tour.
void verify_tours(std::istream& in, std::string_view name, const VerifyOptions& options,
                  const std::function<bool(const Verdict&)>& each);

/// A picture of what was read, with the faults marked. Throws Error beyond max_svg_tours.
[[nodiscard]] std::string verdicts_svg(std::span<const Verdict> verdicts);

}  // namespace ktour
