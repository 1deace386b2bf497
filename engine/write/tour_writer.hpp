// The formats in which tours are listed, in two parts. Any thread lays out a tour by itself, as a
// record; one frame then puts the records in a row, with what comes before and between them.
#pragma once

#include <functional>
#include <string>

#include "write/drawing.hpp"

namespace ktour {

/// Appends the record of a tour, which must visit each square of the board once. It has buffers, so
/// each thread needs its own.
using TourLayout = std::function<void(Tour tour, std::string& out)>;

[[nodiscard]] TourLayout make_tour_layout(TourFormat format, const Problem& problem);

/// The record of the formats that need the tour itself: its squares, as they lie in memory.
void append_squares(Tour tour, std::string& out);
void read_squares(std::string_view record, std::vector<Square>& tour);

class TourFrame {
public:
    /// `problem` must outlive it.
    TourFrame(TourFormat format, const Problem& problem) : format_(format), problem_(problem) {}

    /// A picture holds its tours until `finish`, and throws Error beyond max_svg_tours.
    void add(std::string_view record, std::string& out);
    /// Appends whatever ends the tours, even if there were none. For TourFormat::json that leaves
    /// the object open. A picture says that there is no tour only if the listing is `complete`.
    void finish(Outcome outcome, std::string& out);

    [[nodiscard]] std::uint64_t tours() const { return tours_; }

private:
    void begin(std::string& out) const;
    [[nodiscard]] Drawing drawing_of(Tour tour) const;

    TourFormat format_;
    const Problem& problem_;
    std::uint64_t tours_ = 0;
    std::vector<Panel> panels_;
};

}  // namespace ktour
