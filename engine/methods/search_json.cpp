#include "methods/search_json.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "stored/saved.hpp"

namespace ktour {
namespace {

void require(bool fits) {
    if (!fits) throw Unfit("names tasks that this count does not have");
}

// A deep search has thousands of offshoots for each thread. As lists they would take ten times the
// memory that they take as text, in which each is "depth share moves...;".
Json to_json(const Branch& branch, const Tree& tree, Cursor& cursor) {
    Json choices = Json::array();
    std::string offshoots;
    auto offshoot = branch.offshoots.begin();
    cursor.enter(branch.root);
    for (const int choice : branch.path) {
        for (; offshoot != branch.offshoots.end() && offshoot->depth == choices.size();
             ++offshoot) {
            offshoots +=
                fmt::format("{} {:.6g} {};", offshoot->depth, static_cast<float>(offshoot->share),
                            fmt::join(cursor.moves_of(offshoot->choice), " "));
        }
        choices.push_back(cursor.moves_of(choice));
        cursor.descend(choice);
    }
    return {{"root", tree.roots()[branch.root].moves},
            {"choices", std::move(choices)},
            {"share", branch.share},
            {"offshoots", std::move(offshoots)}};
}

std::uint8_t choice_with(const ChoiceMoves& moves, const Cursor& cursor) {
    int choice = 0;
    while (choice < cursor.choices() && cursor.moves_of(choice) != moves) ++choice;
    require(choice < cursor.choices());
    return static_cast<std::uint8_t>(choice);
}

Branch branch_from(const Json& json, const Tree& tree, Cursor& cursor) {
    const auto& roots = tree.roots();
    const auto root =
        std::ranges::find(roots, json.at("root").get<std::vector<Link>>(), &RootCase::moves);
    require(root != roots.end());
    Branch branch{
        static_cast<std::uint32_t>(root - roots.begin()), {}, json.at("share").get<double>()};
    std::istringstream offshoots(json.value("offshoots", ""));
    offshoots.imbue(std::locale::classic());
    Offshoot offshoot;
    offshoots >> offshoot.depth;
    // Only the last choice may turn out to be a dead end.
    bool alive = cursor.enter(branch.root);
    require(alive);
    for (const ChoiceMoves& moves : json.at("choices").get<std::vector<ChoiceMoves>>()) {
        require(alive);
        for (; offshoots && offshoot.depth == branch.path.size(); offshoots >> offshoot.depth) {
            offshoots >> offshoot.share;
            offshoot.choice =
                choice_with(ChoiceMoves(std::istream_iterator<SquareId>(offshoots), {}), cursor);
            branch.offshoots.push_back(offshoot);
            offshoots.clear();
            require(offshoots.get() == ';');
        }
        alive = cursor.descend(branch.path.emplace_back(choice_with(moves, cursor)));
    }
    require(offshoots.fail() && offshoots.eof());
    return branch;
}

}  // namespace

Json to_json(const SearchState& state, const Tree& tree) {
    Json json{{"tours", state.tours.get_str()},
              {"tries", state.tries.get_str()},
              {"waiting", Json::array()},
              {"branches", Json::array()}};
    for (const TaskRange range : state.waiting)
        json["waiting"].push_back({range.first, range.last});
    const auto cursor = tree.cursor();
    for (const Branch& branch : state.branches) {
        json["branches"].push_back(to_json(branch, tree, *cursor));
    }
    return json;
}

SearchState search_state_from(const Json& json, const Tree& tree, const TaskList& list) {
    SearchState state{.tours = count_from(json.at("tours")), .tries = count_from(json.at("tries"))};
    std::size_t before = 0;
    for (const Json& entry : json.at("waiting")) {
        const TaskRange range{number_from(entry.at(0)), number_from(entry.at(1))};
        require(before <= range.first && range.first < range.last &&
                range.last <= list.tasks.size());
        state.waiting.push_back(range);
        before = range.last;
    }
    const auto cursor = tree.cursor();
    for (const Json& entry : json.at("branches")) {
        state.branches.push_back(branch_from(entry, tree, *cursor));
    }
    return state;
}

}  // namespace ktour
