#include "sweep/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "sweep/pairings.hpp"

namespace ktour {

Sweep::Sweep(const SweepPlan& plan, const SweepLimits& limits, Arena& arena, const Halt& halt,
             Stopping stopping)
    : plan_(plan),
      budget_(divide_budget(plan.size(), limits)),
      arena_(arena),
      halt_(halt),
      // Address space may be limited too, so it asks for no more than it could possibly use.
      store_(std::min(budget_.usable, static_cast<Bytes>(4 * budget_.needs.full_memory)),
             budget_.page_size, 2 * budget_.bins, limits.scratch) {
    runners_.reserve(arena.threads());
    for (int thread = 0; thread < arena.threads(); ++thread) {
        runners_.emplace_back(store_, halt, stopping);
    }
}

std::unique_ptr<Layer> Sweep::make_layer(std::size_t leg) {
    const auto& legs = plan_.legs();
    if (leg < legs.size()) {
        return std::make_unique<Layer>(store_, *legs[leg]->reached->from, legs[leg]->loads,
                                       budget_.bins);
    }
    const ProfileSet& last = *legs.back()->reached->to;
    return std::make_unique<Layer>(store_, last, std::vector<ChunkLoad>(last.chunks.size()),
                                   budget_.bins);
}

void Sweep::enter_leg(std::size_t leg) {
    waiting_ = arrived_ ? std::move(arrived_) : make_layer(leg);
    arrived_ = make_layer(leg + 1);
    leg_ = leg;
    layer_bytes_ = waiting_->bytes();
}

void Sweep::start() {
    enter_leg(0);
    if (plan_.legs().front()->first_profiles == 0) return;
    waiting_->add({Profile(), Residue(1), 1}, std::array{std::byte{1}});
}

void Sweep::load(const SweepState& state, const Source& source) {
    if (state.leg > plan_.legs().size()) throw Error("the checkpoint does not fit this sweep");
    enter_leg(state.leg);
    read_blocks(*waiting_, state.waiting, source);
    read_blocks(*arrived_, state.arrived, source);
    double done = 0;
    for (std::size_t leg = 0; leg < state.leg; ++leg) {
        done += plan_.legs()[leg]->work * plan_.width_cost(leg);
    }
    for (const Layer::Part& part : waiting_->parts()) {
        if (part.bin.bytes == 0 && !finished()) done += part.work * plan_.width_cost(state.leg);
    }
    work_done_ = done;
}

void Sweep::read_blocks(Layer& layer, Bytes bytes, const Source& source) {
    std::vector<std::byte> buffer(budget_.page_size);
    while (bytes > 0) {
        BlockHeader header;
        source(std::as_writable_bytes(std::span(&header, 1)));
        const Wide size = Wide{pairings[header.profile.ends()]} * header.width();
        if (!layer.knows(header.profile) || sizeof header + size > bytes) {
            throw Error("the checkpoint does not fit this sweep");
        }
        auto left = static_cast<Bytes>(size);
        bytes -= sizeof header + left;
        for (Bin& bin = layer.add_header(header); left > 0;) {
            const auto piece = std::span(buffer).first(std::min<Bytes>(left, buffer.size()));
            source(piece);
            store_.append(bin, piece);
            left -= piece.size();
        }
    }
}

SweepState Sweep::state() const { return {leg_, waiting_->bytes(), arrived_->bytes()}; }

void Sweep::save(const Sink& sink) const {
    for (const Layer* const layer : {waiting_.get(), arrived_.get()}) {
        for (const Layer::Part& part : layer->parts()) store_.stream(part.bin, sink);
    }
}

void Sweep::advance(const Halt& pause) {
    while (!finished() && cross_leg(pause)) enter_leg(leg_ + 1);
}

// The workspace only grows, and the store gives way to it.
void Sweep::make_room(Bytes largest_bin, Bytes all_buffers) {
    if (largest_bin + store_.floor() > budget_.usable) {
        throw OutOfReach(fmt::format(
            "the sweep's counters are wider than foreseen: it needs {} more memory to go on",
            size_text(static_cast<double>(largest_bin + store_.floor() - budget_.usable))));
    }
    const Bytes wanted = std::max(largest_bin, std::min(all_buffers, budget_.most_workspace));
    if (wanted <= workspace_.bytes().size()) return;
    // A strip's counters lengthen a little in every leg, so leave some room for that.
    const Bytes size = std::max(wanted, std::min(wanted + wanted / 4, budget_.usable / 16));
    std::vector<Bin*> bins;
    for (Layer* const layer : {waiting_.get(), arrived_.get()}) {
        for (Layer::Part& part : layer->parts()) bins.push_back(&part.bin);
    }

    store_.shrink(budget_.usable - size, bins);
    workspace_.grow(size);
}

// Any one buffer may be run late or alone, but the first fits every bin.
std::size_t Sweep::run_round(const Round& round, std::span<const BinNeeds> needs,
                             std::span<Layer::Part* const> parts, const Halt& pause) {
    const LegPlan& plan = *plan_.legs()[leg_];
    std::vector<std::atomic_flag> taken(round.bins);
    std::atomic<std::size_t> finished{0};
    const auto work_at = [&](std::size_t buffer, Arena::Context& task) {
        BinRunner& runner = runners_[task.worker()];
        const auto before = std::span(round.buffers).first(buffer);
        std::byte* const workspace =
            workspace_.bytes().data() + std::reduce(before.begin(), before.end());
        for (std::size_t bin = 0; bin < round.bins; ++bin) {
            if (halt_.requested() || pause.requested() || task.has_failed()) return;
            if (needs[bin].room > round.buffers[buffer] || taken[bin].test_and_set()) continue;
            if (!runner.run(plan, *parts[bin], *arrived_, workspace)) return;
            work_done_ += needs[bin].work * plan_.width_cost(leg_);
            task.count_task();
            ++finished;
        }
    };
    arena_.for_each(round.buffers.size(), work_at);
    return finished;
}

// The largest bins go first, which also balances the threads.
bool Sweep::cross_leg(const Halt& pause) {
    const auto room_for = [&](const Layer::Part* part) {
        return BinRunner::room_for(*part, *plan_.legs()[leg_]);
    };
    std::vector<Layer::Part*> parts;
    for (Layer::Part& part : waiting_->parts()) {
        if (part.bin.bytes > 0) parts.push_back(&part);
    }
    std::ranges::sort(parts, std::greater(), room_for);
    std::vector<BinNeeds> needs;
    needs.reserve(parts.size());
    for (const Layer::Part* const part : parts) needs.push_back({room_for(part), part->work});
    if (!needs.empty()) make_room(needs.front().room, single_round(needs, arena_.threads()).room());

    for (std::size_t first = 0; first < parts.size();) {
        const auto rest = std::span(needs).subspan(first);
        const Round round = next_round(rest, arena_.threads(), workspace_.bytes().size());
        // A bin that was cut short may be empty too, so only this shows that the leg is crossed.
        if (run_round(round, rest, std::span(parts).subspan(first), pause) < round.bins)
            return false;
        first += round.bins;
    }
    return true;
}

double Sweep::fraction() const {
    return finished() ? 1 : std::min(1.0, work_done_ / std::max(1.0, plan_.size().work));
}

SweepResult Sweep::result() const {
    std::vector<std::byte> bytes;
    save([&](auto piece) { bytes.insert(bytes.end(), piece.begin(), piece.end()); });
    SweepResult result;
    // The last layer has one profile, with no ends: one counter a block.
    for (std::size_t at = 0; at < bytes.size();) {
        BlockHeader header;
        std::memcpy(&header, &bytes[at], sizeof header);
        at += sizeof header;
        BigCount cycles;
        mpz_import(cycles.get_mpz_t(), header.width(), -1, 1, 0, 0, bytes.data() + at);
        at += header.width();
        result.cycles += cycles;
        result.check += header.check;
    }
    if (result.cycles % big(Residue::modulus) != big(result.check.value())) {
        throw Error(
            "the count disagrees with the residue that was carried beside it, and is withheld: "
            "suspect this machine's memory, and run `ktour selftest`");
    }
    return result;
}

}  // namespace ktour
