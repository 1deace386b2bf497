#include "table/table_store.hpp"

#include <fmt/format.h>

#include "count/sweep_method.hpp"
#include "runtime/digest.hpp"
#include "table/family.hpp"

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
        if (file_->found()) read(Json::parse(*file_->found()), family);
    } catch (const std::exception& error) {
        throw Error(fmt::format("{} cannot be used: {}", file_->name(), error.what()));
    }
    file_->check_writable();
}

void TableStore::read(const Json& json, const Family& family) {
    if (json.value("kind", "") != table_kind) throw Error("it is of one count, not of a table");
    (void)numbering_from(json.at("numbering"));
    if (json.at("family") != family_)
        throw Error("it is of another kind of table: " + json.at("family").dump());
    for (const Json& entry : json.at("counts"))
        counts[{int_from(entry.at(0)), int_from(entry.at(1))}] = count_from(entry.at(2));
    for (const Json& entry : json.at("terms"))
        terms[entry.at(0).get<std::string>()][int_from(entry.at(1))] = count_from(entry.at(2));
    if (json.contains("trunk")) {
        saved_trunk_ = {digest_from(json["trunk"].at("plan")),
                        sweep_state_from(json["trunk"].at("sweep"))};
    } else {
        // A stored 0 may be wrong for a board shorter than all others in a strip without tours.
        std::erase_if(counts, [settled = settled_length(family)](const auto& entry) {
            return entry.second == 0 && std::max(entry.first.first, entry.first.second) < settled;
        });
    }
    counts_saved_ = counts.size();
}

bool TableStore::resume(std::uint64_t fingerprint, Sweep& sweep, const Halt& halt) {
    if (!saved_trunk_ || saved_trunk_->fingerprint != fingerprint) return false;
    file_->rewind();
    sweep.load(saved_trunk_->state, [&](std::span<std::byte> out) {
        halt.check();
        file_->read(out);
    });
    return true;
}

void TableStore::finish(std::uint64_t fingerprint) {
    if (saved_trunk_ && saved_trunk_->fingerprint == fingerprint) saved_trunk_.reset();
}

Json TableStore::to_save(const std::optional<SavedTrunk>& trunk) const {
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
        json["trunk"] = {{"plan", hex(trunk->fingerprint)}, {"sweep", to_json(trunk->state)}};
    return json;
}

void TableStore::copy_saved_trunk(const CheckpointFile::Sink& sink) {
    std::vector<std::byte> buffer(Mapping::huge_page);
    file_->rewind();
    for (Bytes left = saved_trunk_->bytes(); left > 0;) {
        const auto piece = std::span(buffer).first(std::min<Bytes>(left, buffer.size()));
        file_->read(piece);
        sink(piece);
        left -= piece.size();
    }
}

bool TableStore::save(std::optional<Trunk> trunk) {
    if (!file_) return true;
    std::optional<SavedTrunk> kept = saved_trunk_;
    if (trunk) {
        const SavedTrunk offered{trunk->fingerprint, trunk->sweep.state()};
        if (!kept || kept->fingerprint == offered.fingerprint || kept->bytes() <= offered.bytes()) {
            kept = offered;
        } else {
            trunk.reset();
        }
    }
    if (!trunk && kept && counts.size() == counts_saved_) {
        timer_.restart();
        return true;
    }
    return timer_.try_to_save(observer_, [&] {
        const Bytes size = file_->save(to_save(kept).dump(), [&](const CheckpointFile::Sink& sink) {
            if (trunk) return trunk->sweep.save(sink);
            if (kept) copy_saved_trunk(sink);
        });
        saved_trunk_ = kept;
        counts_saved_ = counts.size();
        return size;
    });
}

}  // namespace ktour
