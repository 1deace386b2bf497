// The largest piece of a count of closed tours by halves: one block in which every square of the
// cut is an end. It is stepped to the cut, and joined with the block that meets it there.
//
//     large_block [SIDE [GIB]]          a 10x10 board in 12 GiB by default
//
// Its counters are random, and as long as the real ones. Those below are all 1, so the join must be
// the upper block's sum times the number of pairings that close any one pairing into a loop.
#include <fmt/format.h>

#include <span>

#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "problem/instance.hpp"
#include "runtime/random.hpp"
#include "sweep/halves/halves_forecast.hpp"
#include "sweep/halves/join.hpp"
#include "sweep/pass/fitting.hpp"

namespace ktour {
namespace {

/// Adds a block whose counters repeat `period`, each in so many bits.
void add_block(Layer& layer, Profile profile, const std::vector<std::uint64_t>& period,
               std::uint32_t bits) {
    const std::uint64_t count = pairings[profile.ends()];
    Wide sum = 0;
    for (std::size_t at = 0; at < period.size(); ++at)
        sum += Wide{period[at]} * ((count + period.size() - 1 - at) / period.size());
    const BlockHeader header{profile, Residue(sum), bits};
    std::vector<std::byte> bytes;
    for (const std::uint64_t counter : period)
        std::ranges::copy(std::as_bytes(std::span(&counter, 1)).first(header.width()),
                          std::back_inserter(bytes));
    BinWriter writer = layer.begin_block(header);
    for (Bytes left = header.bytes(); left > 0; left -= std::min<Bytes>(left, bytes.size()))
        writer.write(std::span(bytes).first(std::min<Bytes>(left, bytes.size())));
    writer.close();
}

/// From the last turn that finishes a square, with one block of as many ends that leads to `ends`.
Course last_steps(const SweepOrder& order, Slots ends, Storage& storage) {
    constexpr std::uint32_t bits = 36;
    constexpr std::size_t counters = 100'003;
    int turn = order.taken - 1;
    while (order.turns.at(turn).on_behalf_of) --turn;
    const auto slots = static_cast<int>(frontier_after(order, turn).size());
    Random random(1);
    std::vector<std::uint64_t> period(counters);
    for (std::uint64_t& counter : period) counter = random.below(std::uint64_t{1} << bits);
    for (Slots one = 0; one < slot_bit(slots); ++one) {
        if (slots_in(one) != slots_in(ends)) continue;
        const auto layer = std::make_shared<Layer>(storage.store, Sorting());
        layer->copies = 1;
        layer->add({Profile(one, 0), Residue(), 0}, {});
        Course course{
            order, {{layer, turn}}, order.taken, {{order.taken, {ends, {Profile(ends, 0)}}}}};
        if (make_route(course, widest_legs, storage.runtime)->size().counters == 0) continue;
        layer->clear(0);
        add_block(*layer, Profile(one, 0), period, bits);
        return course;
    }
    throw Error("no block leads to the largest");
}

void run(int side, Bytes budget) {
    if (side % 2 != 0) throw Error("a board with an odd side has no closed tours");
    Runtime runtime({.memory = budget});
    const Instance instance =
        make_instance({.board = Board(side, side), .closure = Closure::closed});
    const Cut cut = choose_cut(tour_graph(instance), *instance.graph).value();
    const int ends = cut.most_ends();
    const Profile all_ends(slot_bit(ends) - 1, 0);
    const Slicing slicing(cut, std::nullopt);
    const HalvesForecast forecast =
        forecast_halves(cut, slicing, slicing.slices_of({}), machine_of(runtime), 1, runtime);
    Storage storage(runtime, forecast.size);
    Join join(cut, storage, 0);
    Course course = last_steps(cut[Side::upper].order, all_ends.one(), storage);

    Stopwatch clock;
    const std::shared_ptr<const Route> route = whole_route(course, forecast.touched, runtime);
    Pass pass(route, std::exchange(course.sources, {}), storage,
              {.last = join.sorting(Side::upper)});
    pass.advance(Halt());
    const Seconds stepping = clock.elapsed();

    Layer& upper = *pass.layer();
    Residue sum;
    for (std::size_t bin = 0; bin < upper.bins(); ++bin) {
        walk_bin(upper, {bin}, Halt(), [&](const BlockHeader& header) {
            sum += header.check;
            return nullptr;
        });
    }
    Layer lower(storage.store, join.sorting(Side::lower));
    add_block(lower, all_ends, std::vector<std::uint64_t>(1 << 20, 1), 1);
    clock = {};
    BigCount joined;
    join.advance(upper, lower, joined, Halt(), [](Bytes) {});
    const Seconds joining = clock.elapsed();

    BigCount expected = big(sum.value());
    for (int choices = ends - 2; choices > 0; choices -= 2) expected *= choices;
    if (expected == 0 || (join.cycles_in(joined) - expected) % big(Residue::modulus) != 0)
        throw Error("the join is wrong");
    fmt::print("{} ends, {} counters: {} stepped in {}, joined in {}; peak memory {}, scratch {}\n",
               ends, pairings[ends],
               counted(cut[Side::upper].order.taken - route->layout().turns.front(), "turn"),
               time_text(stepping.count()), time_text(joining.count()),
               size_text(static_cast<double>(peak_resident_memory())),
               size_text(static_cast<double>(storage.store.scratch_use().peak)));
}

}  // namespace
}  // namespace ktour

int main(int argc, char** argv) try {
    const std::span words(argv, argc);
    ktour::run(words.size() > 1 ? std::stoi(words[1]) : 10,
               (words.size() > 2 ? std::stoull(words[2]) : 12) << 30);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
