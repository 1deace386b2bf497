#include "sweep/pass/chunk_stepper.hpp"

#include "sweep/store/packing.hpp"

namespace ktour {
namespace {

void add_to_bound(HeldStage::Block& block, Wide term) {
    block.most =
        static_cast<std::uint64_t>(std::min<Wide>(block.most + term, HeldStage::unbounded));
}

bool fits_words(const HeldStage& stage) {
    return std::ranges::count(stage.blocks(), HeldStage::unbounded, &HeldStage::Block::most) == 0;
}

}  // namespace

ChunkStepper::ChunkStepper(const LiveLeg& leg, const ChunkBlocks& packed, CounterFormat format,
                           bool leaves_blocks, HeldStages& stages, Runtime& runtime)
    : leg_(leg),
      packed_(packed),
      format_(format),
      stages_(stages),
      divider_(runtime),
      ends_(*leg.reached->leg, leg.reached->from->chunks[packed.chunk]) {
    list_first(leaves_blocks);
    for (std::size_t stage = 1; stage < leg.rows.size(); ++stage) list_next(stage);
    if (format.limbs > 1 &&
        std::ranges::all_of(std::span(stages).first(leg.rows.size()), fits_words))
        format_ = CounterFormat::word_for(HeldStage::unbounded);
}

void ChunkStepper::list_first(bool leaves_blocks) {
    const ProfileSet& set = *leg_.reached->from;
    HeldStage& first = stages_.front();
    first.reset(set.states.size());
    leg_.rows.front()[packed_.chunk / group_size].for_each_of(packed_.chunk, [&](auto state) {
        first.add(state, ends_.of(leg_.reached->table.stages.front(), state));
    });
    for (std::uint32_t number = 0; number < packed_.blocks.size(); ++number) {
        const BlockHeader header = packed_.blocks[number].header();
        const std::uint32_t state = set.states.find(header.profile.within(set.touched));
        const Block* const found = state == ProfileIndex::absent ? nullptr : first.find(state);
        if (found == nullptr && !leaves_blocks) throw_damaged_layer();
        if (found == nullptr) continue;
        Block& block = first.blocks()[found - first.blocks().data()];
        packed_.links[number] = std::exchange(block.packed, number);
        block.check += header.check;
        add_to_bound(block, (Wide{1} << std::min(header.bits, 64U)) - 1);
    }
    first.keep_if([](const Block& block) { return block.packed != HeldStage::none; });
}

template <class Visit>
void ChunkStepper::for_each_input(std::size_t stage, std::uint32_t state,
                                  const Visit& visit) const {
    const Stage& table = leg_.reached->table.stages[stage];
    const bool closes_early = ends_.closes_early(stage, table, state);
    for (const Transition& edge : table.into(state)) {
        const Block* const from = stages_[stage - 1].find(edge.from);
        if (from != nullptr && !(closes_early && edge.edit == Edit::join)) visit(edge, *from);
    }
}

void ChunkStepper::list_next(std::size_t stage) {
    const Stage& table = leg_.reached->table.stages[stage];
    stages_[stage].reset(table.states.size());
    leg_.rows[stage][packed_.chunk / group_size].for_each_of(packed_.chunk, [&](auto state) {
        Block* block = nullptr;
        for_each_input(stage, state, [&](const Transition& edge, const Block& from) {
            if (block == nullptr) block = &stages_[stage].add(state, ends_.of(table, state));
            // A join adds up one counter for each end that is left.
            add_to_bound(
                *block, Wide{from.most} * (edge.edit == Edit::join ? std::max(1, block->ends) : 1));
        });
    });
}

Bytes ChunkStepper::spare_for(std::size_t stage, const Block& block) const {
    Bytes most = 0;
    if (stage == 0) return most;
    for_each_input(stage, block.state, [&](const Transition&, const Block& from) {
        if (from.words == nullptr) most = std::max(most, bytes_of(from));
    });
    return most;
}

template <class Word>
void ChunkStepper::unpack(const Block& block, Word* out) const {
    const CounterFormat format = format_of(block);
    if (block.parked != nullptr)
        return unpack_block(Write::assign, out, PackedBlock(*block.parked), format, divider_);
    Write write = Write::assign;
    for (std::uint32_t next = block.packed; next != HeldStage::none; next = packed_.links[next]) {
        unpack_block(std::exchange(write, Write::add), out, packed_.blocks[next], format, divider_);
    }
}

void ChunkStepper::fill(std::size_t stage, Block& block, std::byte* out, std::byte* spare) const {
    with_block_edits(format_of(block), divider_, [&]<class Edits>(const Edits& edits) {
        using Word = typename Edits::Limb;
        Word* const words = reinterpret_cast<Word*>(out);
        if (stage == 0) return unpack(block, words);
        Write write = Write::assign;
        for_each_input(stage, block.state, [&](const Transition& edge, const Block& from) {
            const bool is_held = from.words != nullptr;
            if (!is_held && from.parked == nullptr && from.packed == HeldStage::none) return;
            block.check += from.check;
            const auto apply = [&]<class In>(In) {
                In* const in = reinterpret_cast<In*>(is_held ? from.words : spare);
                if (!is_held) unpack(from, in);
                return apply_edit(edits, ends_, edge, std::exchange(write, Write::add), words, in,
                                  block.ends);
            };
            if constexpr (Edits::has_one_limb) {
                block.check -= with_word<Word>(format_of(from), apply);
            } else {
                block.check -= apply(Word{});
            }
        });
        if (write == Write::assign) edits.clear(words, block.ends);
    });
}

}  // namespace ktour
