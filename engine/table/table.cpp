// A table from start to end: its boards in order, each by a proof, by a strip's sweep or by itself.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "table/family.hpp"
#include "table/strip_count.hpp"

namespace ktour {
namespace {

void check_range(SideRange range) {
    if (range.first < 1 || range.last < range.first || range.step < 1)
        throw Error(
            fmt::format("{}..{}:{} is no range of sides", range.first, range.last, range.step));
}

std::vector<BoardSize> sizes_of(const Table& table) {
    const SideRange rows = table.rows;
    const SideRange cols = table.cols.value_or(rows);
    const auto size_at = [&](int i, int j) {
        return BoardSize{rows.first + i * rows.step, cols.first + j * cols.step};
    };
    std::vector<BoardSize> sizes;
    const bool antidiagonals = table.order == TableOrder::by_antidiagonals && table.cols &&
                               rows.size() > 1 && cols.size() > 1;
    for (int i = 0; i < (antidiagonals ? std::min(rows.size(), cols.size()) : rows.size()); ++i) {
        if (!table.cols) sizes.push_back(size_at(i, i));
        for (int j = 0; table.cols && j < (antidiagonals ? i + 1 : cols.size()); ++j)
            sizes.push_back(antidiagonals ? size_at(j, i - j) : size_at(i, j));
    }
    return sizes;
}

/// Passes on what one board's own count has to say about a whole table.
class BoardObserver final : public Observer {
public:
    explicit BoardObserver(Observer& observer) : observer_(observer) {}
    void warned(const std::string& message) override { observer_.warned(message); }
    void saved(Bytes size, Seconds took) override { observer_.saved(size, took); }
    void save_failed(const std::string& cause) override { observer_.save_failed(cause); }

private:
    Observer& observer_;
};

Options without_checkpoint(Options options) {
    if (options.shard.count != 1) throw Error("a table cannot be divided into shards");
    options.checkpoint.clear();
    return options;
}

class TableRun {
public:
    TableRun(const Table& table, const std::function<bool(const TableEntry&)>& visit,
             const Options& options)
        : family_(table.family),
          visit_(visit),
          options_(options),
          own_options_(without_checkpoint(options)),
          run_(family_.problem, own_options_, {}),
          store_(family_, options, run_.observer),
          transposable_(is_transposable(family_)),
          reach_(reach_of(family_)),
          sizes_(sizes_of(table)) {
        find_widths();
    }

    Outcome run() {
        try {
            while (hand_on()) {
                const BoardSize size = key_of(sizes_[handed_on_]);
                const auto width = widths_.find(width_key(size));
                if (width != widths_.end() && size.rows != size.cols)
                    count_width(widths_.extract(width).mapped());
                if (!store_.knows(size)) count_alone(size);
                if (store_.save_is_due(0)) store_.save();
            }
        } catch (const Halted&) {
            store_.save();
            return run_.supervisor.cause();
        }
        store_.save();
        show(0, true);
        return Outcome::complete;
    }

private:
    [[nodiscard]] BoardSize key_of(BoardSize size) const {
        return transposable_ && size.rows > size.cols ? BoardSize{size.cols, size.rows} : size;
    }
    [[nodiscard]] static std::pair<int, bool> width_key(BoardSize size) {
        return {std::min(size.rows, size.cols), size.rows > size.cols};
    }

    /// A strip's sweep is made for long boards, and heeds no proof. So a short board is first put
    /// to the proofs that its own count would use.
    void try_proofs(BoardSize size) {
        if (std::max(size.rows, size.cols) >= settled_length(family_) ||
            !tried_by_proofs_.insert({size.rows, size.cols}).second)
            return;
        const Problem problem = problem_at(family_, size);
        const Stopwatch clock;
        if (const auto proof = proof_for(problem, make_instance(problem), options_.method)) {
            store_.counts[{size.rows, size.cols}] = proof->tours;
            run_.observer.board_done(entry_of(size), clock.elapsed());
        }
    }

    /// Very roughly. A frontier beyond any sweep is refused at once.
    [[nodiscard]] double cost_of(BoardSize size) const {
        constexpr double growth_per_square = 3.3;
        constexpr int widest_frontier = 22;
        const auto [side, length] = std::minmax(size.rows, size.cols);
        return std::int64_t{reach_} * side > widest_frontier
                   ? 1
                   : length * std::pow(growth_per_square, reach_ * side);
    }

    void find_widths() {
        for (const BoardSize wanted : sizes_) {
            const BoardSize size = key_of(wanted);
            if (prove_by_size(family_.problem, size)) continue;
            const auto [side, is_cols] = width_key(size);
            widths_.try_emplace({side, is_cols}, Width{side, is_cols})
                .first->second.lengths.push_back(std::max(size.rows, size.cols));
        }
        for (auto& [key, width] : widths_) {
            std::vector<int>& lengths = width.lengths;
            std::ranges::sort(lengths);
            lengths.erase(std::ranges::unique(lengths).begin(), lengths.end());
            // A square has more symmetries than the longer boards.
            if (lengths.front() == width.side) {
                all_costs_ += cost_of(width.size_at(width.side));
                lengths.erase(lengths.begin());
            }
            double alone = 0;
            for (const int length : lengths) alone += cost_of(width.size_at(length));
            const bool sweeps = options_.method == Method::sweep ||
                                (options_.method == Method::automatic && !options_.split_depth &&
                                 !selects_halves(options_));
            if (!sweeps || lengths.empty() || alone < cost_as_a_strip(width)) lengths.clear();
            all_costs_ += lengths.empty() ? alone : cost_as_a_strip(width);
        }
        std::erase_if(widths_, [](const auto& entry) { return entry.second.lengths.empty(); });
    }

    /// The tails cost up to as much as the trunk, and a board by itself can be counted by halves.
    [[nodiscard]] double cost_as_a_strip(const Width& width) const {
        return 2 * cost_of(width.size_at(width.lengths.back()));
    }

    /// Visits the boards that are known, in order. False once all are visited.
    bool hand_on() {
        for (; handed_on_ < sizes_.size(); ++handed_on_) {
            if (run_.supervisor.poll()) throw Halted();
            const BoardSize size = key_of(sizes_[handed_on_]);
            TableEntry entry{sizes_[handed_on_], BigCount(0)};
            if (!prove_by_size(family_.problem, size)) {
                try_proofs(size);
                if (!store_.knows(size)) return true;
                entry = entry_of(size);
                entry.size = sizes_[handed_on_];
            }
            if (!visit_(entry)) {
                ++handed_on_;
                throw Halted();
            }
        }
        return false;
    }

    [[nodiscard]] TableEntry entry_of(BoardSize size) const {
        const auto count = store_.counts.find({size.rows, size.cols});
        if (count != store_.counts.end()) return {size, count->second};
        return {size, std::nullopt, store_.refusals.at({size.rows, size.cols})};
    }

    void count_width(const Width& width) {
        const double cost = cost_as_a_strip(width);
        Stopwatch clock;
        const auto counted = [&](BoardSize size, BigCount count) {
            store_.counts[{size.rows, size.cols}] = std::move(count);
            run_.observer.board_done(entry_of(size), std::exchange(clock, {}).elapsed());
            hand_on();
        };
        const auto declined = [&](BoardSize size) {
            all_costs_ += cost_of(size);
            count_alone(size);
            hand_on();
        };
        for (const int length : width.lengths) try_proofs(width.size_at(length));
        try {
            count_strip(run_, family_, width, store_,
                        {counted, declined, [&](double fraction) { show(cost * fraction); }});
            costs_done_ += cost;
        } catch (const OutOfReach&) {
            all_costs_ -= cost;
            for (const int length : width.lengths)
                all_costs_ +=
                    store_.knows(width.size_at(length)) ? 0 : cost_of(width.size_at(length));
        }
    }

    /// A long count has a checkpoint of its own beside the table's, until its result is in that.
    void count_alone(BoardSize size) {
        BoardObserver observer(run_.observer);
        Options options = options_;
        options.observer = &observer;
        if (options.time_limit) *options.time_limit -= run_.supervisor.elapsed();
        options.on_progress = [&](const Progress& progress) {
            show(cost_of(size) * progress.fraction);
        };
        if (store_.is_kept()) options.checkpoint += fmt::format(".{}x{}", size.rows, size.cols);
        std::error_code ignored;
        const bool resumes = std::filesystem::exists(options.checkpoint, ignored);
        const Stopwatch clock;
        try {
            Report report = run_count(problem_at(family_, size), options);
            if (!report.answer) {
                run_.supervisor.poll();
                throw Halted();
            }
            store_.counts[{size.rows, size.cols}] = std::move(report.answer->count);
        } catch (const OutOfReach& error) {
            store_.refusals[{size.rows, size.cols}] = error.what();
        }
        constexpr Seconds worth_a_save = std::chrono::seconds(1);
        const bool holds_little = !resumes && clock.elapsed() < worth_a_save;
        const bool counted = store_.counts.contains({size.rows, size.cols});
        if (store_.is_kept() && (holds_little || (counted && store_.save())))
            std::filesystem::remove(options.checkpoint, ignored);
        costs_done_ += cost_of(size);
        run_.observer.board_done(entry_of(size), clock.elapsed());
    }

    void show(double cost_in_hand, bool finished = false) {
        Status status{
            .phase = Status::Phase::tabulating,
            .progress = {.fraction =
                             finished ? 1
                                      : std::min(0.999, (costs_done_ + cost_in_hand) / all_costs_)},
            .done = handed_on_,
            .total = sizes_.size()};
        meter_.complete(status, 0, run_.supervisor.elapsed(), Pace::steady);
        run_.tell(std::move(status));
    }

    const Family& family_;
    const std::function<bool(const TableEntry&)>& visit_;
    const Options& options_;
    const Options own_options_;
    Run run_;
    TableStore store_;
    bool transposable_;
    int reach_;
    std::vector<BoardSize> sizes_;
    std::size_t handed_on_ = 0;
    /// Those that one sweep is to count, and that have not had their turn.
    std::map<std::pair<int, bool>, Width> widths_;
    std::set<std::pair<int, int>> tried_by_proofs_;
    double all_costs_ = 1;
    double costs_done_ = 0;
    ProgressMeter meter_{std::vector<double>{1}};
};

}  // namespace

// Whatever suits the smallest boards suits all, if the largest is not too large.
void check_table(const Table& table) {
    const SideRange rows = table.rows;
    const SideRange cols = table.cols.value_or(rows);
    check_range(rows);
    check_range(cols);
    check_family(table.family);
    (void)Board(rows.first + (rows.size() - 1) * rows.step,
                cols.first + (cols.size() - 1) * cols.step);
    check_problem(problem_at(table.family, {rows.first, cols.first}));
    if (table.cols && rows.size() > 1)
        check_problem(problem_at(table.family, {rows.first + rows.step, cols.first}));
    if (table.cols && cols.size() > 1)
        check_problem(problem_at(table.family, {rows.first, cols.first + cols.step}));
}

Outcome count_table(const Table& table, const std::function<bool(const TableEntry&)>& visit,
                    const Options& options) {
    check_table(table);
    return TableRun(table, visit, options).run();
}

}  // namespace ktour
