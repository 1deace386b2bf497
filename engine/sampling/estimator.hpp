// Anything whose independent runs each give an unbiased estimate of one number.
#pragma once

#include <gmpxx.h>

#include "runtime/runtime.hpp"

namespace ktour::sampling {

/// Its exponent has 64 bits, so no count overflows it.
using Real = mpf_class;

/// What one run says.
struct Reading {
    Real estimate;
    /// The same with every term taken as positive. Where terms cancel, errors are a part of this.
    Real gross = estimate;
};

/// Any thread may use it.
class Estimator {
public:
    virtual ~Estimator() = default;

    /// The memory of one run.
    [[nodiscard]] virtual Bytes bytes_for(std::size_t particles) const = 0;
    /// More particles make it less erratic. Throws Halted.
    [[nodiscard]] virtual Reading run(std::size_t particles, std::uint64_t seed,
                                      const Halt& halt) const = 0;
};

}  // namespace ktour::sampling
