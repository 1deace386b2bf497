#include "problem/proofs.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "problem/names.hpp"

namespace ktour {
namespace {

using Reason = std::optional<std::string>;

constexpr const char* side_of_four = "no board with a side of 4 has a closed knight's tour";

class Prover {
public:
    Prover(const Problem& problem, const Instance& instance)
        : problem_(problem),
          instance_(instance),
          graph_(*instance.graph),
          closed_(instance.closure == Closure::closed) {}

    [[nodiscard]] Reason too_small() const {
        if (closed_ && graph_.size() < 3) return "a cycle needs three squares";
        if (instance_.closure == Closure::strictly_open && graph_.size() == 2)
            return "the ends of a tour of two squares are a move apart";
        return {};
    }

    [[nodiscard]] Reason falls_apart() const {
        if (graph_.parts() == 1) return {};
        for (SquareId square = 0; square < graph_.size(); ++square) {
            if (graph_.moves(square).empty()) return fmt::format("{} has no moves", name(square));
        }
        const std::string piece =
            problem_.board.graph() ? "" : compound_name(piece_in_effect(problem_)) + " ";
        return fmt::format("the board falls into {} parts that no {}move joins", graph_.parts(),
                           piece);
    }

    [[nodiscard]] Reason colours_are_uneven() const {
        const int surplus = std::abs(graph_.light_surplus());
        if (surplus <= (closed_ ? 0 : 1)) return {};
        return fmt::format(
            "every move changes colour, and the board has {} squares of one colour to {} of the "
            "other",
            (graph_.size() + surplus) / 2, (graph_.size() - surplus) / 2);
    }

    [[nodiscard]] Reason clues_clash() const {
        std::map<SquareId, int> steps;
        const Clue* before = nullptr;
        for (const Clue& clue : instance_.clues) {
            if (const auto [known, fresh] = steps.emplace(clue.square, clue.step); !fresh) {
                const bool returns = instance_.from && instance_.from == instance_.to;
                return fmt::format(
                    "{} cannot be both step {} and step {}{}", name(clue.square), known->second + 1,
                    clue.step + 1,
                    returns
                        ? "; for tours that return to their start, give --closed and --from alone"
                        : "");
            }
            if (before != nullptr && before->step == clue.step) {
                return fmt::format("step {} cannot be on both {} and {}", clue.step + 1,
                                   name(before->square), name(clue.square));
            }
            before = &clue;
        }
        return {};
    }

    [[nodiscard]] Reason required_moves_clash() const {
        // Each square's moves so far, and for an end of a run the other end and the run's squares.
        std::vector<int> moves(graph_.size());
        std::vector<SquareId> mate(graph_.size());
        std::iota(mate.begin(), mate.end(), 0);
        std::vector<int> length(graph_.size(), 1);
        for (const auto& [a, b] : graph_.required()) {
            if (!graph_.adjacent(a, b))
                return fmt::format("the move from {} to {} is both required and forbidden", name(a),
                                   name(b));
            for (const SquareId square : {a, b}) {
                const bool is_end =
                    !closed_ && (square == instance_.from || square == instance_.to);
                if (++moves[square] > (is_end ? 1 : 2))
                    return fmt::format("{} has too many required moves", name(square));
            }
            if (mate[a] == b && (!closed_ || length[a] < graph_.size()))
                return fmt::format("the required moves close a loop of {} squares", length[a]);
            const SquareId first = mate[a];
            const SquareId last = mate[b];
            length[first] = length[last] = length[a] + length[b];
            mate[first] = last;
            mate[last] = first;
        }
        return {};
    }

    [[nodiscard]] Reason clue_has_wrong_colour() const {
        if (!graph_.has_two_colours()) return {};
        const auto starts_light = [&](const Clue& clue) {
            return (graph_.colour(clue.square) == Colour::light) == (clue.step % 2 == 0);
        };
        for (const Clue& clue : instance_.clues) {
            const int surplus = graph_.light_surplus();
            if (surplus != 0 && starts_light(clue) != (surplus > 0)) {
                return fmt::format(
                    "every move changes colour, so the odd steps take the colour that has one "
                    "square more, and step {} cannot be on {}",
                    clue.step + 1, name(clue.square));
            }
            const Clue& first = instance_.clues.front();
            if (starts_light(clue) != starts_light(first)) {
                return fmt::format(
                    "every move changes colour, so {} moves cannot lead from {} to {}",
                    clue.step - first.step, name(first.square), name(clue.square));
            }
        }
        return {};
    }

    /// Only clues a few steps apart are looked at, so that this stays a glance.
    [[nodiscard]] Reason clues_are_apart() const {
        constexpr int most_steps = 3;
        const std::vector<Clue>& clues = instance_.clues;
        for (std::size_t i = 1; i < clues.size(); ++i) {
            const int steps = clues[i].step - clues[i - 1].step;
            if (steps > most_steps) continue;
            std::set<SquareId> reached{clues[i - 1].square};
            for (int step = 0; step < steps; ++step) {
                for (const SquareId square : std::exchange(reached, {}))
                    reached.insert(graph_.moves(square).begin(), graph_.moves(square).end());
            }
            if (!reached.contains(clues[i].square)) {
                return fmt::format("step {} on {} is out of reach of step {} on {}",
                                   clues[i].step + 1, name(clues[i].square), clues[i - 1].step + 1,
                                   name(clues[i - 1].square));
            }
        }
        return {};
    }

    [[nodiscard]] Reason ends_are_apart() const {
        const auto& from = instance_.from;
        const auto& to = instance_.to;
        if (!from || !to) return {};
        if (instance_.closure == Closure::strictly_open && graph_.is_move(*from, *to))
            return fmt::format("a move leads from {} back to {}", name(*to), name(*from));
        if (!closed_ || graph_.adjacent(*from, *to)) return {};
        return fmt::format("no move leads from {} back to {}", name(*to), name(*from));
    }

    [[nodiscard]] Reason too_many_dead_ends() const {
        int free_ends = (instance_.from ? 0 : 1) + (instance_.to ? 0 : 1);
        for (SquareId square = 0; square < graph_.size(); ++square) {
            if (graph_.moves(square).size() != 1) continue;
            if (closed_) return fmt::format("{} has only one move", name(square));
            if (square != instance_.from && square != instance_.to && --free_ends < 0) {
                return fmt::format("{} has only one move, and both ends are taken", name(square));
            }
        }
        return {};
    }

    // Pósa's argument. The two outer lines hold half the squares and no move joins two of them. A
    // tour with at most one end there must alternate outer and inner squares, which would give all
    // the outer squares one colour.
    [[nodiscard]] Reason four_lines() const {
        const bool four_rows = graph_.height() == 4;
        if (!is_flat_knight(problem_) || (!four_rows && graph_.width() != 4) ||
            graph_.size() != graph_.height() * graph_.width()) {
            return {};
        }
        if (closed_) return side_of_four;
        for (const auto& end : {instance_.from, instance_.to}) {
            if (!end) continue;
            const int line = four_rows ? graph_.offset(*end).row : graph_.offset(*end).col;
            if (line == 1 || line == 2) {
                return fmt::format(
                    "with a side of 4 a knight's tour starts and ends on the two outer lines, and "
                    "{} is on an inner one",
                    name(*end));
            }
        }
        return {};
    }

private:
    [[nodiscard]] std::string name(SquareId square) const {
        return full_name(graph_.place(square), problem_.board);
    }

    const Problem& problem_;
    const Instance& instance_;
    const MoveGraph& graph_;
    bool closed_;
};

}  // namespace

bool is_flat_knight(const Problem& problem) {
    return is_flat(problem.board) && single_leap(piece_in_effect(problem)) == Piece{};
}

std::optional<std::string> impossible_at_a_glance(const Problem& problem) {
    const Instance instance = make_instance(problem);
    const std::optional<Proof> proof = prove(problem, instance);
    if (!proof) return Prover(problem, instance).clues_are_apart();
    return proof->tours == 0 ? Reason(proof->reason) : std::nullopt;
}

std::optional<Proof> prove_by_size(const Problem& like, BoardSize size) {
    const std::optional<Piece> leap = single_leap(piece_in_effect(like));
    if (like.closure != Closure::closed || !is_flat(like.board) || !leap) return {};
    if (size.rows % 2 == 1 && size.cols % 2 == 1 && (leap->a + leap->b) % 2 == 1)
        return Proof{0, "every move changes colour, and the number of squares is odd"};
    if (leap == Piece{} && (size.rows == 4 || size.cols == 4)) return Proof{0, side_of_four};
    return {};
}

std::optional<Proof> prove(const Problem& problem, const Instance& instance) {
    if (instance.graph->size() == 1 && instance.closure != Closure::closed) {
        return Proof{1, "a single square is a tour"};
    }
    const Prover prover(problem, instance);
    // The arguments from colour hold only on a connected board, so that check comes before them.
    for (const auto argument :
         {&Prover::too_small, &Prover::required_moves_clash, &Prover::falls_apart,
          &Prover::colours_are_uneven, &Prover::clues_clash, &Prover::clue_has_wrong_colour,
          &Prover::ends_are_apart, &Prover::too_many_dead_ends, &Prover::four_lines}) {
        if (Reason reason = (prover.*argument)()) return Proof{0, std::move(*reason)};
    }
    return {};
}

}  // namespace ktour
