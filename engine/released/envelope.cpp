#include "released/envelope.hpp"

#include "runtime/digest.hpp"

namespace ktour::released {

// Blocks lie in one stream, which can be read only from its start.
std::vector<SavedLayer> Envelope::layers_of(const Json& sweep) const {
    std::vector<SavedLayer> layers;
    Bytes offset = blocks_at;
    for (const char* const key : {"waiting", "arrived"}) {
        const Bytes bytes = number_from(sweep.at(key));
        auto blocks =
            std::make_shared<FiledBlocks>(file, std::vector{FiledBlocks::Extent{offset, bytes}});
        blocks->copies = 2;
        layers.push_back({key, {}, std::move(blocks)});
        offset += bytes;
    }
    return layers;
}

Envelope open_envelope(const std::shared_ptr<const File>& file, Runtime& runtime) {
    constexpr Bytes trailer_size = 18;
    const Bytes body = file->size() - std::min(file->size(), trailer_size);
    Digest digest;
    FiledBlocks(file, {{0, body}}).stream(0, [&](std::span<const std::byte> piece) {
        runtime.spend_on_setup(piece.size() / sizeof(std::uint64_t));
        digest.add(piece);
    });
    std::string trailer(file->size() - body, '\0');
    file->read_at(body, std::as_writable_bytes(std::span(trailer)));
    if (trailer != "\n" + hex(digest.value()) + "\n") throw_damaged(*file);
    const Bytes start = line_at(*file, 0).size();
    const std::string json = line_at(*file, start);
    return {Json::parse(json), file, start + json.size()};
}

double place_layers(SavedUnit& unit, const std::string& role, const std::vector<SavedLayer>& layers,
                    std::size_t leg, const Legs& legs, const SweepOrder& order) {
    if (leg >= legs.turns.size()) throw Unfit();
    for (std::size_t next = 0; next < layers.size(); ++next) {
        if (next > 0 && layers[next].blocks->bytes() == 0) continue;
        if (leg + next >= legs.turns.size()) throw Unfit();
        const Source source{layers[next].blocks, legs.turns[leg + next],
                            inverse(spread_over(legs.frontiers[leg + next]))};
        unit.add(role, {&source, 1}, order);
    }
    const auto work_until = [&](int turn) { return rough_cost(order, turn, Halt()).work(); };
    return work_until(legs.turns[leg]) / std::max(1.0, work_until(legs.turns.back()));
}

}  // namespace ktour::released
