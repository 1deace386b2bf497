// Memory straight from the kernel: in huge pages, resident only once touched, and really given
// back.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <span>

#include "runtime/arena.hpp"
#include "runtime/units.hpp"

namespace ktour {

class Mapping {
public:
    static constexpr std::size_t huge_page = 2 << 20;

    Mapping() = default;
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping() {
        if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
    }

    void swap(Mapping& other) noexcept { std::swap(bytes_, other.bytes_); }

    /// May move it. Pages already touched are kept, since fresh ones are slow to come by.
    void grow(std::size_t bytes) {
        if (try_to_grow(bytes)) return;
        throw Error("the system refuses " + size_text(static_cast<double>(bytes)) + " of memory");
    }

    [[nodiscard]] bool try_to_grow(std::size_t bytes) {
        constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

        // Whole huge pages are placed on their boundaries, and then move without being split.
        if (bytes >= 32 * huge_page) bytes = (bytes + huge_page - 1) / huge_page * huge_page;
        // The new place is mapped first. ThreadSanitizer does not see mremap, and would otherwise
        // take the accesses of that place's last owner for this one's.
        void* const start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
        if (start == MAP_FAILED) return false;
        // If the move fails, that place may be another thread's by now, and is left alone.
        if (!bytes_.empty() && ::mremap(bytes_.data(), bytes_.size(), bytes,
                                        MREMAP_MAYMOVE | MREMAP_FIXED, start) == MAP_FAILED)
            return false;
        if (bytes >= 2 * huge_page) ::madvise(start, bytes, MADV_HUGEPAGE);
        bytes_ = {static_cast<std::byte*>(start), bytes};
        return true;
    }

    /// Gives back the whole pages from one byte up to another, and the rest of the last. They are
    /// zeros if they are touched again.
    void discard(std::size_t from, std::size_t end) {
        const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
        from = (from + page - 1) / page * page;
        if (from < end) ::madvise(bytes_.data() + from, end - from, MADV_DONTNEED);
    }

    /// One thread takes up to 50 ms for each GiB, so this shares what the destructor would do.
    void discard_all(Arena& arena) {
        constexpr std::size_t piece = 16 * huge_page;
        arena.divide(bytes_.size() / piece,
                     [&](std::size_t i, std::size_t) { discard(i * piece, (i + 1) * piece); });
    }

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    std::span<std::byte> bytes_;
};

}  // namespace ktour
