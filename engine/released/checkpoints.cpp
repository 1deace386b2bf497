// The checkpoints of releases 1.0 and 1.1, and what a table's kept beside it.
#include <fcntl.h>

#include "count/record.hpp"
#include "released/count_checkpoint.hpp"
#include "runtime/digest.hpp"
#include "stored/problem_json.hpp"
#include "stored/released.hpp"
#include "sweep/kernel/pairings.hpp"
#include "table/family.hpp"
#include "table/record.hpp"

namespace ktour {
namespace {

/// A table's sweep, until the strip that it belongs to comes up.
constexpr const char* unplaced_strip = "strip of format 2";

/// `settled_length`, from a family as it is stored. A given end's row is negative if it is from the
/// bottom.
int settled_length_of(Json json) {
    int side = 1;
    for (const char* const end : {"from", "to"}) {
        if (json.at(end).is_null()) continue;
        const int row = json[end].at(0).get<int>();
        json[end][0] = row < 0 ? -1 - row : row;
        side = std::max({side, json[end][0].get<int>() + 1, json[end].at(1).get<int>() + 1});
    }
    json.update({{"rows", 1},
                 {"cols", side},
                 {"holes", Json::array()},
                 {"clues", Json::array()},
                 {"by_start", false}});
    json.erase("surface");
    return settled_length({problem_from(json)});
}

SavedUnits table_units(const released::Envelope& envelope) {
    const Json& json = envelope.json;
    (void)numbering_from(json.at("numbering"));
    Json table{
        {"family", json.at("family")}, {"counts", Json::array()}, {"terms", json.at("terms")}};
    // Release 1.1 could store a wrong 0 for a board shorter than all others in a strip without
    // tours.
    const int settled = settled_length_of(json["family"]);
    for (const Json& entry : json.at("counts")) {
        if (entry.at(2) != "0" || std::max(int_from(entry.at(0)), int_from(entry.at(1))) >= settled)
            table["counts"].push_back(entry);
    }
    SavedUnits units{{TableRecord::name, SavedUnit{table}}};
    if (json.contains("trunk"))
        units[unplaced_strip] =
            SavedUnit{json["trunk"], envelope.layers_of(json["trunk"].at("sweep"))};
    return units;
}

}  // namespace

SavedUnits read_released_checkpoint(const std::shared_ptr<const File>& file, Runtime& runtime) {
    const released::Envelope envelope = released::open_envelope(file, runtime);
    return envelope.json.contains("kind") ? table_units(envelope)
                                          : released::count_units(envelope, "", runtime);
}

// Board 8x8 had the file FILE.8x8.
void adopt_released_board(Checkpoint& checkpoint, const std::string& prefix, Runtime& runtime) {
    const std::filesystem::path path =
        checkpoint.path().string() + "." + prefix.substr(0, prefix.size() - 1);
    std::error_code ignored;
    if (!checkpoint.is_kept() || !std::filesystem::is_regular_file(path, ignored)) return;
    const CheckpointFile old(path);
    if (format_of(*old.file()).value_or(archive_format) == archive_format) return;
    if (checkpoint.find(name_of_count(prefix)) == nullptr) {
        for (auto& [name, unit] :
             released::count_units(released::open_envelope(old.file(), runtime), prefix, runtime))
            checkpoint.put(name, std::move(unit));
    }
    checkpoint.remove_after_save(path);
}

std::optional<SavedUnit> take_released_strip(Checkpoint& checkpoint, const std::string& series,
                                             const StripLayout& layout, const Halt& halt) {
    const SavedUnit* const old = checkpoint.find(unplaced_strip);
    const std::vector<int>& lengths = layout.strip().lengths;
    if (old == nullptr) return {};
    const std::vector<int> partings = layout.partings_of(lengths);
    if (partings.empty()) return {};
    const Legs legs =
        cut_into_legs(layout.trunk(), {0, partings.back(), max_slots, partings}, halt);
    Digest digest;
    digest.add(std::as_bytes(std::span(series)));
    digest.add(std::as_bytes(std::span(lengths)));
    for (const std::uint64_t part : {digest_of(legs), digest_of_ranks()}) digest.add_number(part);
    if (digest.value() != digest_from(old->state.at("plan"))) return {};

    SavedUnit unit{
        {{"series", series}, {"trunk", layout.strip().trunk_length}, {"lengths", Json::array()}}};
    const std::size_t leg = number_from(old->state.at("sweep").at("leg"));
    unit.state["done"] =
        released::place_layers(unit, "trunk", old->layers, leg, legs, layout.trunk());
    const int turn = legs.turns[leg + unit.layers.size() - 1];
    for (const int length : lengths) {
        if (layout.parting_of(length) >= std::max(turn, 1)) unit.state["lengths"].push_back(length);
    }
    checkpoint.drop(unplaced_strip);
    return unit;
}

}  // namespace ktour
