// All that the engine knows of the files of earlier releases: these functions turn them into
// today's units. The folder released/ defines them, and no other file includes anything from there.
#pragma once

#include "stored/checkpoint.hpp"
#include "stored/division.hpp"
#include "sweep/strip/strip_layout.hpp"

namespace ktour {

// All of them throw Error for a damaged file, and Halted.

/// For a checkpoint of a count or a table, in a format before the present one.
[[nodiscard]] SavedUnits read_released_checkpoint(const std::shared_ptr<const File>& file,
                                                  Runtime& runtime);

/// For a base's file that is no archive. `position` is the one that it must have, and `sliced` are
/// the slots that are sliced on.
[[nodiscard]] SavedUnit read_released_base(const std::shared_ptr<const File>& file,
                                           const Position& position, Slots sliced);

/// Takes in the work on one board of a table, if an earlier release kept that in a file of its own.
/// Its units get names that begin with `prefix`.
void adopt_released_board(Checkpoint& checkpoint, const std::string& prefix, Runtime& runtime);

/// An earlier release did not say which strip its sweep was of. If it is of this series, with all
/// its lengths, this returns it as a unit of today, and drops it from the checkpoint.
[[nodiscard]] std::optional<SavedUnit> take_released_strip(Checkpoint& checkpoint,
                                                           const std::string& series,
                                                           const StripLayout& layout,
                                                           const Halt& halt);

[[nodiscard]] Division released_division(Numbering numbering);

}  // namespace ktour
