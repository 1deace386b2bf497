// How many workers a count or a table could keep busy: all its work, divided by the longest chain
// of work that cannot be shared.
//
//     chain ROWSxCOLS[..LAST] [closed] [by-move] [search] [piece=NAME]
//
// `7x3..24` is the table of those boards. It runs on one thread, but divides all work as if idle
// workers were always waiting, and each piece carries the length of the chain that led to it. All
// time outside the arena is on the chain, and so is all time under a lock.
#include <fmt/format.h>

#include <span>

#include "count/count.hpp"
#include "ktour/boards.hpp"
#include "ktour/text.hpp"
#include "table/table.hpp"

int main(int argc, char** argv) try {
    using namespace ktour;
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.empty())
        throw Error("usage: chain ROWSxCOLS[..LAST] [closed] [by-move] [search] [piece=NAME]");
    const std::size_t dots = words.front().find("..");
    const BoardSize size = parse_board_size(words.front().substr(0, dots));
    Problem problem{Board(size.rows, size.cols)};
    Options options{.threads = 1};
    for (const std::string& word : std::span(words).subspan(1)) {
        if (word == "closed") {
            problem.closure = Closure::closed;
        } else if (word == "by-move") {
            problem.breakdown = Breakdown::by_move;
        } else if (word == "search") {
            options.method = Method::search;
        } else if (word.starts_with("piece=")) {
            problem.piece = parse_compound(word.substr(word.find('=') + 1));
        } else {
            throw Error("unknown word '" + word + "'");
        }
    }
    Run run(options, {.sharing = Sharing::always});
    BigCount last;
    const Report report = run.perform([&](Report& own) {
        if (dots == std::string::npos) {
            count_within(run, problem, run.observer(), "", own);
            last = own.answer.value().count;
            return;
        }
        const Table table{{problem},
                          {size.rows, size.rows},
                          SideRange{size.cols, std::stoi(words.front().substr(dots + 2))}};
        count_table_within(run, table, [&](std::span<const TableEntry> entries) {
            last = entries.back().count.value();
        });
    });
    fmt::print("{}: {:.2f} s of work, a chain of {:.4f} s: {:.0f} times\n", last.get_str(),
               report.wall.count(), report.longest_chain.count(),
               report.wall / report.longest_chain);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
