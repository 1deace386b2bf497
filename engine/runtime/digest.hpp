// The checksum of every file that ktour writes, and the fingerprint of every plan: 64-bit XXH3.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace ktour {

static_assert(std::endian::native == std::endian::little,
              "numbers are hashed and stored as they lie in memory");

class Digest {
public:
    Digest();
    ~Digest();
    Digest(const Digest&) = delete;
    Digest& operator=(const Digest&) = delete;

    void add(std::span<const std::byte> bytes);
    void add_number(std::uint64_t number) { add(std::as_bytes(std::span(&number, 1))); }
    [[nodiscard]] std::uint64_t value() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

[[nodiscard]] std::uint64_t digest_of(std::span<const std::byte> bytes);

/// Sixteen hexadecimal digits.
[[nodiscard]] std::string hex(std::uint64_t digest);

}  // namespace ktour
