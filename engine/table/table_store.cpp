#include "table/table_store.hpp"

#include <fmt/format.h>

#include "count/sweep_method.hpp"
#include "run/digest.hpp"

namespace ktour {
namespace {

constexpr std::string_view table_kind = "ktour table";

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

TableStore::TableStore(const Family& family, const Options& options, Observer& observer)
    : observer_(observer), family_(family_json(family)), timer_(options.checkpoint_every) {
    if (options.checkpoint.empty()) return;
    file_.emplace(options.checkpoint);
    try {
        if (file_->found()) read(Json::parse(*file_->found()));
    } catch (const std::exception& error) {
        throw Error(fmt::format("{} cannot be used: {}", file_->name(), error.what()));
    }
    file_->check_writable();
}

void TableStore::read(const Json& json) {
    if (json.value("kind", "") != table_kind) throw Error("it is of one count, not of a table");
    (void)numbering_from(json.at("numbering"));
    if (json.at("family") != family_)
        throw Error("it is of another kind of table: " + json.at("family").dump());
    for (const Json& entry : json.at("counts"))
        counts[{int_from(entry.at(0)), int_from(entry.at(1))}] = count_from(entry.at(2));
    for (const Json& entry : json.at("terms"))
        terms[entry.at(0).get<std::string>()][int_from(entry.at(1))] = count_from(entry.at(2));
    if (json.contains("trunk"))
        saved_trunk_.emplace(digest_from(json["trunk"].at("plan")),
                             sweep_state_from(json["trunk"].at("sweep")));
    if (saved_trunk_) hold();
}

bool TableStore::resume(std::uint64_t fingerprint, Sweep& sweep, const Halt& halt) {
    const bool fits = saved_trunk_ && saved_trunk_->first == fingerprint;
    if (fits) {
        sweep.load(saved_trunk_->second, [&](std::span<std::byte> out) {
            halt.check();
            file_->read(out);
        });
    }
    saved_trunk_.reset();
    holds_trunk_ = false;
    return fits;
}

bool TableStore::save(const std::optional<Trunk>& trunk) {
    if (!file_ || (holds_trunk_ && counts.size() == counts_saved_)) return true;
    Json json{{"kind", table_kind},      {"numbering", static_cast<int>(Numbering::latest)},
              {"version", version()},    {"family", family_},
              {"counts", Json::array()}, {"terms", Json::array()}};
    for (const auto& [size, count] : counts)
        json["counts"].push_back({size.first, size.second, count.get_str()});
    for (const auto& [series, values] : terms) {
        for (const auto& [length, value] : values)
            json["terms"].push_back(Json::array({series, length, value.get_str()}));
    }
    if (trunk)
        json["trunk"] = {{"plan", hex(trunk->fingerprint)},
                         {"sweep", to_json(trunk->sweep.state())}};
    saved_trunk_.reset();
    return timer_.try_to_save(observer_, [&] {
        return file_->save(json.dump(), [&](const CheckpointFile::Sink& sink) {
            if (trunk) trunk->sweep.save(sink);
        });
    });
}

}  // namespace ktour
