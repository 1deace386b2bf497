// docs/formats.md describes the file of a base.
#include "sweep/halves/base.hpp"

#include <numeric>

#include "runtime/digest.hpp"
#include "sweep/route/legs.hpp"

namespace ktour {
namespace {

constexpr std::array<char, 16> base_magic{"ktour base 1\n"};
constexpr std::size_t words_before_shelves = 4;

Slots lowest_slots(Slots slots, int most) {
    while (std::popcount(slots) > most) slots ^= std::bit_floor(slots);
    return slots;
}

std::vector<std::uint64_t> table_start(std::uint64_t identity, std::size_t shelves) {
    std::vector<std::uint64_t> table{0, 0, identity, shelves};
    std::memcpy(table.data(), base_magic.data(), base_magic.size());
    table.resize(words_before_shelves + 2 * shelves + 1);
    return table;
}

std::uint64_t table_digest(const std::vector<std::uint64_t>& table) {
    return digest_of(std::as_bytes(std::span(table).first(table.size() - 1)));
}

}  // namespace

std::size_t Base::shelves_for(Slots sliced) {
    std::size_t shelves = shelves_per_pattern;
    for (int slot = 0; slot < std::min(std::popcount(sliced), most_slots); ++slot) shelves *= 3;
    return shelves;
}

Base::Base(SweepMemory& memory, Slots sliced)
    : memory_(memory),
      slots_(lowest_slots(sliced, most_slots)),
      shelves_(memory, shelves_for(sliced)) {}

std::size_t Base::pattern_of(Profile profile) const {
    std::size_t pattern = 0;
    for (Slots rest = slots_; rest != 0; rest &= rest - 1) {
        pattern = 3 * pattern + profile.degree(std::countr_zero(rest));
    }
    return pattern;
}

std::vector<bool> Base::shelves_of(const PatternFilter& filter) const {
    std::vector<bool> wanted(shelves_.size());
    for (const Profile profile : filter.allowed) {
        for (std::size_t part = 0; part < shelves_per_pattern; ++part) {
            wanted[pattern_of(profile) * shelves_per_pattern + part] = true;
        }
    }
    return wanted;
}

void Base::add(const BlockHeader& header, std::span<const std::byte> counters) {
    const std::size_t part = spread_profile(header.profile, shelves_per_pattern);
    shelves_.add(pattern_of(header.profile) * shelves_per_pattern + part, header, counters);
}

void Base::expect(const PatternFilter& filter) {
    const std::vector<bool> wanted = shelves_of(filter);
    for (std::size_t shelf = 0; shelf < wanted.size(); ++shelf)
        readers_[shelf] += wanted[shelf] ? 1 : 0;
}

void Base::take(const PatternFilter& filter, const BlockVisitor& visit, const Halt& halt) {
    const std::vector<bool> wanted = shelves_of(filter);
    const auto pass = [&](const BlockHeader& header, std::span<const std::byte> counters) {
        if (filter(header.profile)) visit(header, counters);
    };
    memory_.arena().for_each(shelves_.size(), [&](std::size_t shelf, Arena::Context&) {
        if (wanted[shelf]) {
            // A shelf that was dropped too soon would look like one without tours.
            if (readers_[shelf]-- == 0)
                throw Error("a slice needs a part of the base that is gone");
            for_each_block(memory_.store(), shelves_[shelf].bin, pass, halt);
        }
        if (readers_[shelf] == 0) shelves_.clear(shelf);
    });
}

std::pair<std::vector<Profile>, double> Base::survey(const PatternFilter& filter,
                                                     const Halt& halt) {
    struct alignas(128) Found {
        std::vector<Profile> profiles;
        double counters = 0;
        double bits = 0;
    };
    const std::vector<bool> wanted = shelves_of(filter);
    std::vector<Found> found(memory_.arena().threads());
    memory_.arena().for_each(shelves_.size(), [&](std::size_t shelf, Arena::Context& task) {
        Found& mine = found[task.worker()];
        const auto note = [&](const BlockHeader& header, std::span<const std::byte>) {
            if (!filter(header.profile)) return;
            mine.profiles.push_back(header.profile);
            const auto counters = static_cast<double>(pairings[header.profile.ends()]);
            mine.counters += counters;
            mine.bits += counters * header.bits;
        };
        if (wanted[shelf]) for_each_block(memory_.store(), shelves_[shelf].bin, note, halt);
    });
    Found all;
    for (const Found& part : found) {
        all.profiles.insert(all.profiles.end(), part.profiles.begin(), part.profiles.end());
        all.counters += part.counters;
        all.bits += part.bits;
    }
    return {std::move(all.profiles),
            std::max(0.0, all.bits / std::max(1.0, all.counters) - bits_above_mean)};
}

// The largest shelves are needed last, so they go first.
void Base::make_way(Bytes bytes) {
    std::vector<Bin*> bins;
    bins.reserve(shelves_.size());
    for (std::size_t shelf = 0; shelf < shelves_.size(); ++shelf)
        bins.push_back(&shelves_[shelf].bin);
    std::ranges::sort(bins, {}, &Bin::bytes);
    memory_.store().evict(bins, bytes);
}

void Base::save(const File& file, std::uint64_t identity) {
    std::vector<std::uint64_t> table = table_start(identity, shelves_.size());
    Bytes size = std::span(table).size_bytes();
    for (std::size_t shelf = 0; shelf < shelves_.size(); ++shelf) {
        Digest digest;
        memory_.store().stream(shelves_[shelf].bin, [&](std::span<const std::byte> page) {
            file.write_at(size, page);
            digest.add(page);
            size += page.size();
        });
        table[words_before_shelves + 2 * shelf] = shelves_[shelf].bin.bytes;
        table[words_before_shelves + 2 * shelf + 1] = digest.value();
    }
    table.back() = table_digest(table);
    file.write_at(0, std::as_bytes(std::span(table)));
}

void Base::load(const File& file, std::uint64_t identity, const PatternFilter& filter,
                const Halt& halt) {
    const auto require = [&](bool intact) {
        if (!intact)
            throw Error(file.name() +
                        " is damaged, or is not this base: remove it, and it is made again");
    };
    const std::vector<std::uint64_t> expected = table_start(identity, shelves_.size());
    std::vector<std::uint64_t> table(expected.size());
    Bytes at = std::span(table).size_bytes();
    require(file.size() >= at);
    file.read_at(0, std::as_writable_bytes(std::span(table)));
    require(std::equal(table.begin(), table.begin() + words_before_shelves, expected.begin()) &&
            table.back() == table_digest(table));

    const std::vector<bool> wanted = shelves_of(filter);
    std::vector<std::byte> buffer(Mapping::huge_page);
    for (std::size_t shelf = 0; shelf < shelves_.size(); ++shelf) {
        const Bytes end = at + table[words_before_shelves + 2 * shelf];
        require(end <= file.size());
        Digest digest;
        for (; wanted[shelf] && at < end; at += buffer.size()) {
            halt.check();
            const auto piece = std::span(buffer).first(std::min<Bytes>(end - at, buffer.size()));
            file.read_at(at, piece);
            digest.add(piece);
            memory_.store().append(shelves_[shelf].bin, piece);
        }
        require(!wanted[shelf] || digest.value() == table[words_before_shelves + 2 * shelf + 1]);
        at = end;
    }
}

std::uint64_t identity_of(const Half& half, Slots sliced, const PatternFilter* only) {
    const SweepOrder& order = half.order;
    Digest digest;
    for (const std::uint64_t number : {digest_of_ranks(), std::uint64_t{sliced}})
        digest.add_number(number);
    for (const int number : {half.base, order.vertices, order.odd_edges, order.needs_odd ? 1 : 0}) {
        digest.add_number(number);
    }
    for (const Turn& turn : order.turns) {
        for (const int number : {turn.edges, turn.mirror, turn.on_behalf_of.value_or(-1)})
            digest.add_number(number);
        digest.add_number(turn.across);
        digest.add_number(turn.onward.size());
        for (const Onward edge : turn.onward)
            digest.add_number(edge_code(edge.to, edge.odd, edge.required));
    }
    for (const std::vector<int>& image : order.mirrors) digest.add(std::as_bytes(std::span(image)));
    if (only != nullptr) {
        digest.add_number(only->allowed.size());
        digest.add(std::as_bytes(std::span(only->allowed)));
    }
    return digest.value();
}

}  // namespace ktour
