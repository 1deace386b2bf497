#include "search/splice.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "problem/proofs.hpp"
#include "runtime/random.hpp"
#include "search/tree.hpp"

namespace ktour {
namespace {

constexpr int block_side = 4;
constexpr std::array<Square, 8> knight_leaps{
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};

/// Lines from `first` on.
struct Band {
    int first;
    int size;
};

/// The core's lines along one side. They hold the start, and leave whole blocks before and after.
Band core_band(int side, int other_side, int start) {
    // Three lines have tours from every start that could have one only from this length on.
    const int least = other_side == 3 ? 9 : 5;
    const int size = side < least ? side : least + (side - least) % block_side;
    return {std::min(start / block_side * block_side, side - size), size};
}

std::vector<Band> bands_around(Band core, int side) {
    std::vector<Band> bands;
    for (int first = 0; first < side; first += bands.back().size)
        bands.push_back(first == core.first ? core : Band{first, block_side});
    return bands;
}

/// Moves that give every square of a small board two, found by trying them in random order.
class LoopCover {
public:
    LoopCover(BoardSize size, Random& random)
        : graph_(Problem{Board(size.rows, size.cols)}),
          links_(graph_.links()),
          needs_(graph_.size(), 2),
          left_(graph_.size()) {
        random.shuffle(links_);
        std::ranges::sort(links_, {}, &Link::first);
        for (SquareId square = 0; square < graph_.size(); ++square)
            left_[square] = std::ssize(graph_.moves(square));
        if (!choose(0)) throw Error("a block of the board has no cover by loops");
    }

    std::vector<Move> moves;

private:
    bool choose(std::size_t next) {
        if (next == links_.size()) return true;
        const SquareId a = links_[next].first;
        const SquareId b = links_[next].second;
        const auto add = [&](auto& counts, int change) {
            counts[a] += change;
            counts[b] += change;
        };
        const auto goes_on = [&] {
            return std::min(needs_[a], needs_[b]) >= 0 && needs_[a] <= left_[a] &&
                   needs_[b] <= left_[b] && choose(next + 1);
        };
        add(left_, -1);
        add(needs_, -1);
        moves.push_back({graph_.place(a), graph_.place(b)});
        if (goes_on()) return true;
        moves.pop_back();
        add(needs_, 1);
        if (goes_on()) return true;
        add(left_, 1);
        return false;
    }

    MoveGraph graph_;
    std::vector<Link> links_;
    /// For each square, the moves that it lacks and those not yet decided.
    std::vector<std::ptrdiff_t> needs_;
    std::vector<std::ptrdiff_t> left_;
};

/// Loops and at most one path that cover a board.
class Strands {
public:
    explicit Strands(BoardSize size)
        : size_(size),
          beside_(static_cast<std::size_t>(size.rows) * size.cols, {none, none}),
          leader_(beside_.size()),
          strands_(beside_.size()) {
        std::iota(leader_.begin(), leader_.end(), 0);
    }

    void lay(const std::vector<Move>& moves, Square corner) {
        for (const Move& move : moves) {
            const int a = cell({move.a.row + corner.row, move.a.col + corner.col});
            const int b = cell({move.b.row + corner.row, move.b.col + corner.col});
            replace(a, none, b);
            replace(b, none, a);
            unite(a, b);
        }
    }

    /// False if it ends with more than one.
    bool splice_all(const Halt& halt) {
        for (std::size_t before = 0; strands_ > 1 && std::exchange(before, strands_) != strands_;) {
            for (int a = 0; a < std::ssize(beside_); ++a) {
                if (a % size_.cols == 0) halt.check();
                for (const Square leap : knight_leaps)
                    splice_at(a, {a / size_.cols + leap.row, a % size_.cols + leap.col});
            }
        }
        return strands_ == 1;
    }

    [[nodiscard]] std::vector<Square> tour_from(Square start) const {
        std::vector<Square> tour;
        int at = cell(start);
        int before = std::min(beside_[at][0], beside_[at][1]);
        while (tour.size() < beside_.size()) {
            tour.push_back({at / size_.cols, at % size_.cols});
            before = std::exchange(at, beside_[at][0] ^ beside_[at][1] ^ before);
        }
        return tour;
    }

private:
    static constexpr int none = -1;

    [[nodiscard]] int cell(Square square) const { return square.row * size_.cols + square.col; }
    void replace(int square, int old, int fresh) {
        beside_[square][beside_[square][0] == old ? 0 : 1] = fresh;
    }

    int leader_of(int square) {
        while (leader_[square] != square) square = leader_[square] = leader_[leader_[square]];
        return square;
    }

    void unite(int a, int b) {
        const auto [first, second] = std::pair<int, int>(std::minmax({leader_of(a), leader_of(b)}));
        strands_ -= first != second ? 1 : 0;
        leader_[second] = first;
    }

    void splice_at(int a, Square to) {
        if (to.row < 0 || to.row >= size_.rows || to.col < 0 || to.col >= size_.cols) return;
        const int c = cell(to);
        if (leader_of(a) == leader_of(c)) return;
        for (const int b : beside_[a]) {
            for (const int d : beside_[c]) {
                if (b == none || d == none ||
                    std::abs((b / size_.cols - d / size_.cols) *
                             (b % size_.cols - d % size_.cols)) != 2)
                    continue;
                replace(a, b, c);
                replace(c, d, a);
                replace(b, a, d);
                replace(d, c, b);
                return unite(a, c);
            }
        }
    }

    BoardSize size_;
    std::vector<std::array<int, 2>> beside_;
    std::vector<int> leader_;
    std::size_t strands_;
};

std::optional<std::vector<Move>> core_moves(const Problem& core, std::uint64_t seed,
                                            const Halt& halt) {
    const Instance instance = make_instance(core);
    if (prove(core, instance)) return {};
    const auto tree = make_tree(instance, TreeKind::pruned, symmetric_root_cases(instance));
    const std::vector<Square> tour = instance.graph->places_of(tree->find_tour(seed, halt));
    if (tour.empty()) return {};
    std::vector<Move> moves;
    for (std::size_t step = 1; step < tour.size(); ++step)
        moves.push_back({tour[step - 1], tour[step]});
    if (core.closure == Closure::closed) moves.push_back({tour.back(), tour.front()});
    return moves;
}

}  // namespace

std::optional<std::vector<Square>> spliced_tour(BoardSize size, std::optional<Square> start,
                                                const Halt& halt) {
    constexpr std::uint64_t most_attempts = 200;
    const Band rows = core_band(size.rows, size.cols, start.value_or(Square{}).row);
    const Band cols = core_band(size.cols, size.rows, start.value_or(Square{}).col);
    if (rows.size == size.rows && cols.size == size.cols) return {};
    Problem core{.board = Board(rows.size, cols.size),
                 .closure = start ? Closure::open : Closure::closed};
    if (start) core.from = Square{start->row - rows.first, start->col - cols.first};

    for (std::uint64_t attempt = 1; attempt <= most_attempts; ++attempt) {
        Random random(attempt);
        const std::optional<std::vector<Move>> tour = core_moves(core, attempt, halt);
        if (!tour) return {};
        std::map<std::pair<int, int>, LoopCover> covers;
        Strands strands(size);
        for (const Band down : bands_around(rows, size.rows)) {
            for (const Band across : bands_around(cols, size.cols)) {
                const bool is_core = down.first == rows.first && across.first == cols.first;
                strands.lay(is_core ? *tour
                                    : covers
                                          .try_emplace({down.size, across.size},
                                                       BoardSize{down.size, across.size}, random)
                                          .first->second.moves,
                            {down.first, across.first});
            }
        }
        if (strands.splice_all(halt)) return strands.tour_from(start.value_or(Square{}));
    }
    return {};
}

}  // namespace ktour
