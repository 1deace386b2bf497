#include "count/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "problem/names.hpp"
#include "search/emitter.hpp"
#include "sweep/symmetric_tours.hpp"

namespace ktour {
namespace {

/// Each start is a count of its own, with a plan of its own.
constexpr int most_starts = 4096;

}  // namespace

Question question_of(const Subject& subject) {
    const Problem& problem = subject.problem;
    if (subject.by_start) {
        if (problem.from) throw Error("a count by start cannot also have a given start");
        if (problem.convention == Convention::undirected ||
            problem.convention == Convention::distinct) {
            throw Error("a count by start is of numberings, which have a direction");
        }
        if (problem.board.squares() > most_starts) {
            throw Error(
                fmt::format("the board has {} squares, and a count by start takes at most {}",
                            problem.board.squares(), most_starts));
        }
    }
    return make_question(problem);
}

std::optional<Proof> proof_for(const Problem& problem, const Question& question, Method method) {
    constexpr int small_board = 30;
    if (method == Method::naive && question.graph->size() <= small_board) return {};
    return prove(problem, question);
}

Recipe::Recipe(const Subject& subject, const Question& question, Method method) {
    if (subject.by_start) {
        add_starts(subject.problem, question, method);
        return;
    }
    terms_.push_back({"all tours", question, proof_for(subject.problem, question, method)});
    if (terms_.front().proof) return;
    if (method == Method::naive) divisor_ = Emitter(question, TreeKind::naive).repeats();
    if (method == Method::sweep && question.distinct) add_symmetric_tours(question);
}

void Recipe::add_starts(const Problem& problem, const Question& question, Method method) {
    const MoveGraph& graph = *question.graph;
    const int cols = problem.board.cols();
    term_of_cell_.assign(static_cast<std::size_t>(problem.board.rows()) * cols, -1);
    const auto term_of = [&](SquareId square) -> int& {
        return term_of_cell_[graph.place(square).row * cols + graph.place(square).col];
    };
    // Every cycle can be opened on any square.
    const bool all_alike = question.shape == Shape::cycles && question.clues.empty();
    for (SquareId start = 0; start < graph.size(); ++start) {
        if (term_of(start) < 0) {
            term_of(start) = all_alike && start > 0 ? 0 : static_cast<int>(terms_.size());
        }
        if (term_of(start) == std::ssize(terms_)) {
            Problem from = problem;
            from.from = graph.place(start);
            const Question part = make_question(from, question.graph);
            terms_.push_back({"from " + both_names(*from.from, problem.board.rows()), part,
                              proof_for(from, part, method), std::nullopt, 0});
        }
        ++terms_[term_of(start)].weight;
        for (const Symmetry& symmetry : graph.symmetries()) {
            if (method != Method::naive && question.is_kept_by(symmetry)) {
                term_of(symmetry[start]) = term_of(start);
            }
        }
    }
}

// Burnside's lemma: the classes number the mean, over the symmetries, of the tours that each keeps.
void Recipe::add_symmetric_tours(const Question& question) {
    const std::vector<Symmetry>& symmetries = question.graph->symmetries();
    divisor_ = static_cast<unsigned>(symmetries.size());
    for (std::size_t g = 1; g < symmetries.size(); ++g) {
        for (CycleGraph& graph : symmetric_tour_graphs(question, symmetries[g])) {
            terms_.push_back({fmt::format("tours that symmetry {} of {} {}", g + 1,
                                          symmetries.size(), graph.has_hub ? "reverses" : "shifts"),
                              question, std::nullopt, std::move(graph)});
        }
    }
}

BigCount Recipe::subtotal(const std::vector<BigCount>& values) const {
    BigCount sum;
    for (std::size_t term = 0; term < values.size(); ++term)
        sum += values[term] * terms_[term].weight;
    return sum;
}

Answer Recipe::combine(const std::vector<BigCount>& values) const {
    if (values.size() != terms_.size()) throw Error("the count does not have the terms it should");
    const BigCount sum = subtotal(values);
    if (sum % divisor_ != 0) {
        throw Error(fmt::format("the total is no multiple of {}, as it must be, and is withheld",
                                divisor_));
    }
    Answer answer{sum / divisor_};
    for (const int term : term_of_cell_) answer.by_start.push_back(term < 0 ? 0 : values[term]);
    return answer;
}

}  // namespace ktour
