#include "sweep/halves/slices.hpp"

#include <fmt/format.h>

#include <queue>
#include <set>

namespace ktour {
namespace {

/// A vertex with one move into each half is an end in both, which makes a slice so much larger.
constexpr double growth_per_end = 5;

char other_half(char moves) { return static_cast<char>('2' - (moves - '0')); }

void add_with_images(std::set<Vertex>& chosen, Vertex vertex, const Cut& cut) {
    if (!chosen.insert(vertex).second) return;
    for (const auto* const map : {&cut.mirror, &cut.flip}) {
        if (*map) add_with_images(chosen, (**map)[vertex], cut);
    }
}

/// The next pattern, counting from the first digit; false after the last.
bool advance(Pattern& pattern) {
    for (char& digit : pattern) {
        if (++digit <= '2') return true;
        digit = '0';
    }
    return false;
}

}  // namespace

Slicing::Slicing(const Cut& cut, const std::optional<std::vector<Vertex>>& vertices) : cut_(cut) {
    std::set<Vertex> chosen;
    if (vertices) {
        for (const Vertex vertex : *vertices) add_with_images(chosen, vertex, cut);
    } else {
        // Vertices with many edges divide a count most evenly.
        const Half& upper = cut[Side::upper];
        std::vector<Vertex> early = cut.early;
        std::ranges::sort(early, {}, [&](Vertex v) {
            return std::pair(-upper.order.turns[upper.turn_of[v]].edges, v);
        });
        for (const Vertex vertex : early) {
            std::set<Vertex> more = chosen;
            add_with_images(more, vertex, cut);
            if (more.size() <= usual_sliced) chosen = std::move(more);
        }
    }
    if (chosen.size() > most_vertices) {
        throw Error(fmt::format(
            "with their mirror images those are {} squares to slice on, and the limit is {}",
            chosen.size(), most_vertices));
    }
    vertices_.assign(chosen.begin(), chosen.end());
    flips_ = cut.flip && std::ranges::find_first_of(vertices_, cut.lopsided) == vertices_.end();
    Pattern pattern(vertices_.size(), '0');
    do {
        add_slice(pattern);
    } while (advance(pattern));
    std::ranges::sort(slices_, {},
                      [](const Slice& slice) { return std::pair(-slice.size, slice.pattern); });
}

Slice Slicing::slice_of(const Pattern& pattern) const {
    Slice slice{pattern, 1, mirrored(pattern) == pattern ? 1 : 2, {}, 0};
    if (flips_) {
        Pattern flipped = image(pattern, *cut_.flip);
        std::ranges::transform(flipped, flipped.begin(), other_half);
        if (flipped != pattern && flipped != mirrored(pattern)) slice.flipped = flipped;
    }
    slice.size = slice.swept;
    for (const char moves : pattern) slice.size *= moves == '1' ? growth_per_end : 1;
    return slice;
}

void Slicing::add_slice(const Pattern& pattern) {
    Slice slice = slice_of(pattern);
    std::set<Pattern> equals{pattern, mirrored(pattern)};
    if (slice.flipped) equals.insert({*slice.flipped, mirrored(*slice.flipped)});
    if (pattern != *equals.begin()) return;
    slice.equals = static_cast<int>(equals.size());
    slices_.push_back(std::move(slice));
}

Pattern Slicing::mirrored(const Pattern& pattern) const {
    return cut_.mirror ? image(pattern, *cut_.mirror) : pattern;
}

Pattern Slicing::image(const Pattern& pattern, const VertexMap& map) const {
    Pattern result = pattern;
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
        result[std::ranges::find(vertices_, map[vertices_[i]]) - vertices_.begin()] = pattern[i];
    }
    return result;
}

// Each slice goes to the shard that has the least so far.
std::vector<Slice> Slicing::slices_of(Shard shard) const {
    using Load = std::pair<double, int>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
    for (int index = 1; index <= std::min<std::ptrdiff_t>(shard.count, std::ssize(slices_));
         ++index) {
        loads.emplace(0, index);
    }
    std::vector<Slice> mine;
    for (const Slice& slice : slices_) {
        const auto [load, index] = loads.top();
        loads.pop();
        loads.emplace(load + slice.size, index);
        if (index == shard.index) mine.push_back(slice);
    }
    std::ranges::reverse(mine);
    return mine;
}

Slots Slicing::base_slots(Side side) const {
    return at_base({slices_.front().pattern}, side).slots;
}

Filter Slicing::at_base(const std::vector<Pattern>& patterns, Side side) const {
    return filter(patterns, side, cut_[side].base, cut_.early);
}

Filter Slicing::at_cut(const Pattern& pattern, Side side) const {
    return filter({pattern}, side, cut_[side].order.taken, vertices_);
}

Filter Slicing::filter(const std::vector<Pattern>& patterns, Side side, int turns,
                       const std::vector<Vertex>& judged) const {
    const std::vector<std::optional<int>> slots = cut_[side].slots_of(vertices_, turns);
    Filter result;
    const auto allow = [&](const Pattern& pattern) {
        Profile profile;
        bool possible = true;
        for (std::size_t i = 0; i < vertices_.size(); ++i) {
            if (std::ranges::count(judged, vertices_[i]) == 0) continue;
            const int moves = moves_in(side, pattern[i]);
            possible = possible && (slots[i] || moves == 0);
            if (!slots[i]) continue;
            result.slots |= slot_bit(*slots[i]);
            for (int move = 0; move < moves; ++move) profile = profile.plus_move(*slots[i]);
        }
        if (possible) result.allowed.push_back(profile);
    };
    for (const Pattern& pattern : patterns) {
        allow(pattern);
        allow(mirrored(pattern));
    }
    std::ranges::sort(result.allowed);
    return result;
}

}  // namespace ktour
