// The tours of a box or a graph, which are lists of its squares' names.
#pragma once

#include "read/judge.hpp"
#include "read/line_reader.hpp"

namespace ktour {

/// A tour is a line, or a run of lines of one name each, as in TSPLIB.
class NamedTours {
public:
    /// `add` needs a board.
    NamedTours(const LineReader& source, const std::optional<Board>& board,
               std::function<void(const SquareList&)> each)
        : source_(source), board_(board), each_(std::move(each)) {}

    void add(std::string_view line);
    void end();

private:
    const LineReader& source_;
    const std::optional<Board>& board_;
    std::function<void(const SquareList&)> each_;
    SquareList tour_;
};

}  // namespace ktour
