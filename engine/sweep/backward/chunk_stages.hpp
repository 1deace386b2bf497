// One chunk's counters at every stage of a leg, held all at once so that the leg can be gone back
// through. The sweep itself keeps only the stages in hand.
#pragma once

#include "sweep/pass/bin_runner.hpp"
#include "sweep/pass/chunk_edits.hpp"
#include "sweep/pass/chunk_tables.hpp"

namespace ktour {

class ChunkStages {
public:
    /// The workspace for the largest chunk of a part.
    [[nodiscard]] static Bytes room_for(const Layer::Part& part, const LegPlan& plan);

    /// `blocks` are all of one chunk, and not none. Throws Halted.
    void make(const LegPlan& plan, std::span<PackedBlock> blocks, std::byte* workspace,
              const Halt& halt);

    [[nodiscard]] const ChunkEnds& ends() const { return *ends_; }
    [[nodiscard]] CounterFormat format() const { return format_; }
    /// The states that have a block at a stage.
    [[nodiscard]] const std::vector<std::uint32_t>& present(std::size_t stage) const {
        return stages_[stage].present();
    }
    /// Null if the state has no block.
    [[nodiscard]] const std::byte* block(std::size_t stage, std::uint32_t state);
    [[nodiscard]] BigCount counter(std::size_t stage, std::uint32_t state, std::uint64_t rank);

private:
    template <class Edits>
    void fill(const Edits& edits, const LegPlan& plan, std::span<PackedBlock> blocks,
              const Halt& halt);

    std::optional<ChunkEnds> ends_;
    CounterFormat format_{};
    std::array<StageBlocks, most_steps + 1> stages_;
    std::array<std::byte*, most_steps + 2> starts_{};
};

/// A profile at the end of a leg that arrives in the next layer as a given one.
struct Origin {
    std::uint32_t chunk;
    std::uint32_t state;
    Profile profile;
    /// If it arrives as its mirror image: the number here of each end there.
    std::optional<EndNumbers> mirrored;
};

class Origins {
public:
    explicit Origins(const LegProfiles& reached);

    /// The one that arrives as it is, if there is one, and then the one that is mirrored.
    [[nodiscard]] std::array<std::optional<Origin>, 2> of(Profile arrived) const;
    /// The last stage's state of a profile; ProfileIndex::absent if it has none.
    [[nodiscard]] std::uint32_t state_of(Profile profile) const {
        return last_states_.find(profile.within(reached_.from->touched));
    }

private:
    const LegProfiles& reached_;
    ProfileIndex last_states_;
    SlotMap carried_back_;
    std::optional<SlotMap> mirrored_back_;
};

}  // namespace ktour
