// What is stored of any work: units, each of which says what it is and may have layers.
#pragma once

#include <map>

#include "stored/json_values.hpp"
#include "sweep/pass/position.hpp"

namespace ktour {

struct SavedLayer {
    /// Which of its unit's passes it belongs to.
    std::string role;
    Position position;
    std::shared_ptr<const Blocks> blocks;
};

struct SavedUnit {
    Json state = Json::object();
    std::vector<SavedLayer> layers{};

    void add(const std::string& role, std::span<const Source> sources, const SweepOrder& order);
    /// The layers of a role. Nothing if the order does not pass through them all.
    [[nodiscard]] std::optional<std::vector<Source>> find(const std::string& role,
                                                          const SweepOrder& order) const;
    /// The same, but it throws Unfit.
    [[nodiscard]] std::vector<Source> sources(const std::string& role,
                                              const SweepOrder& order) const;
};

/// By their names.
using SavedUnits = std::map<std::string, SavedUnit>;

/// For stored work that this program cannot go on from. The message is a clause, which the caller
/// puts after the file's name.
class Unfit : public Error {
public:
    explicit Unfit(const std::string& clause = "does not fit this count") : Error(clause) {}
};

/// Throws Unfit unless a digest in a unit's state says that its work is divided as this run's is.
void check_division(const SavedUnit& unit, std::uint64_t own);

}  // namespace ktour
