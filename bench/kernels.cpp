// The hot loops, each alone and on one thread.
#include <benchmark/benchmark.h>

#include "count/count.hpp"
#include "sweep/kernel/block_edits.hpp"
#include "write/tour_writer.hpp"

namespace ktour {
namespace {

/// Items are tries.
void search(benchmark::State& state, int rows, int cols, Closure closure) {
    const Problem problem{.board = Board(rows, cols), .closure = closure};
    const CpuPath cpu = state.range(0) != 0 ? supported_cpu_paths().back() : CpuPath::portable;
    const Options options{.method = Method::search, .threads = 1, .cpu = cpu};
    const Tuning tuning{.remember_endings = state.range(1) != 0};
    BigCount tries;
    while (state.KeepRunning()) tries += run_count(problem, options, tuning).tries;
    state.SetItemsProcessed(tries.get_si());
}

void search_variants(benchmark::internal::Benchmark* variants) {
    variants->ArgNames({"fast_cpu", "endings"})->Args({0, 1})->Args({1, 0})->Args({1, 1});
    variants->Unit(benchmark::kMillisecond)->UseRealTime();
}

BENCHMARK_CAPTURE(search, 6x8_closed, 6, 8, Closure::closed)->Apply(search_variants);
BENCHMARK_CAPTURE(search, 5x8_open, 5, 8, Closure::open)->Apply(search_variants);

enum class Kind { move, join };

/// Items are input counters. Each round makes the edit between all ends two places apart.
template <class Word, Kind Edit>
void edit(benchmark::State& state) {
    const auto ends = static_cast<int>(state.range(0));
    const BlockEdits<Word, 1> edits(1, 8 * sizeof(Word));
    const std::vector<Word> in(pairings[ends], 1);
    std::vector<Word> out(in.size());
    while (state.KeepRunning()) {
        for (int i = 0; i + 2 < ends; ++i) {
            if (Edit == Kind::move) edits.move(Write::add, out.data(), in.data(), ends, i, i + 2);
            if (Edit == Kind::join) edits.join(Write::add, out.data(), in.data(), ends, i, i + 2);
        }
        benchmark::DoNotOptimize(out.data());
    }
    state.SetItemsProcessed(state.iterations() * (ends - 2) * std::ssize(in));
}

BENCHMARK(edit<std::uint32_t, Kind::move>)->DenseRange(8, 14, 2);
BENCHMARK(edit<std::uint64_t, Kind::move>)->DenseRange(8, 14, 2);
BENCHMARK(edit<std::uint32_t, Kind::join>)->DenseRange(8, 14, 2);

/// Items are tours of 6x6; the argument is a TourFormat.
void write_tour(benchmark::State& state) {
    const Problem problem{Board(6, 6)};
    std::vector<Square> tour;
    for_each_tour(problem, [&](Tour found) {
        tour.assign(found.begin(), found.end());
        return false;
    });
    const TourLayout lay_out = make_tour_layout(static_cast<TourFormat>(state.range(0)), problem);
    std::string text;
    while (state.KeepRunning()) {
        text.clear();
        lay_out(tour, text);
    }
    state.SetItemsProcessed(state.iterations());
}

BENCHMARK(write_tour)->DenseRange(0, 4);

}  // namespace
}  // namespace ktour
