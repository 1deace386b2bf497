#include "sweep/pass/pass.hpp"

#include <gtest/gtest.h>

#include "support/problems.hpp"
#include "sweep/kernel/sparse_block.hpp"
#include "sweep/pass/fitting.hpp"
#include "sweep/pass/position.hpp"

namespace ktour::test {
namespace {

template <class Word>
void check_round_trip(std::uint64_t bits, int growth_bits, gmp_randclass& random) {
    constexpr std::size_t count = 15;
    const CounterFormat format = CounterFormat::choose(bits, growth_bits);
    const std::size_t width = (bits + 7) / 8;
    std::vector<BigCount> values;
    std::vector<std::byte> packed(count * width + word_slack, std::byte{0xff});
    std::fill_n(packed.begin(), count * width, std::byte{0});
    for (std::size_t r = 0; r < count; ++r) {
        values.emplace_back(r == 7 ? BigCount((BigCount(1) << bits) - 1) : random.get_z_bits(bits));
        mpz_export(&packed[r * width], nullptr, -1, 1, 0, 0, values.back().get_mpz_t());
    }
    std::vector<Word> words(count * format.limbs);
    std::vector<Word> spare(words.size());
    unpack<false>(words.data(), packed.data(), count, width, format);
    for (Word& word : words) word <<= growth_bits;
    const std::uint64_t grown = settle_carries(words.data(), count, format);
    ASSERT_EQ(grown, bits + growth_bits);
    const std::size_t new_width = (grown + 7) / 8;
    const auto bytes = pack(words.data(), spare.data(), count, new_width, format);
    for (std::size_t r = 0; r < count; ++r) {
        BigCount value;
        mpz_import(value.get_mpz_t(), new_width, -1, 1, 0, 0, &bytes[r * new_width]);
        EXPECT_EQ(value, values[r] << growth_bits);
    }
}

TEST(Sweep, CountersOfEveryWidthSurviveTheMostGrowth) {
    gmp_randclass random(gmp_randinit_default);
    for (std::uint64_t bits = 1; bits <= 300; ++bits) {
        for (const int growth : {0, 5, 14, 23, 40}) {
            SCOPED_TRACE(testing::Message() << bits << " bits and " << growth);
            if (CounterFormat::choose(bits, growth).word_bytes == 4) {
                check_round_trip<std::uint32_t>(bits, growth, random);
            } else {
                check_round_trip<std::uint64_t>(bits, growth, random);
            }
        }
    }
}

TEST(Sweep, BlocksOfEveryDensityComeBackAsTheyWent) {
    Random random(14);
    int sparse = 0;
    for (int round = 0; round < 200; ++round) {
        const int ends = 2 * between(random, 1, 6);
        const int bits = between(random, 1, 60);
        std::vector<std::uint64_t> block(pairings[ends]);
        for (std::size_t left = 1 + (block.size() >> between(random, 0, 12)); left > 0; --left) {
            block[random.below(block.size())] = 1 + random.below(std::uint64_t{1} << bits);
        }
        std::vector<std::uint64_t> spare(block.size() + 1);
        BlockHeader header{Profile(slot_bit(ends) - 1, 0), Residue()};
        const auto packed = pack_block(header, block.data(), spare.data(), {8, 1, 8});
        ASSERT_EQ(packed.size(), header.bytes());
        sparse += header.sparse_bytes > 0 ? 1 : 0;
        std::vector<std::byte> stored(packed.size() + word_slack, std::byte{0xff});
        std::ranges::copy(packed, stored.begin());
        // In two limbs, as when a chunk's other blocks have longer counters.
        std::vector<std::uint64_t> limbs(2 * block.size(), 1);
        unpack_block(Write::assign, limbs.data(), header, stored.data(), {8, 2, 4});
        for (std::size_t r = 0; r < block.size(); ++r) {
            ASSERT_EQ(limbs[2 * r] + (limbs[2 * r + 1] << 32), block[r]);
        }
    }
    EXPECT_GT(sparse, 50);
}

// Wazir cycles of a board of 3 by 2n number 2^(n-1), so each length crosses another width.
TEST(Sweep, CountsPassThroughEveryWidthExactly) {
    for (int half = 1; half <= 400; half += half < 140 ? 1 : 37) {
        const Problem problem{Board(3, 2 * half), {0, 1}, Closure::closed};
        EXPECT_EQ(count_by(problem, Method::sweep, 1 + half % 8), BigCount(1) << (half - 1))
            << half;
    }
}

TEST(Sweep, LongStripsAgreeFromBothEnds) {
    Problem problem{Board(4, 150)};
    problem.from = Square{0, 3};
    problem.to = Square{3, 141};
    const BigCount count = count_by(problem, Method::sweep);
    EXPECT_GT(mpz_sizeinbase(count.get_mpz_t(), 2), 256U);
    problem.from = Square{3, 146};
    problem.to = Square{0, 8};
    EXPECT_EQ(count_by(problem, Method::sweep, 3), count);
}

/// A board with the storage for its passes.
struct Sweeper {
    explicit Sweeper(const Problem& problem)
        : instance(make_instance(problem)), graph(tour_graph(instance)) {}

    [[nodiscard]] SweepOrder order_of_kind(int kind) const {
        return make_order(graph, *instance.graph, square_order(*instance.graph, kind), Halt());
    }
    [[nodiscard]] Source pass(const Course& course, int touched = max_slots) {
        Pass pass(make_route(course, touched, runtime), course.sources, storage,
                  {.last = evenly(3)});
        pass.advance(Halt());
        last = pass.layer();
        return pass.layer_as_source();
    }

    Instance instance;
    CycleGraph graph;
    Runtime runtime{{.threads = 2}};
    Storage storage{runtime, {}};
    std::shared_ptr<Layer> last;
};

TEST(Sweep, ACounterThatChangesUnseenIsCaughtByTheResidue) {
    Sweeper sweeper(closed_tours(6, 6));
    const SweepOrder order = sweeper.order_of_kind(0);
    const auto result_from = [&](std::byte first_counter) {
        const auto first = std::make_shared<Layer>(sweeper.storage.store, Sorting());
        first->add({Profile(), Residue(1), 2}, std::array{first_counter});
        (void)sweeper.pass({order, {{first}}, order.taken});
        return result_of(*sweeper.last).cycles;
    };
    EXPECT_EQ(result_from(std::byte{1}), 9862);
    EXPECT_THROW(result_from(std::byte{3}), Error);
}

// The first order is seldom the cheapest, so the second has other turns and other slots.
TEST(Sweep, AnyOrderAndAnyLegsGoOnFromALayersPosition) {
    Random random(15);
    for (const Problem& problem : {closed_tours(5, 6), Problem{Board(4, 6)},
                                   Problem{.board = Board(5, 5), .from = Square{0, 0}}}) {
        Sweeper sweeper(problem);
        const BigCount count = count_by(problem, Method::search);
        for (int kind = 0; kind < square_order_kinds; ++kind) {
            const SweepOrder first = sweeper.order_of_kind(kind);
            const Source halfway =
                sweeper.pass({first, {first_layer()}, between(random, 1, first.taken - 1)});
            const Position position = position_of(halfway, first);
            const SweepOrder second = order_through({&position, 1}, sweeper.graph,
                                                    *sweeper.instance.graph, sweeper.runtime);
            (void)sweeper.pass(
                {second, {source_at(position, halfway.blocks, second).value()}, second.taken},
                between(random, 6, 12));
            EXPECT_EQ(result_of(*sweeper.last).cycles * sweeper.instance.directions(), count)
                << trace(problem) << kind;
        }
    }
}

// Samples of a strip's search tree often die out early, and make it look small.
TEST(Sweep, IsChosenForEveryLongStrip) {
    for (int length = 24; length <= 60; length += 2) {
        for (const Problem& problem :
             {closed_tours(3, length), Problem{Board(3, length)}, Problem{Board(4, length)}}) {
            EXPECT_EQ(run_job({problem}).method, Method::sweep) << trace(problem);
        }
    }
}

TEST(Sweep, RefusesWhatIsOutOfReach) {
    EXPECT_THROW((void)count_by({Board(14, 14)}, Method::automatic), OutOfReach);
    EXPECT_THROW((void)count_by({Board(slow_build ? 200 : 1000, 200)}, Method::sweep), OutOfReach);
    EXPECT_THROW((void)run_job({{Board(7, 7)}, {.method = Method::sweep, .memory = 1 << 20}}),
                 OutOfReach);
}

}  // namespace
}  // namespace ktour::test
