// A checkpoint of release 1.0 or 1.1.
//
//     ktour checkpoint 1\n    or 2
//     one line of JSON\n
//     the blocks of one sweep, if any
//     \n 16 hexadecimal digits \n      the XXH3 of all that comes before this part
#pragma once

#include "stored/archive.hpp"
#include "sweep/route/legs.hpp"

namespace ktour::released {

struct Envelope {
    Json json;
    /// The blocks that have yet to cross the sweep's current leg, and then those that have.
    std::vector<SavedLayer> layers_of(const Json& sweep) const;

    std::shared_ptr<const File> file;
    Bytes blocks_at = 0;
};

/// It checks all of the file. Throws Error and Halted.
[[nodiscard]] Envelope open_envelope(const std::shared_ptr<const File>& file, Runtime& runtime);

/// Those files named a sweep's place by the number of its leg. This adds its two layers to a unit,
/// with their positions along these legs, and returns how much of the sweep is done. Throws Unfit.
double place_layers(SavedUnit& unit, const std::string& role, const std::vector<SavedLayer>& layers,
                    std::size_t leg, const Legs& legs, const SweepOrder& order);

}  // namespace ktour::released
