// A profile says how many moves, 0, 1 or 2, each square of the frontier has so far.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <vector>

namespace ktour {

/// A set of frontier slots, one bit each.
using Slots = std::uint32_t;
inline constexpr int max_slots = 32;

constexpr Slots slot_bit(int slot) { return Slots{1} << slot; }

/// Built for any x86, std::popcount is a call into libgcc, which took 1.5% of a sweep.
constexpr int slots_in(Slots slots) {
    slots -= slots >> 1 & 0x55555555;
    slots = (slots & 0x33333333) + (slots >> 2 & 0x33333333);
    return static_cast<int>(((slots + (slots >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

/// Where each slot goes, or `retired`.
using SlotMap = std::array<std::uint8_t, max_slots>;
inline constexpr std::uint8_t retired = UINT8_MAX;

/// Takes each slot back to where it came from.
constexpr SlotMap inverse(const SlotMap& map) {
    SlotMap back;
    back.fill(retired);
    for (std::uint8_t slot = 0; slot < max_slots; ++slot) {
        if (map[slot] < max_slots) back[map[slot]] = slot;
    }
    return back;
}

/// Takes the lowest slots to these, in order.
constexpr SlotMap spread_over(Slots slots) {
    SlotMap map;
    map.fill(retired);
    for (int slot = 0; slots != 0; slots &= slots - 1)
        map[slot++] = static_cast<std::uint8_t>(std::countr_zero(slots));
    return map;
}

/// First `first`, and then `second`.
constexpr SlotMap composed(SlotMap first, const SlotMap& second) {
    for (std::uint8_t& slot : first) slot = slot == retired ? retired : second[slot];
    return first;
}

/// Multiplying by it mixes a number into its high bits.
inline constexpr std::uint64_t odd_constant = 0x9e3779b97f4a7c15;

class Profile {
public:
    constexpr Profile() = default;
    constexpr Profile(Slots one, Slots two) : bits_(std::uint64_t{two} << 32 | one) {}

    /// No real profile: every slot has both one move and two.
    static constexpr Profile none() { return {~Slots{0}, ~Slots{0}}; }

    /// The slots with one move, which are the ends of fragments.
    [[nodiscard]] constexpr Slots one() const { return static_cast<Slots>(bits_); }
    [[nodiscard]] constexpr Slots two() const { return static_cast<Slots>(bits_ >> 32); }
    [[nodiscard]] constexpr int ends() const { return slots_in(one()); }
    [[nodiscard]] constexpr int degree(int slot) const {
        return static_cast<int>((one() >> slot & 1) + 2 * (two() >> slot & 1));
    }
    [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }

    /// Its high bits are well mixed.
    [[nodiscard]] constexpr std::uint64_t hash() const {
        const std::uint64_t mixed = bits_ * odd_constant;
        return (mixed ^ mixed >> 32) * odd_constant;
    }

    [[nodiscard]] constexpr Profile within(Slots slots) const {
        return {one() & slots, two() & slots};
    }

    /// With one more move at a slot that has fewer than two.
    [[nodiscard]] constexpr Profile plus_move(int slot) const {
        return {one() ^ slot_bit(slot), two() | (one() & slot_bit(slot))};
    }

    [[nodiscard]] constexpr Profile moved(const SlotMap& map) const {
        Profile result;
        for (Slots rest = one() | two(); rest != 0; rest &= rest - 1) {
            const int slot = std::countr_zero(rest);
            result.bits_ |= (bits_ >> slot & Profile(1, 1).bits_) << map[slot];
        }
        return result;
    }

    /// Joins profiles of disjoint slots.
    constexpr Profile operator|(Profile other) const {
        other.bits_ |= bits_;
        return other;
    }
    friend constexpr auto operator<=>(Profile, Profile) = default;

private:
    std::uint64_t bits_ = 0;
};

/// Numbers profiles in the order in which they are added. Planning looks up every profile of every
/// layer here, and open addressing does that several times faster than std::unordered_map.
class ProfileIndex {
public:
    std::uint32_t add(Profile profile) {
        Entry& entry = table_[place(profile)];
        return entry.profile == profile ? entry.number : add_at(entry, profile);
    }

    /// Makes room for so many, before any is added.
    void reserve(std::size_t count) {
        table_.resize(std::max(table_.size(), std::bit_ceil(count * 3)));
        shift_ = std::countl_zero(table_.size()) + 1;
        profiles_.reserve(count);
    }

    /// Uses up a number.
    void skip() { profiles_.push_back(Profile::none()); }

    static constexpr std::uint32_t absent = UINT32_MAX;
    [[nodiscard]] std::uint32_t find(Profile profile) const {
        return table_[place(profile)].number;
    }

    [[nodiscard]] const std::vector<Profile>& profiles() const { return profiles_; }
    [[nodiscard]] std::size_t size() const { return profiles_.size(); }
    [[nodiscard]] Profile operator[](std::size_t number) const { return profiles_[number]; }
    [[nodiscard]] std::size_t bytes() const {
        return table_.size() * sizeof(Entry) + profiles_.capacity() * sizeof(Profile);
    }

private:
    struct Entry {
        Profile profile = Profile::none();
        std::uint32_t number = absent;
    };

    [[nodiscard]] std::size_t place(Profile profile) const {
        std::size_t at = profile.bits() * odd_constant >> shift_;
        while (table_[at].profile != profile && table_[at].number != absent) {
            at = (at + 1) & (table_.size() - 1);
        }
        return at;
    }

    [[gnu::noinline]] std::uint32_t add_at(Entry& entry, Profile profile) {
        entry = {profile, static_cast<std::uint32_t>(profiles_.size())};
        profiles_.push_back(profile);
        if (profiles_.size() * 3 > table_.size()) grow();
        return static_cast<std::uint32_t>(profiles_.size() - 1);
    }

    void grow() {
        std::vector<Entry> old(table_.size() * 2);
        old.swap(table_);
        --shift_;
        for (const Entry& entry : old) {
            if (entry.number != absent) table_[place(entry.profile)] = entry;
        }
    }

    std::vector<Entry> table_ = std::vector<Entry>(16);
    int shift_ = 60;
    std::vector<Profile> profiles_;
};

}  // namespace ktour
