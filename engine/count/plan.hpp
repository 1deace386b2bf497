// The plan of a count: its method, its terms, and how the first of those will be counted.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "count/breakdown.hpp"
#include "count/run.hpp"

namespace ktour {

class Plan {
public:
    /// Chooses the method, unless the options or the checkpoint say it. Throws Halted.
    explicit Plan(Run& run);

    [[nodiscard]] Method method() const { return method_; }
    [[nodiscard]] const Terms& terms() const { return terms_.at(method_); }
    [[nodiscard]] const Terms& terms_of(Method method);
    /// Why no sweep can do this count, if none can.
    [[nodiscard]] const std::optional<std::string>& obstacle() const { return obstacle_; }
    /// Whether one sweep and its way back give all the terms.
    [[nodiscard]] bool goes_back() const { return method_ == Method::sweep && can_go_back(run_); }
    /// When an argument settles the whole count.
    [[nodiscard]] const std::optional<Proof>& proof() const { return proof_; }
    /// Tells the observer what was decided and why.
    void announce() const;

    /// The plan for the first term to be counted under a method. One term stands for all in a
    /// forecast: they are about as dear as each other, and there may be hundreds. Call it within
    /// Run::plan.
    [[nodiscard]] TermPlan& first_term(Method method);
    /// The plan for a term, which is `first_term`'s if that was made. Call it within Run::plan.
    [[nodiscard]] std::unique_ptr<TermPlan> take(std::size_t term);

    /// When the chosen method turns out not to fit the machine: changes to the other way of
    /// sweeping or to a quick search, if there is one and the choice was free.
    bool fall_back(const std::string& cause);
    /// The causes that it has been given, each with its method if they are several.
    [[nodiscard]] std::string refusals() const;

private:
    [[nodiscard]] std::optional<Forecast> forecast(Method method);
    void choose();
    void decide(Method method, std::string reason);
    void weigh_halves();
    void warn_if_sweep_is_faster();

    Run& run_;
    Method method_;
    std::optional<std::string> obstacle_;
    std::map<Method, Terms> terms_;
    std::optional<Proof> proof_;
    /// Why the method is what it is, unless the user named it.
    std::string reason_;
    std::string warning_;
    bool chosen_freely_ = false;
    /// The methods that have turned out not to fit, and why.
    std::map<Method, std::string> refused_;
    std::map<Method, std::unique_ptr<TermPlan>> first_terms_;
};

}  // namespace ktour
