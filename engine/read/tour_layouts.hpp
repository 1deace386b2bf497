// The layouts of tours. Each reads one from the front of the rows, as far as it goes, or declines.
// A reading that is a tour is borne out by that.
#pragma once

#include "read/judge.hpp"
#include "read/seen_set.hpp"
#include "read/tour_rows.hpp"

namespace ktour {

struct Attempt {
    /// What may be said if it is no tour.
    enum class Standing {
        doubtful,  ///< nothing: the rows may be something else
        plain,     ///< "not a tour", unless its first row is a heading
        certain,   ///< "not a tour"
    };

    /// It has a list, or else one grid or several side by side.
    std::optional<SquareList> list{};
    std::vector<StepGrid> grids{};
    std::size_t rows = 0;
    Standing standing = Standing::doubtful;
    /// If it is no tour, and this is not empty, the input is refused with it.
    std::string objection{};
};

struct TourSource {
    TourRows& rows;
    const std::optional<Board>& board;
    /// Scratch for any layout.
    SeenSet seen{};
};

/// How a list writes a square.
enum class Notation {
    names,    ///< a1, or a vertex's name
    tuples,   ///< row and column, and in a box the layer before them
    numbers,  ///< its number along the rows of a given board
};

/// What a list has beside its squares.
enum class Extra {
    nothing,
    step_numbers,  ///< at the start of each row
    size_first,    ///< the number of squares, or the board's sides
};

// These throw Objection for rows that are too large or plainly damaged.

[[nodiscard]] std::optional<Attempt> as_list(TourSource& source, Notation notation, Extra extra);
[[nodiscard]] std::optional<Attempt> as_grid(TourSource& source);
/// A row of `list --format csv`.
[[nodiscard]] std::optional<Attempt> as_record(TourSource& source);

}  // namespace ktour
