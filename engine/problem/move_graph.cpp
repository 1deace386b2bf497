#include "problem/move_graph.hpp"

#include <algorithm>
#include <utility>

namespace ktour {

MoveGraph::MoveGraph(const Board& board, Piece piece) : cols_(board.cols()) {
    number_squares(board);
    connect(board, piece);
    paint();
    find_symmetries(board);
}

bool MoveGraph::adjacent(SquareId a, SquareId b) const {
    return std::ranges::binary_search(moves(a), b);
}

void MoveGraph::number_squares(const Board& board) {
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            if (!board.is_hole({row, col})) places_.push_back({row, col});
        }
    }
    if (places_.empty()) throw Error("the board has no squares: all of it is holes");
    const auto [left, right] = std::ranges::minmax(places_, {}, &Square::col);
    corner_ = {places_.front().row, left.col};
    height_ = places_.back().row - corner_.row + 1;
    width_ = right.col - left.col + 1;
    std::ranges::sort(places_, {}, [this](Square place) { return in_numbering(place); });

    ids_.assign(static_cast<std::size_t>(board.rows()) * cols_, -1);
    for (SquareId square = 0; square < size(); ++square) {
        ids_[places_[square].row * cols_ + places_[square].col] = square;
    }
}

void MoveGraph::connect(const Board& board, Piece piece) {
    std::vector<Square> leaps;
    for (const int a : {piece.a, -piece.a}) {
        for (const int b : {piece.b, -piece.b}) leaps.insert(leaps.end(), {{a, b}, {b, a}});
    }
    // In the order of the squares' numbers, so that each square's moves come out ascending.
    std::ranges::sort(leaps, {}, [this](Square leap) { return in_numbering(leap); });
    leaps.erase(std::unique(leaps.begin(), leaps.end()), leaps.end());

    moves_.resize(places_.size());
    for (SquareId square = 0; square < size(); ++square) {
        Moves& moves = moves_[square];
        for (const Square leap : leaps) {
            const Square to{places_[square].row + leap.row, places_[square].col + leap.col};
            if (board.contains(to) && !board.is_hole(to)) moves.to[moves.count++] = id(to);
        }
    }
}

// A leaper's graph has no odd cycle, so alternating colours from any square never conflict.
void MoveGraph::paint() {
    colours_.assign(places_.size(), Colour::light);
    std::vector<bool> painted(places_.size());
    std::vector<SquareId> pending;
    for (SquareId first = 0; first < size(); ++first) {
        if (painted[first]) continue;
        ++parts_;
        painted[first] = true;
        pending.push_back(first);
        while (!pending.empty()) {
            const SquareId square = pending.back();
            pending.pop_back();
            const bool light = colours_[square] == Colour::light;
            light_surplus_ += light ? 1 : -1;
            for (const SquareId next : moves(square)) {
                if (painted[next]) continue;
                painted[next] = true;
                colours_[next] = light ? Colour::dark : Colour::light;
                pending.push_back(next);
            }
        }
    }
}

void MoveGraph::find_symmetries(const Board& board) {
    // The bits of `kind` flip the short side, flip the long side, and transpose.
    const int flips_rows = width_ > height_ ? 1 : 2;
    const int flips_cols = 3 - flips_rows;
    for (int kind = 0; kind < (height_ == width_ ? 8 : 4); ++kind) {
        Symmetry images;
        for (SquareId square = 0; square < size(); ++square) {
            Square image = offset(square);
            if ((kind & flips_rows) != 0) image.row = height_ - 1 - image.row;
            if ((kind & flips_cols) != 0) image.col = width_ - 1 - image.col;
            if (kind >= 4) std::swap(image.row, image.col);
            image = {image.row + corner_.row, image.col + corner_.col};
            if (board.is_hole(image)) break;
            images.push_back(id(image));
        }
        if (images.size() == places_.size() &&
            std::ranges::find(symmetries_, images) == symmetries_.end()) {
            symmetries_.push_back(std::move(images));
        }
    }
}

}  // namespace ktour
