#include "table/record.hpp"

#include "stored/problem_json.hpp"

namespace ktour {
namespace {

/// The same whatever the family's smallest board is.
Json family_json(const Family& family) {
    Json json = to_json(family.problem);
    for (const auto& [end, origin] :
         {std::pair("from", family.from_origin), std::pair("to", family.to_origin)}) {
        if (!json[end].is_null() && origin == RowOrigin::bottom)
            json[end][0] = json[end][0].get<int>() - family.problem.board.rows();
    }
    for (const char* const key : {"rows", "cols", "holes", "clues", "by_start"}) json.erase(key);
    return json;
}

}  // namespace

TableRecord::TableRecord(const Family& family, const Checkpoint& checkpoint, Memory& memory)
    : family_(family_json(family)), is_saved_(checkpoint.is_kept()), grant_(&memory) {
    const SavedUnit* const unit = checkpoint.find(name);
    if (unit == nullptr && checkpoint.has_a_file()) throw Unfit("is of one count, not of a table");
    if (unit == nullptr) return;
    const Json& json = unit->state;
    if (json.at("family") != family_)
        throw Unfit("is of another kind of table: " + json.at("family").dump());
    for (const Json& entry : json.at("counts"))
        add({int_from(entry.at(0)), int_from(entry.at(1))}, count_from(entry.at(2)));
    for (const Json& entry : json.at("terms"))
        terms[entry.at(0).get<std::string>()][int_from(entry.at(1))] = count_from(entry.at(2));
}

SavedUnit TableRecord::saved() const {
    SavedUnit unit{{{"family", family_}, {"counts", Json::array()}, {"terms", Json::array()}}};
    for (const auto& [size, count] : counts_)
        unit.state["counts"].push_back({size.first, size.second, count.get_str()});
    for (const auto& [series, values] : terms) {
        for (const auto& [length, value] : values)
            unit.state["terms"].push_back(Json::array({series, length, value.get_str()}));
    }
    return unit;
}

TableEntry TableRecord::entry_of(BoardSize size) const {
    const auto count = counts_.find({size.rows, size.cols});
    if (count != counts_.end()) return {size, count->second};
    return {size, std::nullopt, refusals_.at({size.rows, size.cols})};
}

// A save has each count in decimal, of 2.4 digits a byte, in five places at once: in the last save
// and in this one, as JSON and as text.
Bytes TableRecord::bytes_for(const BigCount& count) const {
    constexpr Bytes times_in_a_save = 16;
    return mpz_size(count.get_mpz_t()) * sizeof(mp_limb_t) * (is_saved_ ? times_in_a_save : 1);
}

void TableRecord::add(BoardSize size, BigCount count) {
    constexpr Bytes per_entry = 128;
    grant_.grow(per_entry + bytes_for(count), "holding the table's counts");
    counts_[{size.rows, size.cols}] = std::move(count);
}

void TableRecord::forget_value(BoardSize size) {
    const auto count = counts_.find({size.rows, size.cols});
    if (is_saved_ || count == counts_.end()) return;
    grant_.shrink(bytes_for(count->second));
    BigCount().swap(count->second);
}

}  // namespace ktour
