#include "sweep/pass/pass.hpp"

#include <algorithm>

#include "sweep/kernel/pairings.hpp"

namespace ktour {

Sweep::Sweep(const SweepPlan& plan, SweepMemory& memory, const Halt& halt, Stopping stopping)
    : plan_(plan), memory_(memory), halt_(halt), store_(memory.store()) {
    runners_.reserve(memory.arena().threads());
    while (std::ssize(runners_) < memory.arena().threads())
        runners_.emplace_back(store_, halt, stopping, plan.leaves_blocks());
}

std::unique_ptr<Layer> Sweep::make_layer(std::size_t leg) {
    const auto& legs = plan_.legs();
    if (leg < legs.size()) {
        return std::make_unique<Layer>(store_, *legs[leg]->reached->from, legs[leg]->loads,
                                       memory_.budget().bins);
    }
    // Nothing crosses from the last layer, so its bins need only be of about one size.
    const ProfileSet& last = *legs.back()->reached->to;
    const ChunkLoad even{
        static_cast<float>(legs.back()->work / static_cast<double>(last.chunks.size() + 1))};
    return std::make_unique<Layer>(store_, last, std::vector(last.chunks.size(), even),
                                   memory_.budget().bins);
}

void Sweep::enter_leg(std::size_t leg) {
    waiting_ = arrived_ ? std::move(arrived_) : make_layer(leg);
    arrived_ = make_layer(leg + 1);
    leg_ = leg;
    layer_bytes_ = waiting_->bytes();
}

void Sweep::start() {
    start([&](Layer& first) {
        if (plan_.starts_from(Profile()))
            first.add({Profile(), Residue(1), 1}, std::array{std::byte{1}});
    });
}

void Sweep::start(const std::function<void(Layer&)>& fill) {
    enter_leg(0);
    fill(*waiting_);
}

void Sweep::start(std::size_t leg, std::unique_ptr<Layer> layer) {
    arrived_ = std::move(layer);
    enter_leg(leg);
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
    std::vector<std::byte> buffer(memory_.budget().page_size);
    while (bytes > 0) {
        BlockHeader header;
        source(std::as_writable_bytes(std::span(&header, 1)));
        const Wide size = header.bytes();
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

void Sweep::advance(const Halt& pause, std::size_t leg) {
    while (!finished() && leg_ < leg && cross_leg(pause, Crossing::emptying)) enter_leg(leg_ + 1);
}

std::unique_ptr<Layer> Sweep::cross_keeping() {
    if (!cross_leg(halt_, Crossing::keeping)) throw Halted();
    std::unique_ptr<Layer> kept = std::move(waiting_);
    enter_leg(leg_ + 1);
    return kept;
}

bool Sweep::cross_leg(const Halt& pause, Crossing crossing) {
    const LegPlan& plan = *plan_.legs()[leg_];
    std::vector<Layer::Part*> parts;
    std::vector<BinNeeds> needs;
    for (Layer::Part& part : waiting_->parts()) {
        if (part.bin.bytes == 0) continue;
        parts.push_back(&part);
        needs.push_back({BinRunner::room_for(part, plan), part.work});
    }
    std::vector<Bin*> bins;
    for (Layer* const layer : {waiting_.get(), arrived_.get()}) {
        for (Layer::Part& part : layer->parts()) bins.push_back(&part.bin);
    }
    const auto cross = [&](std::size_t bin, int worker, std::byte* buffer) {
        if (halt_.requested() || pause.requested() ||
            !runners_[worker].run(plan, *parts[bin], *arrived_, buffer, crossing)) {
            return false;
        }
        work_done_ += needs[bin].work * plan_.width_cost(leg_);
        return true;
    };
    // A bin that was cut short may be empty too, so only this shows that the leg is crossed.
    return memory_.work_through(needs, bins, cross);
}

void Sweep::drain(const BlockVisitor& take, const Halt& halt) {
    std::vector<Layer::Part>& parts = waiting_->parts();
    memory_.arena().for_each(parts.size(), [&](std::size_t part, Arena::Context&) {
        for_each_block(store_, parts[part].bin, take, halt);
        store_.release(parts[part].bin);
    });
}

void Sweep::discard() {
    waiting_->clear();
    arrived_->clear();
}

double Sweep::fraction() const {
    return finished() ? 1 : std::min(1.0, work_done_ / std::max(1.0, plan_.size().work));
}

SweepResult Sweep::result() const {
    SweepResult result;
    // The last layer has one profile, with no ends: one counter a block.
    const auto add = [&](const BlockHeader& header, std::span<const std::byte> counter) {
        BigCount cycles;
        mpz_import(cycles.get_mpz_t(), counter.size(), -1, 1, 0, 0, counter.data());
        result.cycles += cycles;
        result.check += header.check;
    };
    for (const Layer::Part& part : waiting_->parts()) for_each_block(store_, part.bin, add, Halt());
    if (result.cycles % big(Residue::modulus) != big(result.check.value())) throw_failed_check();
    return result;
}

}  // namespace ktour
