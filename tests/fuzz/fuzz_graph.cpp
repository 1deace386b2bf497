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
    try {
        std::istringstream in(std::string(data, data + size));
        board = read_graph(in, "fuzz").board;
    } catch (const Error& error) {
        require_printable(error.what());
        return 0;
    }
    const Square last{0, board->cols() - 1};
    require(parse_square(square_name(last, *board), *board) == last);
    require(!problem_json({*board}).empty());
    return 0;
}
