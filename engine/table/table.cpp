#include "table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "count/count.hpp"
#include "count/record.hpp"
#include "methods/method.hpp"
#include "stored/released.hpp"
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
    void save_failed(const std::string& cause) override { observer_.save_failed(cause); }

private:
    Observer& observer_;
};

class TableRun {
public:
    TableRun(Run& run, const Table& table,
             const std::function<void(std::span<const TableEntry>)>& take)
        : run_(run),
          options_(run.options()),
          table_(table),
          family_(table.family),
          take_(take),
          record_(family_, run.checkpoint(), run.runtime().memory),
          transposable_(is_transposable(family_)),
          reach_(reach_of(family_)),
          sizes_(sizes_of(table)) {
        find_widths();
    }

    void run() {
        run_.checkpoint().verify(run_.runtime());
        run_.checkpoint().check_writable();
        const auto frame = [this](Status& status) {
            const double done =
                (costs_done_ + cost_in_hand_ * status.progress.fraction) / all_costs_;
            shown_ = std::clamp(done, shown_, 0.999);
            status = {.phase = Status::Phase::tabulating,
                      .progress = {.fraction = shown_, .elapsed = run_.elapsed()},
                      .done = handed_on_,
                      .total = sizes_.size()};
        };
        run_.framing(frame, [&] {
            run_.recording(
                TableRecord::name, [this] { return record_.saved(); }, [this] { count_all(); });
        });
    }

private:
    void count_all() {
        if (!run_.checkpoint().has_a_file()) run_.note_progress();
        while (hand_on()) {
            const BoardSize size = key_of(sizes_[handed_on_]);
            const auto width = widths_.find(width_key(size));
            if (width != widths_.end() && size.rows != size.cols)
                count_width(widths_.extract(width).mapped());
            if (!record_.knows(size)) count_alone(size);
        }
    }

    [[nodiscard]] BoardSize key_of(BoardSize size) const {
        return transposable_ && size.rows > size.cols ? BoardSize{size.cols, size.rows} : size;
    }
    [[nodiscard]] static std::pair<int, bool> width_key(BoardSize size) {
        return {std::min(size.rows, size.cols), size.rows > size.cols};
    }

    /// A strip's sweep is made for long boards, and heeds no proof. So a short board is first put
    /// to the proofs that its own count would use.
    void try_proofs(BoardSize size) {
        if (std::max(size.rows, size.cols) >= settled_length(family_) || record_.knows(size) ||
            !tried_by_proofs_.insert({size.rows, size.cols}).second)
            return;
        const Problem problem = problem_at(family_, size);
        const Stopwatch clock;
        if (const auto proof = proof_for(problem, make_instance(problem), options_.method)) {
            record_.add(size, proof->tours);
            run_.observer().board_done(record_.entry_of(size), clock.elapsed());
        }
    }

    [[nodiscard]] double cost_of(BoardSize size) const { return relative_cost(size, reach_); }

    /// For a board that is counted alone, unless an earlier run has done that.
    void expect(BoardSize size) {
        all_costs_ += cost_of(size);
        if (record_.knows(size)) costs_done_ += cost_of(size);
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
                expect(width.size_at(width.side));
                lengths.erase(lengths.begin());
            }
            double alone = 0;
            for (const int length : lengths) alone += cost_of(width.size_at(length));
            const bool sweeps = options_.method == Method::sweep ||
                                (options_.method == Method::automatic && !options_.split_depth &&
                                 !selects_halves(options_));
            if (!sweeps || lengths.empty() || alone < cost_as_a_strip(width)) {
                for (const int length : std::exchange(lengths, {})) expect(width.size_at(length));
                continue;
            }
            all_costs_ += cost_as_a_strip(width);
            if (std::ranges::all_of(
                    lengths, [&](int length) { return record_.knows(width.size_at(length)); }))
                costs_done_ += cost_as_a_strip(width);
        }
        std::erase_if(widths_, [](const auto& entry) { return entry.second.lengths.empty(); });
    }

    [[nodiscard]] double cost_as_a_strip(const Width& width) const {
        return sweeps_for_a_strip * cost_of(width.size_at(width.lengths.back()));
    }

    /// Hands on the boards that are known, in order. False once all are handed on.
    bool hand_on() {
        // Tables of a million boards that are proved would otherwise wait for the caller each time.
        constexpr std::size_t most_at_once = 64;
        for (bool is_stuck = false; !is_stuck && handed_on_ < sizes_.size();) {
            run_.runtime().halt.check();
            std::vector<TableEntry> entries;
            while (!is_stuck && entries.size() < most_at_once &&
                   handed_on_ + entries.size() < sizes_.size()) {
                std::optional<TableEntry> entry = take_entry(sizes_[handed_on_ + entries.size()]);
                is_stuck = !entry;
                if (entry) entries.push_back(std::move(*entry));
            }
            if (!entries.empty()) take_(entries);
            handed_on_ += entries.size();
        }
        return handed_on_ < sizes_.size();
    }

    [[nodiscard]] std::optional<TableEntry> take_entry(BoardSize wanted) {
        const BoardSize size = key_of(wanted);
        if (prove_by_size(family_.problem, size)) return TableEntry{wanted, BigCount(0)};
        try_proofs(size);
        if (!record_.knows(size)) return {};
        TableEntry entry = record_.entry_of(size);
        entry.size = wanted;
        // In a single row or column no board comes twice.
        if (!table_.cols || table_.rows.size() == 1 || table_.cols->size() == 1)
            record_.forget_value(size);
        return entry;
    }

    /// Does work that the progress takes to cost so much.
    void at_cost(double cost, const std::function<void()>& work) {
        const double outer = cost_in_hand_.exchange(cost);
        work();
        cost_in_hand_ = outer;
        costs_done_ += cost;
    }

    void count_width(const Width& width) {
        Stopwatch clock;
        const auto counted = [&](BoardSize size, BigCount count) {
            record_.add(size, std::move(count));
            run_.observer().board_done(record_.entry_of(size), std::exchange(clock, {}).elapsed());
            hand_on();
        };
        const auto declined = [&](BoardSize size) {
            all_costs_ += cost_of(size);
            count_alone(size);
            hand_on();
        };
        for (const int length : width.lengths) try_proofs(width.size_at(length));
        at_cost(cost_as_a_strip(width), [&] {
            try {
                count_strip(run_, family_, width, record_, {counted, declined});
            } catch (const OutOfReach& error) {
                for (const int length : width.lengths) {
                    if (!record_.knows(width.size_at(length)))
                        record_.refuse(width.size_at(length), error.what());
                }
            }
        });
        double left = 0;
        for (const int length : width.lengths)
            left += record_.knows(width.size_at(length)) ? 0 : cost_of(width.size_at(length));
        if (left == 0) return;
        costs_done_ -= cost_as_a_strip(width);
        all_costs_ += left - cost_as_a_strip(width);
    }

    /// Its units stay in the table's checkpoint until it is counted, also if this run refuses it.
    void count_alone(BoardSize size) {
        const std::string prefix = fmt::format("{}x{} ", size.rows, size.cols);
        Checkpoint& checkpoint = run_.checkpoint();
        adopt_released_board(checkpoint, prefix, run_.runtime());
        const bool had_begun = checkpoint.find(name_of_count(prefix)) != nullptr;
        BoardObserver observer(run_.observer());
        const Stopwatch clock;
        Report report;
        at_cost(cost_of(size), [&] {
            try {
                count_within(run_, problem_at(family_, size), observer, prefix, report);
            } catch (const OutOfReach& error) {
                record_.refuse(size, error.what());
            }
        });
        if (report.answer) record_.add(size, std::move(report.answer->count));
        if (report.answer || (!had_begun && report.terms.empty() &&
                              checkpoint.find(name_of_term(prefix, 0)) == nullptr))
            checkpoint.drop_all_named(prefix);
        run_.note_progress();
        run_.observer().board_done(record_.entry_of(size), clock.elapsed());
    }

    Run& run_;
    const Options& options_;
    const Table& table_;
    const Family& family_;
    const std::function<void(std::span<const TableEntry>)>& take_;
    TableRecord record_;
    bool transposable_;
    int reach_;
    std::vector<BoardSize> sizes_;
    /// Those that one sweep is to count, and that have not had their turn.
    std::map<std::pair<int, bool>, Width> widths_;
    std::set<std::pair<int, int>> tried_by_proofs_;
    // The calling thread reads these.
    std::atomic<std::size_t> handed_on_{0};
    std::atomic<double> all_costs_{1};
    std::atomic<double> costs_done_{0};
    std::atomic<double> cost_in_hand_{0};
    /// Its own: the fraction that it last showed.
    double shown_ = 0;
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

void count_table_within(Run& run, const Table& table,
                        const std::function<void(std::span<const TableEntry>)>& take) {
    if (run.options().shard.count != 1) throw Error("a table cannot be divided into shards");
    TableRun(run, table, take).run();
}

Outcome count_table(const Table& table, const std::function<bool(const TableEntry&)>& visit,
                    const Options& options) {
    return count_table(table, visit, options, {});
}

Outcome count_table(const Table& table, const std::function<bool(const TableEntry&)>& visit,
                    const Options& options, const Tuning& tuning) {
    check_table(table);
    Run run(options, tuning);
    const auto take = [&](std::span<const TableEntry> entries) {
        run.ask([&] { return std::ranges::all_of(entries, std::cref(visit)); });
    };
    return run.perform([&](Report&) { count_table_within(run, table, take); }).outcome;
}

}  // namespace ktour
