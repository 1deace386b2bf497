#include "stored/saved.hpp"

namespace ktour {

void SavedUnit::add(const std::string& role, std::span<const Source> sources,
                    const SweepOrder& order) {
    for (const Source& source : sources)
        layers.push_back({role, position_of(source, order), source.blocks});
}

std::optional<std::vector<Source>> SavedUnit::find(const std::string& role,
                                                   const SweepOrder& order) const {
    std::vector<Source> found;
    for (const SavedLayer& layer : layers) {
        if (layer.role != role) continue;
        std::optional<Source> source = source_at(layer.position, layer.blocks, order);
        if (!source) return {};
        found.push_back(std::move(*source));
    }
    return found;
}

std::vector<Source> SavedUnit::sources(const std::string& role, const SweepOrder& order) const {
    std::optional<std::vector<Source>> found = find(role, order);
    if (!found) throw Unfit();
    return std::move(*found);
}

void check_division(const SavedUnit& unit, std::uint64_t own) {
    if (digest_from(unit.state.at("division")) != own)
        throw Unfit("divides the count otherwise than this program does");
}

}  // namespace ktour
