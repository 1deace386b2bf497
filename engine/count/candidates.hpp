// The methods that could do a count, and what each would take.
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
    /// For the whole count.
    [[nodiscard]] const Forecast& forecast(Method method);
    /// The part of its time that lies before each term, and then 1.
    [[nodiscard]] std::vector<double> shares(Method method);
    /// The CPU time by which it is chosen; nothing if it is beyond any machine.
    [[nodiscard]] std::optional<Seconds> time(Method method);
    /// Whether the count is one pass and its way back.
    [[nodiscard]] bool goes_back(Method method);
    /// For the first term that has no proof.
    void describe(Method method, Estimate& estimate) { first_term(method).describe(estimate); }
    /// The count of a term, not yet prepared. The others that forecasts have made are dropped.
    [[nodiscard]] std::unique_ptr<TermCount> take(Method method, std::size_t term);

private:
    struct Forecasts {
        Forecast whole;
        std::vector<Seconds> terms;
        bool goes_back = false;
    };

    [[nodiscard]] TermCount& first_term(Method method);
    [[nodiscard]] const Forecasts& forecasts(Method method);

    Setting& setting_;
    const Instance& instance_;
    std::optional<std::string> obstacle_;
    std::map<Method, std::shared_ptr<const Terms>> terms_;
    std::map<Method, Forecasts> forecasts_;
    std::map<Method, std::unique_ptr<TermCount>> first_terms_;
};

}  // namespace ktour
