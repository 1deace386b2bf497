// Any bytes are either refused with an Error or give a board that survives being logged and read.
#include <array>
#include <cstdint>
#include <sstream>

#include "ktour/boards.hpp"
#include "support.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ktour;
    const std::string text(data, data + size);
    const std::array<std::optional<std::string>, 6> holes{{{}, {}, ".", "0", " ", "█"}};
    std::optional<Board> board;
    try {
        std::istringstream in(text);
        board = read_board(
            in, "fuzz", holes[size % holes.size()],
            {.start = size % 7 == 0 ? std::optional("2") : std::nullopt, .piece = Mover()});
    } catch (const Error& error) {
        require_printable(error.what());
        return 0;
    }
    if (board->rows() * board->cols() > 2000) return 0;
    std::stringstream logged;
    for (const std::string& line : board_lines(*board)) logged << line << '\n';
    require(read_board(logged, "logged", {}) == *board);
    return 0;
}
