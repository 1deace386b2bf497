#include "count/terms.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "count/method.hpp"
#include "problem/names.hpp"
#include "search/emitter.hpp"
#include "sweep/symmetric_tours.hpp"

namespace ktour {

std::optional<Proof> proof_for(const Problem& problem, const Instance& instance, Method method) {
    constexpr int small_board = 30;
    if (method == Method::naive && instance.graph->size() <= small_board) return {};
    return prove(problem, instance);
}

Terms::Terms(const Problem& problem, const Instance& instance, Method method) {
    if (problem.breakdown == Breakdown::by_start) {
        add_starts(problem, instance, method);
        return;
    }
    terms_.push_back({"all tours", instance, proof_for(problem, instance, method)});
    if (terms_.front().proof) return;
    if (method == Method::naive) divisor_ = Emitter(instance, TreeKind::naive).repeats();
    if (method != Method::automatic && !is_search(method) && instance.distinct)
        add_symmetric_tours(instance);
}

void Terms::add_starts(const Problem& problem, const Instance& instance, Method method) {
    const MoveGraph& graph = *instance.graph;
    const int cols = problem.board.cols();
    term_of_cell_.assign(static_cast<std::size_t>(problem.board.rows()) * cols, -1);
    const auto term_of = [&](SquareId square) -> int& {
        return term_of_cell_[graph.place(square).row * cols + graph.place(square).col];
    };
    // Every cycle can be opened on any square.
    const bool all_alike = instance.shape == Shape::cycles && instance.clues.empty();
    for (SquareId start = 0; start < graph.size(); ++start) {
        if (term_of(start) < 0) {
            term_of(start) = all_alike && start > 0 ? 0 : static_cast<int>(terms_.size());
        }
        if (term_of(start) == std::ssize(terms_)) {
            Problem from = problem;
            from.breakdown = Breakdown::none;
            from.from = graph.place(start);
            const Instance part = make_instance(from, instance.graph);
            terms_.push_back({"from " + both_names(*from.from, problem.board.rows()), part,
                              proof_for(from, part, method), std::nullopt, 0});
        }
        ++terms_[term_of(start)].weight;
        for (const Symmetry& symmetry : graph.symmetries()) {
            if (method != Method::naive && instance.is_kept_by(symmetry)) {
                term_of(symmetry[start]) = term_of(start);
            }
        }
    }
}

// Burnside's lemma: the classes number the mean, over the symmetries, of the tours that each keeps.
void Terms::add_symmetric_tours(const Instance& instance) {
    const std::vector<Symmetry>& symmetries = instance.graph->symmetries();
    divisor_ = static_cast<unsigned>(symmetries.size());
    for (std::size_t g = 1; g < symmetries.size(); ++g) {
        for (CycleGraph& graph : symmetric_tour_graphs(instance, symmetries[g])) {
            terms_.push_back({fmt::format("tours that symmetry {} of {} {}", g + 1,
                                          symmetries.size(), graph.has_hub ? "reverses" : "shifts"),
                              instance, std::nullopt, std::move(graph)});
        }
    }
}

std::size_t Terms::to_count() const {
    return std::ranges::count_if(terms_, [](const Term& term) { return !term.proof; });
}

BigCount Terms::subtotal(const std::vector<BigCount>& values) const {
    BigCount sum;
    for (std::size_t term = 0; term < values.size(); ++term)
        sum += values[term] * terms_[term].weight;
    return sum;
}

Answer Terms::combine(const std::vector<BigCount>& values) const {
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
