// Any bytes are either refused with an Error or give a graph whose vertices can be named.
#include <cstdint>
#include <sstream>

#include "ktour/boards.hpp"
#include "ktour/text.hpp"
#include "support.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ktour;
    std::optional<Board> board;
    GraphOptions options;
    if (size % 16 < 6) options.format = static_cast<GraphFormat>(size % 16);
    if (size % 5 < 2) options.header = size % 5 == 0;
    try {
        std::istringstream in(std::string(data, data + size));
        board = read_graph(in, "fuzz", options).board;
    } catch (const Error& error) {
        require_printable(error.what());
        return 0;
    }
    const Square last{0, board->cols() - 1};
    require(parse_square(square_name(last, *board), *board) == last);
    require_printable(square_name(last, *board));
    require(!problem_json({*board}).empty());
    return 0;
}
