#include <fmt/format.h>

#include "commands.hpp"
#include "json.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"

namespace ktour::cli {
namespace {

struct PublishedCount {
    Problem problem;
    std::string_view count;
    std::string_view source;
    /// Those that finish it within a moment.
    std::vector<Method> methods;
};

// Every parity of sides, every convention, boards of one and two words, and every counter width.
std::vector<PublishedCount> published_counts() {
    using enum Closure;
    using enum Convention;
    const std::vector all{Method::naive, Method::search, Method::sweep, Method::halves};
    const std::vector fast{Method::search, Method::sweep, Method::halves};
    const std::vector sweeps{Method::sweep, Method::halves};
    constexpr Piece knight;
    constexpr Piece wazir{0, 1};
    return {
        {{Board(3, 4), knight, open, undirected}, "8", "A169696", all},
        {{Board(3, 7), knight, open, undirected}, "52", "A169696", all},
        {{Board(4, 5), knight, open, undirected}, "82", "A079137", all},
        {{Board(4, 5), knight, open, distinct}, "22", "A328341", all},
        {{Board(5, 5), knight, open, directed, Square{0, 0}}, "304", "A165134", all},
        {{Board(4, 4), wazir, closed}, "6", "A003763", all},
        {{Board(5, 7), knight, open, undirected}, "622868", "A083386", fast},
        {{Board(5, 8), knight, open, undirected}, "18061054", "A083386", fast},
        {{Board(6, 6)}, "6637920", "A165134", fast},
        {{Board(6, 6), knight, closed, distinct}, "1245", "Jelliss", fast},
        {{Board(6, 7), knight, closed}, "1067638", "A392000", fast},
        {{Board(3, 22), knight, closed}, "14060048", "A070030", fast},
        {{Board(6, 6), wazir, closed}, "1072", "A003763", fast},
        {{Board(7, 8), knight, closed}, "34524432316", "A193054", sweeps},
        {{Board(4, 25), knight, open, distinct}, "15022847233751804", "A328341", sweeps},
        {{Board(5, 40), knight, closed},
         "772473271844923268504474277422663237674924998",
         "A175855",
         sweeps},
    };
}

}  // namespace

ExitCode selftest_command(const Arguments& arguments, Log& log) {
    arguments.allow_operands(0);
    const Stopwatch clock;
    int passed = 0;
    int failed = 0;
    for (const PublishedCount& published : published_counts()) {
        for (const Method method : published.methods) {
            // Only the search and the join of the halves have code for particular processors.
            for (const CpuPath cpu : method == Method::search || method == Method::halves
                                         ? supported_cpu_paths()
                                         : std::vector{CpuPath::portable}) {
                Options options = options_from(arguments);
                options.method = method;
                options.cpu = cpu;
                std::string count;
                try {
                    count = run_count(published.problem, options).answer.value().count.get_str();
                } catch (const Error& error) {
                    count = error.what();
                }
                const bool matches = count == published.count;
                ++(matches ? passed : failed);
                const std::string line =
                    fmt::format("{:<6} {:<8} {}: {} ({})", name(method), name(cpu),
                                describe(published.problem), count, published.source);
                if (matches) {
                    log.info("ok  " + line);
                } else {
                    log.error(fmt::format("{}; the published count is {}", line, published.count));
                }
            }
        }
    }
    log.info("Time: " + time_text(clock.elapsed().count()));
    print(arguments.has("json")
              ? line_with_build({{"format", 1}, {"passed", passed}, {"failed", failed}})
              : fmt::format("{} passed, {} failed\n", passed, failed));
    return failed == 0 ? ExitCode::done : ExitCode::check_failed;
}

}  // namespace ktour::cli
