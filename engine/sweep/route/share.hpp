// A shard's share of a whole sweep: some of the chunks of the dearest leg, and so only what leads
// to them or follows from them.
#pragma once

#include "sweep/route/route.hpp"

namespace ktour {

struct Share {
    int turn = 0;
    Filter filter;
    /// Of the legs and of how their chunks are dealt. It is the same in every shard.
    std::uint64_t digest = 0;
};

/// `route` is that of the whole sweep, in the usual legs.
[[nodiscard]] Share share_of(const Route& route, Shard shard);

}  // namespace ktour
