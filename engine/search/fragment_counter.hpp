// The tuned walk that counts in FragmentRules' tree, on boards of one or two words.
#pragma once

#include <memory>

#include "search/ending_table.hpp"
#include "search/walk.hpp"

namespace ktour {

template <int Words>
class FragmentCounter : public Walk {
public:
    using Walk::Walk;

    static std::unique_ptr<FragmentCounter> make(const MoveTable<Words>& moves, CpuPath cpu);

    /// Begins to count below a branching node. `endings` may be null.
    virtual void begin(const Fragments<Words>& node, EndingTable* endings) = 0;
};

}  // namespace ktour
