// Numbers modulo the prime 2^61 - 1, for the check that runs beside the sweep.
#pragma once

#include <cstdint>

#include "runtime/big_count.hpp"

namespace ktour {

class Residue {
public:
    static constexpr std::uint64_t modulus = (std::uint64_t{1} << 61) - 1;

    constexpr Residue() = default;
    explicit constexpr Residue(Wide number) {
        // 2^61 is 1, so a number's digits in that base can be added up.
        const auto sum = static_cast<std::uint64_t>((number & modulus) + (number >> 61 & modulus) +
                                                    (number >> 122));
        value_ = reduced((sum & modulus) + (sum >> 61));
    }

    [[nodiscard]] constexpr std::uint64_t value() const { return value_; }

    constexpr Residue& operator+=(Residue other) {
        value_ = reduced(value_ + other.value_);
        return *this;
    }
    constexpr Residue& operator-=(Residue other) {
        value_ = reduced(value_ + modulus - other.value_);
        return *this;
    }
    /// This times 2 to the power `bits`, which rotates its 61 bits.
    [[nodiscard]] constexpr Residue shifted(unsigned bits) const {
        Residue result;
        result.value_ = (value_ << bits % 61 & modulus) | value_ >> (61 - bits % 61);
        return result;
    }
    friend constexpr bool operator==(Residue, Residue) = default;

private:
    static constexpr std::uint64_t reduced(std::uint64_t sum) {
        return sum >= modulus ? sum - modulus : sum;
    }

    std::uint64_t value_ = 0;
};

}  // namespace ktour
