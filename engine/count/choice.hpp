// Choosing a method by the cost model. The choice is the same on every machine, so that shards
// agree.
#pragma once

#include <map>

#include "methods/method.hpp"

namespace ktour {

/// Each method's terms and forecast, made once and only if they are asked for. All throws Halted.
class Candidates {
public:
    Candidates(Setting& setting, const Instance& instance);

    [[nodiscard]] Setting& setting() { return setting_; }
    [[nodiscard]] const Instance& instance() const { return instance_; }
    /// Why no sweep can do this count, if none can.
    [[nodiscard]] const std::optional<std::string>& obstacle() const { return obstacle_; }

    [[nodiscard]] const std::shared_ptr<const Terms>& terms(Method method);
    /// For the whole count. One term stands for all: they are about as dear as each other, and
    /// there may be hundreds.
    [[nodiscard]] std::optional<Forecast> forecast(Method method);
    /// The count of a term, not yet prepared. The others that forecasts have made are dropped.
    [[nodiscard]] std::unique_ptr<TermCount> take(Method method, std::size_t term);

private:
    Setting& setting_;
    const Instance& instance_;
    std::optional<std::string> obstacle_;
    std::map<Method, std::shared_ptr<const Terms>> terms_;
    std::map<Method, std::optional<Forecast>> forecasts_;
    std::map<Method, std::unique_ptr<TermCount>> first_terms_;
};

struct Choice {
    Method method = Method::automatic;
    /// Why, unless the user named it.
    std::string reason{};
    /// Whether another method may stand in if this one does not fit the machine.
    bool is_free = false;
};

/// For Method::automatic.
[[nodiscard]] Choice choose_method(Candidates& candidates);

/// The method to try when these have been refused; nothing if there is none.
[[nodiscard]] std::optional<Method> stand_in(Candidates& candidates,
                                             const std::map<Method, std::string>& refused);

/// For a search that the user has asked for; empty unless a sweep would be far faster.
[[nodiscard]] std::string warning_for(Method search, Candidates& candidates);

}  // namespace ktour
