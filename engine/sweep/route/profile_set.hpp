// The profiles of one layer, as a sparse matrix of bits: chunks by states.
//
// A profile's chunk is its untouched part and its state the touched part. All chunks go through
// the same transitions, so 64 of them, a group, are followed at once in the bits of a word.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/arena.hpp"
#include "runtime/big_count.hpp"
#include "sweep/route/leg_table.hpp"

namespace ktour {

/// One bit for each chunk of a group.
using Lanes = std::uint64_t;
inline constexpr std::size_t group_size = 64;

/// A group's states that any of its chunks has, in ascending order.
struct SparseRow {
    std::vector<std::uint32_t> states;
    std::vector<Lanes> lanes;

    SparseRow() = default;
    explicit SparseRow(std::span<const Lanes> dense);
    void spread(std::span<Lanes> dense) const;
    /// Visits the states of one of the group's chunks.
    template <class Visit>
    void for_each_of(std::uint32_t chunk, const Visit& visit) const {
        for (std::size_t at = 0; at < states.size(); ++at) {
            if ((lanes[at] >> chunk % group_size & 1) != 0) visit(states[at]);
        }
    }
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(SparseRow) + states.size() * (sizeof(std::uint32_t) + sizeof(Lanes));
    }
    friend bool operator==(const SparseRow&, const SparseRow&) = default;
};

/// One row for each group.
using Rows = std::vector<SparseRow>;

[[nodiscard]] std::size_t bytes_of(const Rows& rows);

struct ProfileSet {
    /// The slots that the states are made of.
    Slots touched = 0;
    /// The chunks of a group have equally many ends; gaps pad the groups.
    ProfileIndex chunks;
    ProfileIndex states;
    Rows rows;

    [[nodiscard]] int ends_of_group(std::size_t group) const {
        return chunks[group * group_size].ends();
    }
    [[nodiscard]] std::size_t bytes() const {
        return chunks.bytes() + states.bytes() + bytes_of(rows);
    }
    bool operator==(const ProfileSet& other) const {
        return touched == other.touched && chunks.profiles() == other.chunks.profiles() &&
               states.profiles() == other.states.profiles() && rows == other.rows;
    }
};

/// For so many chunks and states in all.
[[nodiscard]] std::size_t bytes_to_make_a_set(std::size_t profiles);
/// An empty set over these chunks and states, for a layer at the start of `leg`.
[[nodiscard]] ProfileSet make_profile_set(const Leg& leg, std::vector<Profile> chunks,
                                          std::vector<Profile> states);

// `rows` are the set's own, or a part of them.
[[nodiscard]] bool has_profile(const ProfileSet& set, const Rows& rows, Profile profile);
/// Each group is so many parts, for workers to take side by side.
inline constexpr std::size_t parts_per_group = 8;
void for_each_profile(const ProfileSet& set, const Rows& rows, std::size_t part,
                      const std::function<void(Profile)>& visit);

/// The set's rows with only the profiles that are wanted. Any thread may be the one to ask.
[[nodiscard]] Rows rows_where(const ProfileSet& set, const std::function<bool(Profile)>& wanted,
                              Arena& arena);

[[nodiscard]] Rows united(const ProfileSet& set, const Rows& a, const Rows& b);

/// Part of a profile in the slots of the next leg, as it is and mirrored.
struct Handover {
    Profile carried;
    Profile mirrored;

    Handover(const Leg& leg, Profile part)
        : carried(part.moved(leg.carried)),
          mirrored(leg.mirrored ? part.moved(*leg.mirrored) : carried) {}
};

struct Arrival {
    Profile profile;
    bool mirrored;
};

/// The profile under which a block enters the next layer. Of a profile and its image, the one with
/// the lesser chunk is kept, so that half of all chunks are never needed.
[[nodiscard]] inline Arrival arrival(const Handover& chunk, const Handover& state,
                                     Slots next_touched) {
    const Profile plain = chunk.carried | state.carried;
    const Profile image = chunk.mirrored | state.mirrored;
    const auto key = [&](Profile profile) {
        return Wide{profile.within(~next_touched).bits()} << 64 | profile.bits();
    };
    const bool mirrored = key(image) < key(plain);
    return {mirrored ? image : plain, mirrored};
}

}  // namespace ktour
