#include "search/branch.hpp"

namespace ktour {

double Branch::whole_share() const {
    double whole = share;
    for (const Offshoot& offshoot : offshoots) whole += offshoot.share;
    return whole;
}

bool Branch::move_on() {
    if (offshoots.empty()) return false;
    path.resize(offshoots.back().depth);
    path.push_back(offshoots.back().choice);
    share = offshoots.back().share;
    offshoots.pop_back();
    return true;
}

Branch Branch::split_off() {
    Branch other{root, path, 0, {offshoots.front()}};
    offshoots.erase(offshoots.begin());
    other.move_on();
    return other;
}

}  // namespace ktour
