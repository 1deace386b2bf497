// Any argument is either refused with an Error or gives a value that is in range.
#include <cstdint>

#include "ktour/boards.hpp"
#include "support.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ktour;
    const std::string text(data, data + size);
    const auto check = [](const auto& is_sound) {
        try {
            require(is_sound());
        } catch (const Error& error) {
            require_printable(error.what());
        }
    };
    const Board board(9, 30);
    check([&] { return board.contains(parse_square(text, board)); });
    check([&] {
        const BoardSize sides = parse_board_size(text);
        return sides.rows > 0 && sides.cols > 0 && sides.rows <= Board::max_area / sides.cols;
    });
    check([&] {
        const Piece piece = parse_piece(text);
        return piece.a >= 0 && piece.a <= piece.b && piece.b > 0;
    });
    return 0;
}
