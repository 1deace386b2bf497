// The shortest linear recurrence of a sequence of integers, found with FLINT.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ktour/report.hpp"
#include "runtime/halt.hpp"

namespace ktour {

struct LinearRule {
    /// Of the term before, of the one before that, and so on. The last is not 0.
    std::vector<BigCount> coefficients;
    /// The place, from 0, of the first term that follows from those before it.
    std::size_t first = 0;
};

class RecurrenceFinder {
public:
    RecurrenceFinder();
    ~RecurrenceFinder();

    void add(BigCount term);
    [[nodiscard]] std::size_t terms() const { return terms_.size(); }

    /// Whether the rule modulo one prime has predicted enough terms to be worth finding exactly. A
    /// rule is determined by twice as many terms as come before its first.
    [[nodiscard]] bool looks_settled() const;

    /// The rule, if it holds exactly for every term so far. Throws Halted.
    [[nodiscard]] std::optional<LinearRule> exact_rule(const Halt& halt) const;

private:
    class Modular;

    std::vector<BigCount> terms_;
    std::unique_ptr<Modular> watch_;
};

}  // namespace ktour
