// How many workers a search could keep busy: all its work, divided by the longest chain of work
// that cannot be shared.
//
//     chain BOARD [closed]
//
// It runs on one thread, but every task gives away all that it can at every poll, as if idle
// workers were always waiting. Each task carries the length of the chain that led to it. All time
// outside the arena, planning included, is on the chain.
#include <fmt/format.h>

#include <span>

#include "count/count.hpp"
#include "ktour/boards.hpp"

int main(int argc, char** argv) try {
    using namespace ktour;
    const std::span words(argv, argc);
    if (words.size() < 2) throw Error("usage: chain BOARD [closed]");
    const BoardSize size = parse_board_size(words[1]);
    const Problem problem{.board = Board(size.rows, size.cols),
                          .closure = words.size() > 2 ? Closure::closed : Closure::open};
    const Options options{.method = Method::search, .threads = 1};
    const Report report = run_count(problem, options, {.sharing = Sharing::always});
    fmt::print("{}: {:.2f} s of work, a chain of {:.4f} s: {:.0f} times\n",
               report.answer.value().count.get_str(), report.wall.count(),
               report.longest_chain.count(), report.wall / report.longest_chain);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
