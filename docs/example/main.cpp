#include <iostream>
#include <ktour/ktour.hpp>

int main() try {
    const ktour::Problem problem{.board = ktour::Board(6, 6), .closure = ktour::Closure::closed};

    const ktour::Result result = ktour::count(problem, {.threads = 2});
    std::cout << *result.count << " closed tours, such as:\n";

    ktour::for_each_tour(problem, [](ktour::Tour tour) {
        for (const ktour::Square square : tour) std::cout << square.row << ',' << square.col << ' ';
        std::cout << '\n';
        return false;  // one is enough
    });
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
