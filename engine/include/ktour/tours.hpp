// Tours as text and pictures: writing them, and reading and checking those that anyone wrote.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/report.hpp"

namespace ktour {

/// `json` is one object, with the tours and then the result; the others are in docs/files.md.
enum class TourFormat { grid, boxed, moves, csv, jsonl, svg, json };

/// The most tours that one picture holds.
inline constexpr std::size_t max_svg_tours = 500;

/// One tour of the problem's board, as a listing of it alone would have it. Throws Error unless it
/// visits every square once, and for TourFormat::json.
[[nodiscard]] std::string tour_text(const Problem& problem, Tour tour, TourFormat format);

struct Listed {
    Report report;
    /// How many tours went into the text.
    std::uint64_t tours = 0;
};

/// Lists up to `limit` tours as text, which the workers lay out. `write` gets it in large pieces,
/// but never later than the search pauses; it returns false to stop, and then gets no more.
/// With a limit of 1 and no method named, the tour is that of `find_tour`.
Listed write_tours(const Problem& problem, TourFormat format, std::uint64_t limit,
                   const std::function<bool(std::string_view)>& write, const Options& options = {});

enum class Uniformity {
    exact,
    approximate,  ///< for a board of any size; the manual says how near to uniform it is
};

/// Draws so many tours, independently and each exactly as likely as any other that `count` counts,
/// and stops early if `visit` returns false. A seed gives the same tours with any threads and
/// budget. The report has the count, unless that was not needed. Throws Error where no sweep can
/// count the tours.
Report sample_tours(const Problem& problem, std::uint64_t tours, std::uint64_t seed,
                    const std::function<bool(Tour)>& visit, const Options& options = {},
                    Uniformity uniformity = Uniformity::exact);

/// The same as text, as `write_tours` gives it.
Listed write_sample(const Problem& problem, TourFormat format, std::uint64_t tours,
                    std::uint64_t seed, const std::function<bool(std::string_view)>& write,
                    const Options& options = {}, Uniformity uniformity = Uniformity::exact);

/// One tour, by whatever way is quickest. A knight's rectangle with at most one end given may have
/// any size. The report is complete, with a count of 0, if there is none.
Report find_tour(const Problem& problem, const std::function<void(Tour)>& visit,
                 const Options& options = {});

struct Visit {
    Square square;
    int step = 0;
};

/// A path on a board, as it was read. Every square lies inside the rectangle.
struct Drawing {
    int rows = 0;
    int cols = 0;
    std::vector<Square> holes;
    /// In the order of the steps. A line joins two visits only when their steps are consecutive.
    std::vector<Visit> path;
    bool closed = false;
    /// Squares to mark as wrong.
    std::vector<Square> faults;
    /// The index in `path` at which a move that is not the piece's starts.
    std::optional<std::size_t> bad_move;
};

struct VerifyOptions {
    /// The size, holes and clues that every tour must have. Without it, each tour shows its own.
    std::optional<Board> board{};
    Mover piece{};
    bool must_close = false;
    /// For tours that show their own board.
    Surface surface = Surface::plane;
    /// For those too: a symbol that marks a hole, as '#' does.
    std::optional<std::string> hole{};
    /// Moves that every tour must use. One that closes also uses the move back to its start.
    std::vector<Move> required{};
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
