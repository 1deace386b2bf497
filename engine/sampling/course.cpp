#include "sampling/course.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <ranges>

#include "problem/region.hpp"

namespace ktour::sampling {
namespace {

constexpr const char* purpose = "sampling";
/// Belief propagation can be sure and wrong, so no edge is taken to be surer than this.
constexpr double longest_odds = 1000;
/// Redrawing more often gains less than it costs. Twice as many steps add half to the variance.
constexpr std::size_t steps_in_a_stage = 8;

/// A step, before its vertices have slots.
struct Decision {
    std::array<Vertex, most_parties> vertices{};
    /// The place of the edge to each vertex but the first.
    std::array<int, most_parties> edges{};
    int parties = 1;

    [[nodiscard]] std::span<const Vertex> all() const { return std::span(vertices).first(parties); }
};

std::vector<Decision> decisions_of(const FreeGraph& graph, std::span<const Vertex> order) {
    std::vector<Decision> decisions;
    std::vector<bool> is_done(graph.size());
    for (const Vertex vertex : order) {
        Decision next{{vertex}};
        for (const int place : graph.edges_at[vertex]) {
            const Vertex to = graph.edges[place].other(vertex);
            if (is_done[to]) continue;
            if (next.parties == most_parties || std::ranges::count(next.all(), to) > 0)
                decisions.push_back(std::exchange(next, {{vertex}}));
            next.vertices[next.parties] = to;
            next.edges[next.parties++] = place;
        }
        if (next.parties > 1) decisions.push_back(next);
        is_done[vertex] = true;
    }
    return decisions;
}

/// To six bits, so that the steps across the middle of a large board share a few tables.
std::array<float, 3> rounded(const Products& guess) {
    constexpr std::uint32_t last_bit = 1U << 18;
    std::array<float, 3> factors{};
    std::ranges::transform(guess.of, factors.begin(), [](double factor) {
        const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(factor));
        return std::bit_cast<float>((bits + last_bit / 2) & -last_bit);
    });
    return factors;
}

struct Table {
    std::size_t first_row = 0;
    std::size_t rows = 1;
    int uses = 0;
    double bits = 0;
};
using Tables = std::map<std::vector<Party>, Table>;

// A vertex's guess is over the edges that it has left, and so this goes from the last step back.
void lay_out_tables(const FreeGraph& graph, const Odds& odds, std::span<const Decision> decisions,
                    Tables& tables, Course& course, const Halt& halt) {
    constexpr Bytes bytes_of_a_key = 128 + most_parties * sizeof(Party);
    std::vector<Products> guesses(graph.size());
    std::vector<int> later(graph.size());
    std::vector<Party> parties;
    std::size_t rows = 0;
    for (std::size_t number = decisions.size(); number-- > 0;) {
        halt.check();
        const Decision& decision = decisions[number];
        parties.clear();
        for (const Vertex vertex : decision.all())
            parties.push_back({.after = rounded(guesses[vertex])});
        for (int party = 1; party < decision.parties; ++party) {
            const int place = decision.edges[party];
            for (int end = 2 * place;
                 const Vertex vertex : {graph.edges[place].a, graph.edges[place].b}) {
                guesses[vertex].add(std::clamp(odds[end++], 1 / longest_odds, longest_odds));
                ++later[vertex];
            }
        }
        Step& step = course.steps[number];
        int cases = 1;
        for (int place = 0; place < decision.parties; ++place) {
            const Vertex vertex = decision.vertices[place];
            Party& party = parties[place];
            party.before = rounded(guesses[vertex]);
            party.most = graph.needs[vertex];
            party.least = std::max(
                0, party.most + later[vertex] - static_cast<int>(graph.edges_at[vertex].size()));
            step.strides[place] = static_cast<std::uint16_t>(cases);
            step.first_row -= party.least * std::ptrdiff_t{cases};
            cases *= party.cases();
        }
        const auto [table, is_new] = tables.try_emplace(parties, rows, cases);
        if (is_new) {
            rows += cases;
            course.grant.grow(bytes_of_a_key + cases * sizeof(Chances), purpose);
        }
        ++table->second.uses;
        step.first_row += static_cast<std::ptrdiff_t>(table->second.first_row);
    }
    for (Vertex vertex = 0; vertex < graph.size(); ++vertex)
        course.bits += std::log2(double{rounded(guesses[vertex])[graph.needs[vertex]]});
    course.rows.resize(rows);
}

void fill_tables(Tables& tables, Course& course, Arena& arena, const Halt& halt) {
    std::vector<Tables::value_type*> list;
    for (Tables::value_type& entry : tables) list.push_back(&entry);
    arena.divide(list.size(), [&](std::size_t place, std::size_t) {
        halt.check();
        auto& [parties, table] = *list[place];
        table.bits = tabulate(parties, std::span(course.rows).subspan(table.first_row, table.rows));
    });
    for (const auto& [parties, table] : tables) course.bits += table.uses * table.bits;
}

/// Gives vertices their slots, a stage at a time.
class Seating {
public:
    Seating(const FreeGraph& graph, Course& course)
        : graph_(graph), course_(course), slots_(graph.size(), idle_slot), decided_(graph.size()) {}

    void add_stage(std::span<const Decision> decisions, std::size_t first_step) {
        course_.stages.push_back({first_step, decisions.size()});
        std::vector<Slot> freed;
        for (const Decision& decision : decisions) {
            Step& step = course_.steps[first_step++];
            step.parties = decision.parties;
            for (int party = 0; party < decision.parties; ++party) {
                const Vertex vertex = decision.vertices[party];
                if (slots_[vertex] == idle_slot) bring_in(vertex);
                step.slots[party] = slots_[vertex];
                decided_[vertex] += party == 0 ? decision.parties - 1 : 1;
                if (decided_[vertex] == std::ssize(graph_.edges_at[vertex]))
                    freed.push_back(slots_[vertex]);
                if (party > 0) step.edges[party] = graph_.edges[decision.edges[party]].id;
            }
            list_changes(decision, step);
        }
        free_.insert(free_.end(), freed.begin(), freed.end());
    }

private:
    void bring_in(Vertex vertex) {
        const Vertex mate = graph_.mates[vertex];
        slots_[vertex] = take_a_slot();
        if (mate != vertex) slots_[mate] = take_a_slot();
        const auto lacks = static_cast<std::uint16_t>(graph_.needs[vertex]);
        auto& newcomers = course_.stages.back().newcomers;
        newcomers.push_back({slots_[vertex], {slots_[mate], lacks}});
        if (mate != vertex) newcomers.push_back({slots_[mate], {slots_[vertex], lacks}});
    }

    Slot take_a_slot() {
        if (free_.empty() && course_.slots > UINT16_MAX) {
            throw OutOfReach(fmt::format("sampling takes at most {} squares half-done at a time",
                                         UINT16_MAX - 1));
        }
        if (free_.empty()) return static_cast<Slot>(course_.slots++);
        const Slot slot = free_.back();
        free_.pop_back();
        return slot;
    }

    void list_changes(const Decision& decision, Step& step) const {
        const auto is_odd = [&](int party) {
            return party > 0 && graph_.edges[decision.edges[party]].odd;
        };
        for (std::size_t place = 1; place < choices.size(); ++place) {
            const auto [first, second] = choices[place];
            if (first >= decision.parties) break;
            step.changes[place] = {step.slots[first], step.slots[second],
                                   second > 0 ? step.slots[0] : idle_slot,
                                   is_odd(first) != is_odd(second)};
        }
    }

    const FreeGraph& graph_;
    Course& course_;
    std::vector<Slot> slots_;
    std::vector<int> decided_;
    std::vector<Slot> free_;
};

void mark_last_stages(Course& course) {
    bool has_all_vertices = true;
    bool settles_parity = true;
    for (Stage& stage : std::views::reverse(course.stages)) {
        stage.has_all_vertices = has_all_vertices;
        stage.settles_parity = settles_parity;
        has_all_vertices = has_all_vertices && stage.newcomers.empty();
        for (const Step& step : std::span(course.steps).subspan(stage.first_step, stage.steps))
            settles_parity = settles_parity && std::ranges::none_of(step.changes, &Change::odd);
    }
}

}  // namespace

Odds odds_of(const FreeGraph& graph, const Halt& halt) {
    Region region(graph.size());
    for (const FreeEdge& edge : graph.edges) region.add_edge(edge.a, edge.b);
    Odds odds(2 * graph.edges.size(), 1);
    // More gain nothing on 20x20.
    constexpr int rounds = 30;
    for (int round = 0; round < rounds; ++round) {
        halt.check();
        region.propagate(graph.needs, odds, 1);
    }
    return odds;
}

Course::Course(const FreeGraph& graph, const Odds& odds, std::span<const Vertex> order,
               Runtime& runtime, const Halt& halt)
    : grant(&runtime.memory), needs_odd(graph.needs_odd) {
    const std::vector<Decision> decisions = decisions_of(graph, order);
    grant.grow(decisions.size() * (sizeof(Step) + 2 * sizeof(Decision)), purpose);
    steps.resize(decisions.size());
    Seating seating(graph, *this);
    for (std::size_t first = 0; first < steps.size(); first += steps_in_a_stage) {
        halt.check();
        seating.add_stage(
            std::span(decisions).subspan(first, std::min(steps_in_a_stage, steps.size() - first)),
            first);
    }
    mark_last_stages(*this);
    Tables tables;
    lay_out_tables(graph, odds, decisions, tables, *this, halt);
    fill_tables(tables, *this, runtime.arena, halt);
}

}  // namespace ktour::sampling
