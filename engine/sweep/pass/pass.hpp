// A pass takes some layers along a route, and sorts the last layer for whatever comes next. A whole
// sweep, a base, half of a slice, a strip and each stretch of the way back are all passes.
#pragma once

#include "runtime/big_count.hpp"
#include "sweep/pass/crossing.hpp"
#include "sweep/pass/source.hpp"
#include "sweep/store/storage.hpp"

namespace ktour {

/// How far some sweeping is. Any thread may read it.
struct Gauge {
    std::atomic<double> fraction{0};
    /// How many turns are taken.
    std::atomic<int> turn{0};
    /// About what there is to save.
    std::atomic<Bytes> bytes{0};
};

struct PassOptions {
    Stopping stopping = Stopping::at_once;
    /// For the last layer, whose slots are numbered as by `frontier_after`.
    Sorting last{};
    /// If not null, its fraction goes from where it is now to `fraction_at_end`.
    Gauge* gauge = nullptr;
    double fraction_at_end = 1;
};

class Pass {
public:
    /// The route must be whole, and made for these sources or for others with all their profiles.
    Pass(std::shared_ptr<const Route> route, std::vector<Source> sources, Storage& storage,
         PassOptions options = {});
    /// From a layer that an earlier pass along this route has kept.
    Pass(std::shared_ptr<const Route> route, std::size_t leg, std::shared_ptr<Layer> kept,
         Storage& storage);

    /// Goes on until it stands before that leg or at the end, and then returns true. A pause lets
    /// the bins in hand finish first. Throws Halted, after which only `layers` may be called.
    bool advance(const Halt& pause, std::size_t leg = SIZE_MAX);
    /// Crosses one leg, and returns the layer before it, whole. Throws Halted.
    [[nodiscard]] std::shared_ptr<Layer> cross_keeping();

    /// The layer before which `advance` has come to stand.
    [[nodiscard]] const std::shared_ptr<Layer>& layer() const { return before_; }
    [[nodiscard]] Source layer_as_source() const { return source_of(before_, leg_); }

    /// All that is left to do, as the sources of another pass.
    [[nodiscard]] std::vector<Source> layers() const;
    /// Whether any source has been taken in.
    [[nodiscard]] bool has_begun() const { return before_ != nullptr; }

    [[nodiscard]] const Route& route() const { return *route_; }

private:
    [[nodiscard]] Source source_of(std::shared_ptr<const Layer> layer, std::size_t leg) const;
    /// With the sources that enter there.
    [[nodiscard]] std::shared_ptr<Layer> make_layer(std::size_t leg);
    bool cross_leg(const Halt& pause, bool keeps);
    void show(double more_done);

    std::shared_ptr<const Route> route_;
    Storage& storage_;
    PassOptions options_;
    double fraction_at_start_;
    Seats<Crossing::Tables> seats_;
    /// Those that have not entered yet.
    std::vector<Source> sources_;
    std::size_t leg_ = 0;
    /// What has yet to cross the current leg, and what has crossed.
    std::shared_ptr<Layer> before_;
    std::shared_ptr<Layer> after_;
    std::atomic<double> done_{0};
};

struct SweepResult {
    BigCount cycles;
    /// The same modulo 2^61 - 1, as the check has it.
    Residue check;
};

/// From the layer after all turns. Throws Error if the count and its check disagree.
[[nodiscard]] SweepResult result_of(const Layer& last);

}  // namespace ktour
