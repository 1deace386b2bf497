// Memory straight from the kernel: in huge pages, resident only once touched, and really given
// back.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <span>

#include "run/units.hpp"

namespace ktour {

class Mapping {
public:
    Mapping() = default;
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping() { shrink(0); }

    /// Drops what it held.
    void reset(std::size_t bytes) {
        shrink(0);
        void* const start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) {
            throw Error("the system refuses " + size_text(static_cast<double>(bytes)) +
                        " of memory");
        }
        constexpr std::size_t worth_huge_pages = 16 << 20;
        if (bytes >= worth_huge_pages) ::madvise(start, bytes, MADV_HUGEPAGE);
        bytes_ = {static_cast<std::byte*>(start), bytes};
    }

    /// Keeps the first `bytes`.
    void shrink(std::size_t bytes) {
        const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
        const std::size_t kept = (bytes + page - 1) / page * page;
        if (kept >= bytes_.size()) return;
        ::munmap(bytes_.data() + kept, bytes_.size() - kept);
        bytes_ = bytes_.first(kept);
    }

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    std::span<std::byte> bytes_;
};

}  // namespace ktour
