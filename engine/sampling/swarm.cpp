#include "sampling/swarm.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/random.hpp"

namespace ktour::sampling {
namespace {

using ParticleId = std::uint32_t;

/// Twice the number of cycles that a particle has closed, and whether its odd edges are odd in
/// number.
using Marks = std::uint32_t;

/// A batch goes through a whole stage while it is in the cache. A piece is worth another thread.
constexpr std::size_t particles_in_a_batch = 256;
constexpr std::size_t particles_in_a_piece = 1024;

/// The choice that a particle makes at a step.
template <int Parties>
unsigned choose(const Step& step, const Chances* rows, const Cell* cells, std::uint32_t random,
                double& weight) {
    std::ptrdiff_t row = step.first_row;
    for (int party = 0; party < Parties; ++party)
        row += std::ptrdiff_t{cells[step.slots[party]].lacks} * step.strides[party];
    weight *= rows[row].gain;
    return rows[row].draw(random);
}

/// It has no branch, as none could be predicted. A dead particle goes on harmlessly.
[[gnu::always_inline]] inline void apply(Change change, Cell* cells, Marks& marks) {
    const Slot first = cells[change.from].mate;
    const Slot last = cells[change.to].mate;
    cells[first].mate = last;
    cells[last].mate = first;
    --cells[change.from].lacks;
    --cells[change.to].lacks;
    cells[change.through].lacks = 0;
    marks = (marks ^ change.odd) + (first == change.to ? 2 : 0);
}

class Swarm {
public:
    Swarm(const Course& course, std::size_t particles, History history, std::uint64_t seed)
        : course_(course),
          size_(particles),
          history_(history),
          noise_(seed),
          cells_(particles * course.slots),
          weights_(particles),
          marks_(particles) {
        for (std::size_t particle = 0; particle < size_; ++particle)
            cells_of(particle)[idle_slot].mate = idle_slot + 1;
        if (history == History::kept) parents_.reserve(size_ * course.stages.size());
    }

    [[nodiscard]] SwarmResult run(Arena& arena, const Halt& halt) {
        SwarmResult result{course_.bits};
        const auto size = static_cast<double>(size_);
        for (const Stage& stage : course_.stages) {
            halt.check();
            advance(stage, arena);
            const double total = std::reduce(weights_.begin(), weights_.end());
            if (total == 0) {
                const auto stages_left = static_cast<double>(&course_.stages.back() - &stage + 1);
                return {-HUGE_VAL, result.roughness + size * stages_left};
            }
            result.bits += std::log2(total / size);
            const double luck = noise_.fraction(draw_of(stage.first_step, size_));
            result.roughness += redraw(size / total, luck);
        }
        // The last redraw has given each cycle its share of the places.
        if (history_ == History::kept)
            result.cycle = edges_of(noise_.at(draw_of(course_.steps.size(), 0)) % size_);
        return result;
    }

private:
    [[nodiscard]] Cell* cells_of(std::size_t particle) { return &cells_[particle * course_.slots]; }
    [[nodiscard]] std::uint64_t draw_of(std::size_t step, std::size_t particle) const {
        return step * (size_ + 1) + particle;
    }

    void advance(const Stage& stage, Arena& arena) {
        const auto piece = [&](std::size_t number, std::size_t) {
            const std::size_t end = std::min(size_, (number + 1) * particles_in_a_piece);
            for (std::size_t first = number * particles_in_a_piece; first < end;
                 first += particles_in_a_batch)
                advance_batch(stage, first, std::min(end, first + particles_in_a_batch));
        };
        if (size_ <= particles_in_a_piece) return piece(0, 0);
        arena.divide((size_ - 1) / particles_in_a_piece + 1, piece);
    }

    void advance_batch(const Stage& stage, std::size_t first, std::size_t end) {
        for (const auto& [slot, cell] : stage.newcomers) {
            for (std::size_t particle = first; particle < end; ++particle)
                cells_of(particle)[slot] = cell;
        }
        std::fill(weights_.data() + first, weights_.data() + end, 1);
        constexpr std::array kernels{&Swarm::take<2>, &Swarm::take<3>, &Swarm::take<4>,
                                     &Swarm::take<5>, &Swarm::take<most_parties>};
        for (std::size_t step = stage.first_step; step < stage.first_step + stage.steps; ++step)
            (this->*kernels[course_.steps[step].parties - 2])(step, first, end);
        for (std::size_t particle = first; particle < end; ++particle) {
            if (is_doomed(stage, particle)) weights_[particle] = 0;
        }
    }

    // Choosing and applying are two loops, so that the processor can overlap many particles.
    template <int Parties>
    void take(std::size_t number, std::size_t first, std::size_t end) {
        const Step& step = course_.steps[number];
        const Chances* const rows = course_.rows.data();
        const std::size_t slots = course_.slots;
        const Noise noise = noise_;
        const std::uint64_t draws = draw_of(number, 0);
        std::array<unsigned, particles_in_a_batch> chosen;
        Cell* cells = cells_of(first);
        for (std::size_t particle = first; particle < end; ++particle, cells += slots) {
            const auto random = static_cast<std::uint32_t>(noise.at(draws + particle));
            chosen[particle - first] =
                choose<Parties>(step, rows, cells, random, weights_[particle]);
        }
        cells = cells_of(first);
        for (std::size_t particle = first; particle < end; ++particle, cells += slots)
            apply(step.changes[chosen[particle - first]], cells, marks_[particle]);
    }

    [[nodiscard]] bool is_doomed(const Stage& stage, std::size_t particle) {
        const Marks marks = marks_[particle];
        if (stage.settles_parity && (marks % 2 == 1) != course_.needs_odd) return true;
        if (!stage.has_all_vertices || marks / 2 != 1) return marks / 2 > 0;
        return std::any_of(cells_of(particle) + idle_slots, cells_of(particle) + course_.slots,
                           [](Cell cell) { return cell.lacks > 0; });
    }

    /// Systematic resampling, in place: most particles stay where they are. It returns the relative
    /// variance of the weights.
    double redraw(double scale, double passed) {
        vacant_.resize(size_ + 1);
        crowded_.resize(size_ + 1);
        std::size_t vacant = 0;
        std::size_t crowded = 0;
        std::size_t placed = 0;
        double squares = 0;
        for (ParticleId particle = 0; particle < size_; ++particle) {
            const double share = weights_[particle] * scale;
            squares += share * share;
            const auto reached = std::min(size_, static_cast<std::size_t>(passed += share));
            const auto copies = static_cast<ParticleId>(reached - std::exchange(placed, reached));
            vacant_[vacant] = particle;
            vacant += copies == 0 ? 1 : 0;
            crowded_[crowded] = {particle, copies - 1};
            crowded += copies > 1 ? 1 : 0;
        }
        // Rounding may have left one place over.
        crowded_[crowded] = {static_cast<ParticleId>(size_), 1};
        fill_places(vacant);
        return squares / static_cast<double>(size_) - 1;
    }

    void fill_places(std::size_t vacant) {
        const std::size_t first = parents_.size();
        for (ParticleId place = 0; history_ == History::kept && place < size_; ++place)
            parents_.push_back(place);
        auto next = crowded_.begin();
        for (const ParticleId place : std::span(vacant_).first(vacant)) {
            const ParticleId parent = next->first < size_ ? next->first : heaviest();
            next += --next->second == 0 ? 1 : 0;
            std::copy_n(cells_of(parent), course_.slots, cells_of(place));
            marks_[place] = marks_[parent];
            if (history_ == History::kept) parents_[first + place] = parent;
        }
    }

    [[nodiscard]] ParticleId heaviest() const {
        return static_cast<ParticleId>(std::ranges::max_element(weights_) - weights_.begin());
    }

    /// A particle's ancestors make their choices again, from the same random numbers.
    [[nodiscard]] std::vector<EdgeId> edges_of(std::size_t particle) const {
        std::vector<std::size_t> ancestors(course_.stages.size());
        for (std::size_t stage = ancestors.size(); stage-- > 0;)
            ancestors[stage] = particle = parents_[stage * size_ + particle];
        std::vector<EdgeId> edges;
        std::vector<Cell> cells(course_.slots);
        double weight = 0;
        Marks marks = 0;
        for (auto ancestor = ancestors.begin(); const Stage& stage : course_.stages) {
            for (const auto& [slot, cell] : stage.newcomers) cells[slot] = cell;
            for (std::size_t number = stage.first_step; number < stage.first_step + stage.steps;
                 ++number) {
                const Step& step = course_.steps[number];
                const auto random =
                    static_cast<std::uint32_t>(noise_.at(draw_of(number, *ancestor)));
                const unsigned choice =
                    choose<most_parties>(step, course_.rows.data(), cells.data(), random, weight);
                apply(step.changes[choice], cells.data(), marks);
                for (const int party : {choices[choice].first, choices[choice].second}) {
                    if (party > 0) edges.push_back(step.edges[party]);
                }
            }
            ++ancestor;
        }
        return edges;
    }

    const Course& course_;
    const std::size_t size_;
    const History history_;
    const Noise noise_;
    std::vector<Cell> cells_;
    std::vector<double> weights_;
    std::vector<Marks> marks_;
    /// The particles that a redraw drops, and those that it copies so many times.
    std::vector<ParticleId> vacant_;
    std::vector<std::pair<ParticleId, ParticleId>> crowded_;
    /// After each stage: the particle that each place went on from.
    std::vector<ParticleId> parents_;
};

}  // namespace

Bytes bytes_of_swarm(const Course& course, std::size_t particles, History history) {
    const std::size_t places = 3 + (history == History::kept ? course.stages.size() : 0);
    return particles * (course.slots * sizeof(Cell) + sizeof(double) + sizeof(Marks) +
                        places * sizeof(ParticleId));
}

SwarmResult run_swarm(const Course& course, std::size_t particles, History history,
                      std::uint64_t seed, Arena& arena, const Halt& halt) {
    return Swarm(course, particles, history, seed).run(arena, halt);
}

}  // namespace ktour::sampling
