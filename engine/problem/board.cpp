#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <set>

#include "ktour/problem.hpp"

namespace ktour {
namespace {

// A cell holds its clue's step, or one of these.
constexpr int free_cell = 0;
constexpr int hole_cell = -1;

std::size_t checked_area(int rows, int cols) {
    if (rows < 1 || cols < 1) {
        throw Error(
            fmt::format("a {}x{} board is empty: each side must be at least 1", rows, cols));
    }
    const std::int64_t area = std::int64_t{rows} * cols;
    if (area > Board::max_area) {
        throw Error(fmt::format("a {}x{} board is too large: the limit is {} squares", rows, cols,
                                Board::max_area));
    }
    return static_cast<std::size_t>(area);
}

}  // namespace

Board::Board(int rows, int cols)
    : rows_(rows), cols_(cols), cells_(checked_area(rows, cols), free_cell) {}

Board::Board(int rows, int cols, Surface surface) : Board(rows, cols) { surface_ = surface; }

Board Board::box(int layers, int rows, int cols) {
    if (layers < 1 || static_cast<std::size_t>(layers) * checked_area(rows, cols) > max_area) {
        throw Error(fmt::format("a {}x{}x{} box must have from 1 to {} squares", layers, rows, cols,
                                max_area));
    }
    Board board(layers * rows, cols);
    board.layers_ = layers;
    return board;
}

Board Board::of_graph(Graph graph) {
    const auto size = std::ssize(graph.names);
    if (size < 1 || size > Graph::max_vertices) {
        throw Error(fmt::format("the graph has {} vertices, and must have from 1 to {}", size,
                                Graph::max_vertices));
    }
    if (std::ssize(std::set(graph.names.begin(), graph.names.end())) != size)
        throw Error("two vertices of the graph have the same name");
    for (auto& [a, b] : graph.edges) {
        if (a > b) std::swap(a, b);
        if (a < 0 || b >= size) throw Error("an edge of the graph leads to no vertex");
    }
    std::erase_if(graph.edges, [](const auto& edge) { return edge.first == edge.second; });
    std::ranges::sort(graph.edges);
    graph.edges.erase(std::ranges::unique(graph.edges).begin(), graph.edges.end());
    Board board(1, static_cast<int>(size));
    board.graph_ = std::move(graph);
    return board;
}

void Board::set_surface(Surface surface) {
    if (is_box() || graph_) throw Error("a box or a graph has no edges to join");
    surface_ = surface;
}

void Board::clear_clues() {
    for (int& cell : cells_) cell = std::min(cell, free_cell);
    has_clues_ = false;
}

void Board::add_hole(Square square) {
    int& cell = cells_[index(square)];
    if (cell > free_cell) {
        throw Error(fmt::format("clue {} is on a hole, at {},{}", cell, square.row, square.col));
    }
    if (cell == free_cell) ++holes_;
    cell = hole_cell;
}

void Board::add_clue(Square square, int step) {
    int& cell = cells_[index(square)];
    if (step < 1) throw Error(fmt::format("clue {} is before the first step, which is 1", step));
    if (cell == hole_cell) {
        throw Error(fmt::format("clue {} is on a hole, at {},{}", step, square.row, square.col));
    }
    if (cell != free_cell && cell != step) {
        throw Error(
            fmt::format("clues {} and {} are both on {},{}", cell, step, square.row, square.col));
    }
    cell = step;
    has_clues_ = true;
}

bool Board::contains(Square square) const {
    return square.row >= 0 && square.row < rows_ && square.col >= 0 && square.col < cols_;
}

bool Board::is_hole(Square square) const { return cells_[index(square)] == hole_cell; }

std::optional<int> Board::clue(Square square) const {
    const int cell = cells_[index(square)];
    return cell > free_cell ? std::optional(cell) : std::nullopt;
}

std::size_t Board::index(Square square) const {
    if (!contains(square)) {
        throw Error(fmt::format("square {},{} is off the {}x{} board", square.row, square.col,
                                rows_, cols_));
    }
    const int cell = square.row * cols_ + square.col;
    return static_cast<std::size_t>(cell);
}

}  // namespace ktour
