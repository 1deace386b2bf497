// Any bytes are either refused with an Error or give verdicts that can be logged and drawn.
#include <cstdint>
#include <sstream>

#include "ktour/tours.hpp"
#include "support.hpp"

namespace ktour {
namespace {

bool check(const Verdict& verdict) {
    require_printable(verdict.text);
    const Drawing& drawing = verdict.drawing;
    const int area = drawing.rows * drawing.cols;
    require(area > 0 && area <= Board::max_area);
    for (const auto& [square, step] : drawing.path) {
        require(square.row >= 0 && square.row < drawing.rows);
        require(square.col >= 0 && square.col < drawing.cols);
    }
    if (verdict.is_tour) require(std::ssize(drawing.path) + std::ssize(drawing.holes) == area);
    if (area <= 12) require(verdicts_svg({&verdict, 1}).ends_with("</svg>\n"));
    return area <= 2000;
}

}  // namespace
}  // namespace ktour

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ktour;
    const std::string text(data, data + size);
    VerifyOptions options;
    if (size % 3 == 0) {
        options.board.emplace(5, 6);
        options.board->add_hole({0, 0});
        options.board->add_clue({1, 4}, 1);
    }
    if (size % 11 == 0) options.board = Board::box(2, 2, 3);
    if (size % 11 == 1)
        options.board = Board::of_graph({{"1", "2", "a b", "(0,1)"}, {{0, 1}, {1, 2}, {2, 3}}});
    if (size % 5 == 0) options.piece = {0, 1};
    options.must_close = size % 7 == 0;
    try {
        std::istringstream in(text);
        verify_tours(in, "fuzz", options, check);
    } catch (const Error& error) {
        require_printable(error.what());
    }
    return 0;
}
