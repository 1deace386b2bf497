// The engine's folders form a stack, as docs/architecture.md shows it.
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "support/process.hpp"

namespace ktour::test {
namespace {

TEST(Imports, EachFolderOfTheEngineUsesOnlyThoseBeforeIt) {
    const std::vector<std::string> folders{
        "ktour",          "runtime",    "problem",      "text",        "read",
        "write",          "search",     "sweep/kernel", "sweep/route", "sweep/store",
        "sweep/forecast", "sweep/pass", "sweep/halves", "sweep/strip", "sweep/backward",
        "stored",         "loop",       "terms",        "sampling",    "methods",
        "count",          "shards",     "estimate",     "tours",       "table",
        "released"};
    const auto level = [&](const std::string& file) {
        return std::ranges::find(folders, file.substr(0, file.rfind('/'))) - folders.begin();
    };
    std::istringstream imports(
        shell(
            R"(cd $data/../../engine; grep -ro 'include "[^"]*' --include='*pp' | sed 's|^include/||; s|:include "| |')")
            .out);
    int seen = 0;
    for (std::string user, used; imports >> user >> used; ++seen)
        EXPECT_TRUE(level(used) <= level(user) && level(user) < std::ssize(folders))
            << user << " uses " << used;
    EXPECT_GT(seen, 400);
}

}  // namespace
}  // namespace ktour::test
