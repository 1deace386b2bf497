// The tuned counter for FragmentRules' tree, on boards of one or two words.
#pragma once

#include <memory>

#include "search/ending_table.hpp"
#include "search/tree.hpp"

namespace ktour {

template <int Words>
class FragmentCounter {
public:
    static std::unique_ptr<FragmentCounter> make(const MoveTable<Words>& moves, CpuPath cpu,
                                                 EndingTable& endings);
    virtual ~FragmentCounter() = default;

    /// Counts below a branching node. False if `pulse` abandoned it.
    virtual bool count(const Fragments<Words>& node, const Pulse& pulse) = 0;
};

}  // namespace ktour
