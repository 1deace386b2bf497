#include "sweep/halves/halves_forecast.hpp"

#include <cmath>

#include "sweep/halves/meeting.hpp"

namespace ktour {
namespace {

/// A slice reads its part of the base twice: to make its route, and to copy it.
Seconds time_to_enter(const LayerSize& layer) {
    return layer.bytes * Nanoseconds(0.8) + layer.live.profiles * Nanoseconds(120);
}

/// For one half's last layer. A block of k ends takes about k * k / 4 additions for each counter,
/// and each limb of it meets each limb of its partner.
Seconds time_to_join(const LayerSize& layer, int most_ends) {
    const double limbs = std::ceil(std::max(1.0, layer.bits) / bits_in_one_word);
    return layer.live.counters * most_ends * limbs * (limbs + 1) * Nanoseconds(0.175) +
           layer.live.profiles * Nanoseconds(150);
}

/// One half, from its base to the cut.
class HalfSurvey {
public:
    HalfSurvey(const Cut& cut, Side side, int touched, double care, Runtime& runtime)
        : side_(side),
          half_(cut[side]),
          survey_(half_.order, {half_.base, half_.order.taken, touched}, care, runtime) {
        for (const int turn : survey_.turns()) {
            frontiers_.push_back(survey_.sampler().frontier(turn));
            mixes_.push_back(Mixes(frontiers_.back()).amount());
        }
    }

    [[nodiscard]] std::vector<LegSize> sizes_of(const Slice& slice, const Slicing& slicing) const {
        std::vector<LegSize> sizes = survey_.sizes();
        Amount after;
        for (std::size_t leg = sizes.size(); leg-- > 0;) {
            const Amount share = slice.swept * (mixes_of(slice, slicing, leg) / mixes_[leg]);
            LegSize& size = sizes[leg];
            size.first.live = share * size.first.live;
            size.first.bytes *= share.counters;
            size.stepped = 0.5 * (after += share) * size.stepped;
            size.largest_chunk = std::min(size.largest_chunk, size.stepped.counters);
            size.chunks *= share.profiles;
            after = share;
        }
        return sizes;
    }

private:
    [[nodiscard]] Amount mixes_of(const Slice& slice, const Slicing& slicing,
                                  std::size_t leg) const {
        Frontier frontier = frontiers_[leg];
        for (std::size_t i = 0; i < slice.pattern.size(); ++i) {
            const int vertex = half_.turn_of[slicing.vertices()[i]];
            const int moves = moves_in(side_, slice.pattern[i]);
            frontier.limit(
                vertex, moves - survey_.sampler().edges_left(vertex, survey_.turns()[leg]), moves);
        }
        return Mixes(std::move(frontier)).amount();
    }

    Side side_;
    const Half& half_;
    Survey survey_;
    std::vector<Frontier> frontiers_;
    std::vector<Amount> mixes_;
};

void cover(RouteSize& all, const RouteSize& part) {
    all.counters += part.counters;
    for (const auto figure : {&RouteSize::largest_layer, &RouteSize::largest_chunk,
                              &RouteSize::least_chunk, &RouteSize::route, &RouteSize::tables})
        all.*figure = std::max(all.*figure, part.*figure);
}

class Forecaster {
public:
    Forecaster(const Cut& cut, const Slicing& slicing, const Machine& machine, int touched,
               double care, Runtime& runtime)
        : cut_(cut),
          slicing_(slicing),
          machine_(machine),
          halves_{HalfSurvey(cut, Side::upper, touched, care, runtime),
                  HalfSurvey(cut, Side::lower, touched, care, runtime)} {
        all_.touched = touched;
        for (const Side side : cut.sides_with_a_base())
            add_base(Survey(cut[side].order, {0, cut[side].base, touched}, care, runtime));
    }

    [[nodiscard]] HalvesForecast with(std::span<const Slice> slices, Runtime& runtime) && {
        std::vector<Part> parts(slices.size());
        runtime.arena.divide(slices.size(), [&](std::size_t slice, std::size_t) {
            runtime.halt.check();
            parts[slice] = forecast(slices[slice]);
        });
        all_.cost = all_.bases;
        for (std::size_t slice = 0; slice < slices.size(); ++slice) {
            const Part& part = parts[slice];
            all_.slices[slices[slice].pattern] = part.own;
            all_.cost += part.own.cost;
            cover(all_.size, part.size);
            layers_.insert(layers_.end(), part.layers.begin(), part.layers.end());
        }
        const int ends = std::max(2, cut_.most_ends());
        cover(all_.size, {.largest_chunk = static_cast<double>(Meeting::most_room(ends)),
                          .least_chunk = static_cast<double>(Meeting::least_room(ends))});
        all_.needs = needs_with_margin(all_.size, machine_);
        all_.cost += cost_of_spilling(layers_, all_.needs, machine_);
        return std::move(all_);
    }

private:
    struct Part {
        SliceForecast own;
        RouteSize size;
        std::vector<double> layers;
    };

    void add_base(const Survey& survey) {
        PassForecast pass = forecast_pass(survey.sizes(), machine_);
        all_.bases += pass.cost;
        pass.size.largest_layer += all_.base_bytes;
        all_.base_bytes += pass.layers.back();
        cover(all_.size, pass.size);
        layers_.insert(layers_.end(), pass.layers.begin(), pass.layers.end());
    }

    [[nodiscard]] Part forecast(const Slice& slice) const {
        Part part;
        SliceForecast& own = part.own;
        Seconds joining{0};
        double copies = 0;
        for (const HalfSurvey& half : halves_) {
            const std::vector<LegSize> sizes = half.sizes_of(slice, slicing_);
            const PassForecast pass = forecast_pass(sizes, machine_);
            // Small slices run side by side, so all threads are busy however short the legs are.
            own.cost.work += pass.cost.work + time_to_enter(sizes.front().first);
            joining += time_to_join(sizes.back().first, cut_.most_ends());
            copies += pass.layers.front();
            own.layers += pass.size.largest_layer;
            own.routes += pass.size.route + pass.size.tables;
            cover(part.size, pass.size);
            part.layers.insert(part.layers.end(), pass.layers.begin(), pass.layers.end());
        }
        own.cost = shared_out(own.cost.work + joining, machine_.threads, machine_);
        own.share_of_join = joining / (own.cost.work + Nanoseconds(1));
        // The largest come last, when most of the base has left. A part of it leaves only once it
        // has been copied, for both halves at once if there is room.
        const double base = all_.base_bytes / two_layers;
        const bool has_room = own.layers <= room_for_slices * static_cast<double>(machine_.memory);
        part.size.largest_layer = std::max({own.layers + base / 4, base + own.layers / 4,
                                            (has_room ? 2 : 1.5) * copies / two_layers});
        part.size.route = own.routes;
        return part;
    }

    const Cut& cut_;
    const Slicing& slicing_;
    const Machine& machine_;
    std::array<HalfSurvey, 2> halves_;
    HalvesForecast all_;
    std::vector<double> layers_;
};

}  // namespace

HalvesForecast forecast_halves(const Cut& cut, const Slicing& slicing,
                               std::span<const Slice> slices, const Machine& machine, double care,
                               Runtime& runtime) {
    return with_fitting_legs(machine, [&](int touched) {
        return Forecaster(cut, slicing, machine, touched, care, runtime).with(slices, runtime);
    });
}

}  // namespace ktour
