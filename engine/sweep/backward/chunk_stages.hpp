// One chunk's counters at every stage of a leg, held all at once so that the leg can be gone back
// through. The sweep itself keeps only the stages in hand.
#pragma once

#include "sweep/pass/chunk_stepper.hpp"
#include "sweep/pass/crossing.hpp"
#include "sweep/route/route.hpp"

namespace ktour {

struct Counters {
    /// Null if the state has no block.
    const std::byte* words = nullptr;
    CounterFormat format{};
};

class ChunkStages {
public:
    /// The workspace for the largest chunk of a bin.
    [[nodiscard]] static Bytes room_for(const Layer& layer, std::size_t bin, const LiveLeg& leg);
    /// What its own tables take, and as many again for going back.
    [[nodiscard]] static Bytes table_bytes(const LiveLeg& leg) {
        return 6 * ktour::table_bytes(leg);
    }

    /// There must be some blocks, which are of `layer`. Throws Halted.
    void make(const LiveLeg& leg, const Layer& layer, const ChunkBlocks& packed,
              std::byte* workspace, Runtime& runtime);

    [[nodiscard]] const ChunkEnds& ends() const { return stepper_->ends(); }
    [[nodiscard]] CounterFormat format() const { return stepper_->format(); }
    [[nodiscard]] const HeldStage& operator[](std::size_t stage) const { return stages_[stage]; }
    [[nodiscard]] Counters block(std::size_t stage, std::uint32_t state) const;
    [[nodiscard]] BigCount counter(std::size_t stage, std::uint32_t state,
                                   std::uint64_t rank) const;

private:
    HeldStages stages_;
    std::optional<ChunkStepper> stepper_;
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
    explicit Origins(const ReachedLeg& reached);

    /// The one that arrives as it is, if there is one, and then the one that is mirrored.
    [[nodiscard]] std::array<std::optional<Origin>, 2> of(Profile arrived) const;
    /// The last stage's state of a profile; ProfileIndex::absent if it has none.
    [[nodiscard]] std::uint32_t state_of(Profile profile) const {
        return last_states_.find(profile.within(reached_.from->touched));
    }

private:
    const ReachedLeg& reached_;
    ProfileIndex last_states_;
    SlotMap carried_back_;
    std::optional<SlotMap> mirrored_back_;
};

}  // namespace ktour
