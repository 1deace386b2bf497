#include "stored/archive.hpp"

#include <fmt/format.h>

#include <charconv>

#include "runtime/digest.hpp"
#include "stored/position_json.hpp"

namespace ktour {
namespace {

/// Large enough for a disk, and small enough for every thread to have one.
constexpr Bytes piece_size = 128 << 10;
constexpr Bytes checksum_size = sizeof(std::uint64_t);

std::span<const std::byte> bytes_in(std::string_view text) {
    return std::as_bytes(std::span(text));
}

std::string text_at(const File& file, Bytes offset, Bytes most) {
    std::string text(std::min(most, file.size() - std::min(file.size(), offset)), '\0');
    file.read_at(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

std::string checksum_line(const std::string& head) { return hex(digest_of(bytes_in(head))) + "\n"; }

struct BinToWrite {
    const Blocks* blocks;
    std::size_t bin;
    /// From the end of the head.
    Bytes offset;
};

Json layer_json(const SavedLayer& layer, std::vector<BinToWrite>& bins, Bytes& offset) {
    const Blocks& blocks = *layer.blocks;
    Json json{{"role", layer.role}};
    json.update(to_json(layer.position));
    json["copies"] = blocks.copies;
    json["bins"] = Json::array();
    if (blocks.keyed != 0) json.update({{"keyed", blocks.keyed}, {"keys", Json::array()}});
    for (std::size_t bin = 0; bin < blocks.bins(); ++bin) {
        if (blocks.bytes_in(bin) == 0) continue;
        json["bins"].push_back(blocks.bytes_in(bin));
        if (blocks.keyed != 0)
            json["keys"].push_back({blocks.keys[bin].one(), blocks.keys[bin].two()});
        bins.push_back(
            {&blocks, bin, std::exchange(offset, offset + blocks.bytes_in(bin) + checksum_size)});
    }
    return json;
}

SavedLayer layer_from(const Json& json, const std::shared_ptr<const File>& file, Bytes& offset) {
    const auto slots_from = [](const Json& number) {
        return static_cast<Slots>(number_from(number, ~Slots{0}));
    };
    std::vector<FiledBlocks::Extent> extents;
    for (const Json& size : json.at("bins")) {
        extents.push_back({offset, number_from(size), offset + number_from(size)});
        offset += number_from(size) + checksum_size;
    }
    auto blocks = std::make_shared<FiledBlocks>(file, std::move(extents));
    blocks->copies = int_from(json.at("copies"));
    blocks->keyed = slots_from(json.value("keyed", Json(0U)));
    for (std::size_t bin = 0; blocks->keyed != 0 && bin < blocks->bins(); ++bin) {
        const Json& key = json.at("keys").at(bin);
        blocks->keys.emplace_back(slots_from(key.at(0)), slots_from(key.at(1)));
    }
    return {json.at("role").get<std::string>(), position_from(json), std::move(blocks)};
}

/// Small pages are gathered, so that the disk sees large writes.
void write_bin(const File& file, const BinToWrite& bin, Bytes offset) {
    Digest digest;
    std::vector<std::byte> gathered;
    const auto write = [&](std::span<const std::byte> bytes) {
        file.write_at(std::exchange(offset, offset + bytes.size()), bytes);
    };
    bin.blocks->stream(bin.bin, [&](std::span<const std::byte> piece) {
        digest.add(piece);
        if (gathered.empty() && piece.size() >= piece_size) return write(piece);
        gathered.insert(gathered.end(), piece.begin(), piece.end());
        if (gathered.size() < piece_size) return;
        write(gathered);
        gathered.clear();
    });
    const std::uint64_t checksum = digest.value();
    std::ranges::copy(std::as_bytes(std::span(&checksum, 1)), std::back_inserter(gathered));
    write(gathered);
}

}  // namespace

void throw_damaged(const File& file) {
    throw Error(file.name() + " is cut short or damaged: its checksum does not match");
}

std::string line_at(const File& file, Bytes offset) {
    for (std::string line;;) {
        const std::string piece = text_at(file, offset + line.size(), piece_size);
        if (piece.empty()) throw_damaged(file);
        const std::size_t end = piece.find('\n');
        if (end != std::string::npos) return line.append(piece, 0, end + 1);
        line += piece;
    }
}

void FiledBlocks::stream(std::size_t bin, const ByteSink& sink) const {
    const Extent& extent = extents_[bin];
    std::vector<std::byte> buffer(std::min(extent.bytes, piece_size));
    Digest digest;
    for (Bytes done = 0; done < extent.bytes; done += buffer.size()) {
        const auto piece =
            std::span(buffer).first(std::min<Bytes>(buffer.size(), extent.bytes - done));
        file_->read_at(extent.offset + done, piece);
        if (extent.checksum_at) digest.add(piece);
        sink(piece);
    }
    if (!extent.checksum_at) return;
    std::uint64_t checksum = 0;
    file_->read_at(*extent.checksum_at, std::as_writable_bytes(std::span(&checksum, 1)));
    if (checksum != digest.value()) throw_damaged(*file_);
}

std::optional<int> format_of(const File& file) {
    const std::string start = text_at(file, 0, 2 * archive_magic.size());
    if (start.empty()) throw Error(file.name() + " is empty: remove it to start afresh");
    if (!start.starts_with(archive_magic.substr(0, start.size()))) return {};
    int format = 0;
    std::from_chars(start.data() + std::min(start.size(), archive_magic.size()),
                    start.data() + start.size(), format);
    if (format > archive_format) {
        throw Error(fmt::format("{} has format {}, which is newer than this program's, {}",
                                file.name(), format, archive_format));
    }
    return format;
}

SavedUnits read_archive(const std::shared_ptr<const File>& file) {
    std::string head = line_at(*file, 0);
    const std::size_t first_line = head.size();
    head += line_at(*file, first_line);
    const std::string checksum = checksum_line(head);
    if (text_at(*file, head.size(), checksum.size()) != checksum) throw_damaged(*file);
    Bytes offset = head.size() + checksum.size();
    SavedUnits units;
    try {
        Json json = Json::parse(std::string_view(head).substr(first_line));
        for (const auto& [name, state] : json.at("units").items()) {
            SavedUnit& unit = units[name];
            for (const Json& layer : state.value("layers", Json::array()))
                unit.layers.push_back(layer_from(layer, file, offset));
            state.erase("layers");
            unit.state = std::move(state);
        }
    } catch (const std::exception& error) {
        throw Error(fmt::format("{} cannot be read: {}", file->name(), error.what()));
    }
    if (offset != file->size()) throw_damaged(*file);
    return units;
}

void write_archive(const File& file, const SavedUnits& units, Arena& arena) {
    Json json{{"version", version()}, {"units", Json::object()}};
    std::vector<BinToWrite> bins;
    Bytes offset = 0;
    for (const auto& [name, unit] : units) {
        Json& state = json["units"][name] = unit.state;
        for (const SavedLayer& layer : unit.layers)
            state["layers"].push_back(layer_json(layer, bins, offset));
    }
    std::string head = fmt::format("{}{}\n{}\n", archive_magic, archive_format, json.dump());
    head += checksum_line(head);
    file.write_at(0, bytes_in(head));
    arena.divide(bins.size(), [&](std::size_t bin, std::size_t) {
        write_bin(file, bins[bin], head.size() + bins[bin].offset);
    });
}

}  // namespace ktour
