#include "search/rerouting.hpp"

#include <algorithm>

#include "runtime/random.hpp"

namespace ktour {
namespace {

/// The most steps that are rerouted at once.
constexpr int longest_stretch = 5;
constexpr long most_tries = 2'000'000'000;

class Rerouter {
public:
    explicit Rerouter(const Instance& instance)
        : graph_(*instance.graph),
          size_(graph_.size()),
          walk_(size_, none),
          is_clue_(size_),
          visits_(size_),
          weight_(size_, 1) {
        for (const Clue clue : instance.clues) {
            walk_[clue.step] = clue.square;
            is_clue_[clue.step] = true;
        }
        for (SquareId square = 0; square < size_; ++square)
            distances_.push_back(distances_from(square));
    }

    std::vector<SquareId> run(const Halt& halt) {
        if (!lay_a_walk()) return {};
        for (const SquareId square : walk_) ++visits_[square];
        std::vector<SquareId> missed;
        while (tries_ < most_tries) {
            halt.check();
            missed.clear();
            for (SquareId square = 0; square < size_; ++square) {
                if (visits_[square] == 0) missed.push_back(square);
            }
            if (missed.empty()) return walk_;
            tries_ += size_;
            const SquareId square = missed[random_.below(missed.size())];
            ++weight_[square];
            reroute_around(step_to_move(square));
        }
        return {};
    }

private:
    static constexpr SquareId none = -1;

    /// Any distance beyond a stretch is as good as another.
    [[nodiscard]] std::vector<std::uint8_t> distances_from(SquareId start) const {
        std::vector<std::uint8_t> distances(size_, longest_stretch + 1);
        distances[start] = 0;
        std::vector<SquareId> queue{start};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const auto further = static_cast<std::uint8_t>(distances[queue[next]] + 1);
            for (const SquareId to : graph_.moves(queue[next])) {
                if (distances[to] > further) distances[queue.emplace_back(to)] = further;
            }
        }
        return distances;
    }

    /// False if no walk fits the clues.
    bool lay_a_walk() {
        std::vector<std::vector<bool>> possible(size_, std::vector<bool>(size_));
        for (int step = size_ - 1; step >= 0; --step) {
            const auto goes_on = [&](SquareId to) { return possible[step + 1][to]; };
            for (SquareId square = 0; square < size_; ++square) {
                possible[step][square] =
                    (!is_clue_[step] || walk_[step] == square) &&
                    (step + 1 == size_ || std::ranges::any_of(graph_.moves(square), goes_on));
            }
        }
        for (int step = 0; step < size_; ++step) {
            std::vector<SquareId> options;
            for (SquareId square = 0; square < size_; ++square) {
                if (possible[step][square] &&
                    (step == 0 || graph_.adjacent(walk_[step - 1], square)))
                    options.push_back(square);
            }
            if (options.empty()) return false;
            walk_[step] = options[random_.below(options.size())];
        }
        return true;
    }

    /// One beside the missed square, or else one that repeats a square.
    int step_to_move(SquareId missed) {
        const bool beside = random_.below(4) > 0;
        const auto first = static_cast<int>(random_.below(size_));
        for (int i = 0; i < size_; ++i) {
            const int step = (first + i) % size_;
            if (beside ? graph_.adjacent(walk_[step], missed) : visits_[walk_[step]] > 1)
                return step;
        }
        return first;
    }

    void reroute_around(int step) {
        const auto is_free = [&](int other) {
            return other >= 0 && other < size_ && !is_clue_[other];
        };
        int first = step + static_cast<int>(random_.below(3)) - 1;
        if (!is_free(first)) return;
        int last = first;
        for (int more = 1; more < longest_stretch; ++more) {
            const bool earlier = random_.below(2) == 0;
            if (is_free(earlier ? first - 1 : last + 1)) earlier ? --first : ++last;
        }
        // A stretch at the start of the walk is laid backwards, from the step after it.
        direction_ = first == 0 ? -1 : 1;
        if (direction_ < 0) std::swap(first, last);
        for (int at = first; at != last + direction_; at += direction_) --visits_[walk_[at]];
        best_gain_ = -1;
        try_routes(first, last, 0);
        for (int at = first; at != last + direction_; at += direction_)
            ++visits_[walk_[at] = best_[at]];
    }

    void try_routes(int at, int last, long gain) {
        const int after = last + direction_;
        const bool is_bound = after >= 0 && after < size_;
        for (const SquareId square : graph_.moves(walk_[at - direction_])) {
            ++tries_;
            if (is_bound && distances_[walk_[after]][square] > std::abs(after - at)) continue;
            walk_[at] = square;
            const long sum = gain + (visits_[square] == 0 ? weight_[square] : 0);
            if (at != last) {
                ++visits_[square];
                try_routes(at + direction_, last, sum);
                --visits_[square];
            } else if (sum >= best_gain_ && (!is_bound || square != walk_[after])) {
                ties_ = sum > best_gain_ ? 1 : ties_ + 1;
                best_gain_ = sum;
                if (random_.below(ties_) == 0) best_ = walk_;
            }
        }
    }

    const MoveGraph& graph_;
    int size_;
    std::vector<SquareId> walk_;
    std::vector<bool> is_clue_;
    std::vector<std::vector<std::uint8_t>> distances_;
    std::vector<int> visits_;
    std::vector<long> weight_;
    Random random_{1};
    long tries_ = 0;
    int direction_ = 1;
    std::vector<SquareId> best_;
    long best_gain_ = 0;
    std::size_t ties_ = 0;
};

}  // namespace

std::vector<SquareId> rerouted_tour(const Instance& instance, const Halt& halt) {
    return Rerouter(instance).run(halt);
}

}  // namespace ktour
