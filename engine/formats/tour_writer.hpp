// The formats in which tours are listed.
#pragma once

#include <memory>
#include <string>

#include "formats/drawing.hpp"
#include "ktour/problem.hpp"

namespace ktour {

enum class TourFormat { grid, boxed, moves, csv, jsonl, svg };

/// Writes one listing: it remembers whether a header or a blank line is due. Not thread-safe.
class TourWriter {
public:
    virtual ~TourWriter();
    /// Appends a tour, which must visit each square of the board once. The svg writer holds its
    /// tours until finish(), and throws Error when given more than max_svg_tours.
    virtual void write(Tour tour, std::string& out) = 0;
    /// Appends whatever ends the listing. Call it once, even when there were no tours.
    virtual void finish(std::string& out) = 0;
};

[[nodiscard]] std::unique_ptr<TourWriter> make_tour_writer(TourFormat format, const Board& board,
                                                           Piece piece, Closure closure);

}  // namespace ktour
