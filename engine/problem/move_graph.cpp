#include "problem/move_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ktour/text.hpp"
#include "problem/names.hpp"

namespace ktour {

MoveGraph::MoveGraph(const Problem& problem, Runtime* runtime)
    : runtime_(runtime),
      grant_(runtime != nullptr ? &runtime->memory : nullptr),
      cols_(problem.board.cols()),
      is_plain_(is_flat(problem.board) && single_leap(piece_in_effect(problem))) {
    // A square has a place, a number, a first move and a colour, in lists that grow by doubling.
    constexpr Bytes per_square = 2 * (sizeof(Square) + sizeof(std::size_t)) + 2 * sizeof(SquareId);
    take(per_square * problem.board.rows() * problem.board.cols());
    number_squares(problem.board);
    const Symmetry wanted = wanted_symmetry(problem);
    required_ = given_links(problem, problem.required, wanted);
    forbidden_ = given_links(problem, problem.forbidden, wanted);
    connect(problem);
    paint();
    find_symmetries(problem, wanted);
}

void MoveGraph::take(Bytes bytes) {
    if (runtime_ != nullptr && runtime_->spend_on_setup(bytes / sizeof(SquareId)))
        grant_.grow(bytes, "the board's graph of moves");
}

std::vector<Square> MoveGraph::places_of(std::span<const SquareId> squares) const {
    std::vector<Square> places;
    places.reserve(squares.size());
    for (const SquareId square : squares) places.push_back(place(square));
    return places;
}

std::vector<Link> MoveGraph::links() const {
    std::vector<Link> links;
    links.reserve(link_count());
    for (SquareId square = 0; square < size(); ++square) {
        for (const SquareId to : moves(square)) {
            if (square < to) links.emplace_back(square, to);
        }
    }
    return links;
}

bool MoveGraph::adjacent(SquareId a, SquareId b) const {
    return std::ranges::binary_search(moves(a), b);
}

bool MoveGraph::is_move(SquareId a, SquareId b) const {
    return adjacent(a, b) || std::ranges::binary_search(forbidden_, ordered(a, b));
}

bool MoveGraph::is_required(SquareId a, SquareId b) const {
    return std::ranges::binary_search(required_, ordered(a, b));
}

bool MoveGraph::has_triangle() const {
    return !has_two_colours_ && std::ranges::any_of(links(), [&](Link link) {
        const std::span<const SquareId> around = moves(link.first);
        return std::ranges::find_first_of(around, moves(link.second)) != around.end();
    });
}

void MoveGraph::number_squares(const Board& board) {
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            if (!board.is_hole({row, col})) places_.push_back({row, col});
        }
    }
    if (places_.empty()) throw Error("the board has no squares: all of it is holes");
    height_ = board.rows();
    width_ = board.cols();
    if (is_flat(board)) {
        const auto [first, sides] = without_margins(board);
        corner_ = {first[1], first[2]};
        height_ = sides[1];
        width_ = sides[2];
    }
    if (width_ > height_)
        std::ranges::sort(places_, {}, [](Square place) { return Square{place.col, place.row}; });

    ids_.assign(static_cast<std::size_t>(board.rows()) * cols_, -1);
    for (SquareId square = 0; square < size(); ++square) {
        ids_[places_[square].row * cols_ + places_[square].col] = square;
    }
}

std::vector<Link> MoveGraph::given_links(const Problem& problem, const std::vector<Move>& moves,
                                         const Symmetry& wanted) const {
    std::set<Link> links;
    for (const Move move : moves) {
        if (!ktour::is_move(problem.board, piece_in_effect(problem), move)) {
            throw Error(fmt::format("{} is no {}", move_name(move, problem.board),
                                    move_noun(problem.board, piece_in_effect(problem))));
        }
        links.insert(ordered(id(move.a), id(move.b)));
    }
    // A symmetric tour treats a move and its images alike.
    const std::vector<Link> given(links.begin(), links.end());
    for (Link link : given) {
        while (!wanted.empty() && links.insert(link = image_of(link, wanted)).second) {
        }
    }
    // The images would add symmetries, and so join shapes that the given moves tell apart.
    if (problem.convention == Convention::distinct && links.size() > given.size()) {
        throw Error(fmt::format(
            "distinct tours cannot have {} symmetry: the given moves lack it, so it is none of the "
            "board's. Give their images too",
            name(*problem.symmetry)));
    }
    return {links.begin(), links.end()};
}

void MoveGraph::connect(const Problem& problem) {
    const Board& board = problem.board;
    std::vector<std::vector<Square>> by_edges(board.graph() ? board.cols() : 0);
    if (const std::optional<Graph>& graph = board.graph()) {
        for (const auto& [a, b] : graph->edges) {
            by_edges[a].push_back({0, b});
            by_edges[b].push_back({0, a});
        }
    }
    const Geometry geometry(board, piece_in_effect(problem));
    std::vector<Square> around;
    for (SquareId square = 0; square < size(); ++square) {
        if (board.graph()) {
            around = std::move(by_edges[places_[square].col]);
        } else {
            geometry.moves_from(places_[square], around);
        }
        for (const Square to : around) {
            if (id(to) >= 0 && !std::ranges::binary_search(forbidden_, ordered(square, id(to))))
                targets_.push_back(id(to));
        }
        const auto first = targets_.begin() + static_cast<std::ptrdiff_t>(first_move_.back());
        std::sort(first, targets_.end());
        targets_.erase(std::unique(first, targets_.end()), targets_.end());
        first_move_.push_back(targets_.size());
        take(2 * sizeof(SquareId) * moves(square).size());
        most_moves_ = std::max(most_moves_, moves(square).size());
        if (targets_.size() / 2 > Board::max_moves)
            throw Error(fmt::format("the board has more than {} moves", Board::max_moves));
    }
}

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
                if (painted[next] && colours_[next] == colours_[square]) has_two_colours_ = false;
                if (painted[next]) continue;
                painted[next] = true;
                colours_[next] = light ? Colour::dark : Colour::light;
                pending.push_back(next);
            }
        }
    }
    if (has_two_colours_) return;
    std::ranges::fill(colours_, Colour::light);
    light_surplus_ = 0;
}

}  // namespace ktour
