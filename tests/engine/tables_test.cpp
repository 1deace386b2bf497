// Tables from one sweep against their boards one by one, and recurrences.
#include "ktour/tables.hpp"

#include <gtest/gtest.h>

#include "support/problems.hpp"
#include "support/process.hpp"
#include "table/family.hpp"

namespace ktour::test {
namespace {

class SweepCounter final : public Observer {
public:
    void noted(const std::string& message) override {
        sweeps += message.starts_with("Sweep") ? 1 : 0;
    }
    int sweeps = 0;
};

std::vector<TableEntry> entries_of(const Table& table, const Options& options = {}) {
    std::vector<TableEntry> entries;
    const auto keep = [&](const TableEntry& entry) {
        return entries.emplace_back(entry).size.rows > 0;
    };
    EXPECT_EQ(count_table(table, keep, options), Outcome::complete);
    return entries;
}

Table random_strip(Random& random) {
    const std::vector<std::pair<const char*, int>> widest{
        {"knight", 4}, {"wazir", 5}, {"king", 3}, {"knight+wazir", 2}};
    const auto [piece, most] = widest[random.below(widest.size())];
    const int side = between(random, most - 1, most);
    const int first = between(random, 2, 6);
    const SideRange lengths{first, between(random, 30, 40), between(random, 1, 3)};
    const bool rows_grow = random.below(2) == 0;
    const Surface surface = rows_grow && random.below(4) == 0 ? Surface::cylinder : Surface::plane;
    Problem problem{.board = rows_grow ? Board(first, side, surface) : Board(side, first),
                    .piece = parse_compound(piece),
                    .closure = static_cast<Closure>(random.below(3))};
    add_ends_or_convention(problem, random);
    if (surface != Surface::plane && problem.convention == Convention::distinct)
        problem.convention = Convention::standard;
    if (random.below(4) == 0 && !(problem.from && problem.to))
        problem.symmetry = std::array{NamedSymmetry::half_turn, NamedSymmetry::left_right,
                                      NamedSymmetry::top_bottom}[random.below(3)];
    const SideRange fixed{side, side};
    return {
        {problem, static_cast<RowOrigin>(random.below(2)), static_cast<RowOrigin>(random.below(2))},
        rows_grow ? lengths : fixed,
        rows_grow ? fixed : lengths};
}

TEST(Tables, OneSweepGivesWhatEachBoardDoes) {
    Random random(60);
    int by_strips = 0;
    for (int round = 0; round < rounds(120); ++round) {
        const Table table = random_strip(random);
        SCOPED_TRACE(trace(table.family.problem));
        SweepCounter counter;
        const std::vector<TableEntry> entries =
            entries_of(table, {.threads = 1 + round % 2, .observer = &counter});
        by_strips += counter.sweeps > 0 ? 1 : 0;
        for (std::size_t i = 0; i < entries.size();
             i += i + 4 < entries.size() ? between(random, 1, 5) : 1) {
            const BoardSize size = entries[i].size;
            ASSERT_EQ(entries[i].count.value(),
                      count_by(problem_at(table.family, size), Method::sweep, 1))
                << size.rows << 'x' << size.cols;
        }
    }
    EXPECT_GT(by_strips, rounds(70));
}

TEST(Tables, MatchThePublishedStrips) {
    int checked = 0;
    for (const auto& [side, longest] :
         {std::pair(3, 100), std::pair(4, 40), std::pair(5, slow_build ? 12 : 40)}) {
        for (const Closure closure : {Closure::open, Closure::closed}) {
            for (const Convention convention : {Convention::undirected, Convention::distinct}) {
                const Family family{{Board(side, 1), {}, closure, convention}};
                const std::vector<TableEntry> entries =
                    entries_of({family, {side, side}, SideRange{1, longest}});
                for (const auto& [problem, count] : published_counts()) {
                    const int cols = problem.board.cols();
                    if (cols > longest || problem != problem_at(family, {side, cols})) continue;
                    EXPECT_EQ(entries[cols - 1].count, count) << trace(problem);
                    ++checked;
                }
            }
        }
    }
    EXPECT_GT(checked, 80);
}

TEST(Tables, AStoppedTableResumesAndServesALongerOne) {
    const Folder folder;
    Table table{
        {{.board = Board(4, 3), .convention = Convention::distinct}}, {4, 4}, SideRange{3, 60}};
    const std::vector<TableEntry> whole = entries_of(table);
    for (std::size_t most = 1; most < whole.size(); most += 9) {
        std::size_t seen = 0;
        const auto check = [&](const TableEntry& entry) {
            EXPECT_EQ(entry.count, whole[seen].count);
            return ++seen < most;
        };
        EXPECT_EQ(count_table(table, check, {.checkpoint = folder / "saved"}), Outcome::stopped);
    }
    EXPECT_EQ(entries_of(table, {.checkpoint = folder / "saved"}).back().count, whole.back().count);
    SweepCounter counter;
    (void)entries_of(table, {.checkpoint = folder / "saved", .observer = &counter});
    EXPECT_EQ(counter.sweeps, 0);
    table.cols->last = 70;
    EXPECT_EQ(entries_of(table, {.checkpoint = folder / "saved"}).back().count,
              count_by(problem_at(table.family, {4, 70}), Method::sweep));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    table.family.problem.closure = Closure::closed;
    EXPECT_THROW((void)entries_of(table, {.checkpoint = folder / "saved"}), Error);
    EXPECT_THROW((void)count({Board(4, 3)}, {.checkpoint = folder / "saved"}), Error);
}

TEST(Tables, AStoredCheckpointOfEveryFormatResumes) {
    for (const char* const file :
         {KTOUR_DATA "/format-2/table.checkpoint", KTOUR_DATA "/format-3/table.checkpoint"}) {
        const Folder folder;
        std::filesystem::copy_file(file, folder / "saved");
        const Table table{{closed_tours(5, 6)}, {5, 5}, SideRange{6, 40}};
        SweepCounter counter;
        EXPECT_EQ(entries_of(table, {.checkpoint = folder / "saved", .observer = &counter})
                      .back()
                      .count.value()
                      .get_str(),
                  "772473271844923268504474277422663237674924998");
        // A sweep that it had not taken up would still be in the file.
        EXPECT_EQ(counter.sweeps, 1);
        EXPECT_FALSE(contains(read_file(folder / "saved"), "layers"));
    }
}

TEST(Tables, ABoardThatDoesNotFitIsMarkedAndTheRestGoOn) {
    const std::vector<TableEntry> entries =
        entries_of({{{Board(3, 30)}}, {3, 30, 27}, SideRange{30, 31}});
    ASSERT_EQ(entries.size(), 4U);
    EXPECT_TRUE(entries[1].count && !entries[2].count && !entries[3].count);
    EXPECT_TRUE(contains(entries[2].refusal, "frontier"));
}

Recurrence recurrence_of(int side, Piece piece, Closure closure, int step) {
    return find_recurrence({{{Board(side, 1), piece, closure}}, Sequence::Side::cols, step})
        .recurrence.value();
}

TEST(Tables, RecurrencesHaveThePublishedOrders) {
    // Karavaev 2011 for the wazir's cycles, OEIS A003695 for its paths, and A070030 for the knight.
    for (const auto& [side, order] : {std::pair(3, 1U), std::pair(4, 4U), std::pair(5, 3U),
                                      std::pair(6, 14U), std::pair(7, 18U)})
        EXPECT_EQ(recurrence_of(side, {0, 1}, Closure::closed, 1 + side % 2).coefficients.size(),
                  order)
            << side;
    EXPECT_EQ(recurrence_of(4, {0, 1}, Closure::closed, 1).coefficients,
              (std::vector<BigCount>{2, 2, -2, 1}));
    EXPECT_TRUE(recurrence_of(4, {}, Closure::closed, 1).coefficients.empty());

    const Recurrence knight = recurrence_of(3, {}, Closure::closed, 2);
    ASSERT_EQ(knight.coefficients.size(), 21U);
    EXPECT_GE(knight.terms_confirming, 50U);
    const auto predicts = [&](int length) {
        BigCount sum;
        for (int i = 1; i <= 21; ++i)
            sum += knight.coefficients[i - 1] *
                   count_by(closed_tours(3, length - 2 * i), Method::sweep);
        return sum == count_by(closed_tours(3, length), Method::sweep);
    };
    EXPECT_TRUE(predicts(knight.first) && predicts(300));
    EXPECT_FALSE(predicts(knight.first - 2));
}

TEST(Tables, AnUnconfirmedRecurrenceIsNeverGiven) {
    const RecurrenceResult result =
        find_recurrence({{{Board(5, 1)}}}, {.time_limit = Seconds(0.2)});
    EXPECT_EQ(result.outcome, Outcome::out_of_time);
    EXPECT_FALSE(result.recurrence);
}

}  // namespace
}  // namespace ktour::test
