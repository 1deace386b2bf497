#include "stored/division.hpp"

#include "runtime/digest.hpp"
#include "stored/released.hpp"
#include "sweep/kernel/pairings.hpp"

namespace ktour {

std::uint64_t Division::digest_of_sweep(std::uint64_t legs) const {
    if (!digests_ranks) return legs;
    Digest digest;
    digest.add_number(legs);
    digest.add_number(digest_of_ranks());
    return digest.value();
}

Division division_of(Numbering numbering) {
    return numbering == Numbering::latest ? Division() : released_division(numbering);
}

}  // namespace ktour
