#include "sweep/backward/completions.hpp"

#include <bit>

#include "sweep/kernel/sparse_block.hpp"

namespace ktour {
namespace {

/// A sum of products of counters, kept by pairs of limbs in 192 bits each.
class ProductSum {
public:
    ProductSum(CounterFormat left, CounterFormat right)
        : left_(left), right_(right), sums_(static_cast<std::size_t>(left.limbs) * right.limbs) {}

    template <class Word>
    void set(const std::byte* left, const Word* right, std::size_t count) {
        if (left_.word_bytes == 4)
            return multiply(reinterpret_cast<const std::uint32_t*>(left), right, count);
        multiply(reinterpret_cast<const std::uint64_t*>(left), right, count);
    }

    void add(const ProductSum& other) {
        for (std::size_t i = 0; i < sums_.size(); ++i) {
            sums_[i].add(other.sums_[i].low);
            sums_[i].high += other.sums_[i].high;
        }
    }

    [[nodiscard]] BigCount value() const {
        BigCount total;
        for (std::size_t i = 0; i < sums_.size(); ++i) {
            const std::size_t bytes =
                i / right_.limbs * left_.limb_bytes + i % right_.limbs * right_.limb_bytes;
            total += ((big(sums_[i].high) << 128) + big(sums_[i].low)) << 8 * bytes;
        }
        return total;
    }

private:
    struct Sum {
        Wide low = 0;
        std::uint64_t high = 0;

        void add(Wide value) {
            low += value;
            high += low < value ? 1 : 0;
        }
    };

    template <class Left, class Right>
    void multiply(const Left* left, const Right* right, std::size_t count) {
        const std::size_t lefts = left_.limbs;
        const std::size_t rights = right_.limbs;
        for (std::size_t i = 0; i < sums_.size(); ++i) {
            Sum sum;
            for (std::size_t r = 0; r < count; ++r)
                sum.add(Wide{left[r * lefts + i / rights]} * right[r * rights + i % rights]);
            sums_[i] = sum;
        }
    }

    CounterFormat left_;
    CounterFormat right_;
    std::vector<Sum> sums_;
};

}  // namespace

// A state's completions are a sum of one counter for each transition out of it.
LegBack::LegBack(const LiveLeg& leg, std::vector<std::vector<bool>> wanted_exits)
    : live(leg), wanted(std::move(wanted_exits)), origins(*leg.reached) {
    const std::vector<Stage>& stages = leg.reached->table.stages;
    int most_ends = 0;
    for (const Stage& stage : stages) {
        for (const int ends : stage.ends) most_ends = std::max(most_ends, ends);
    }
    const ProfileSet& set = *leg.reached->from;
    most_ends += set.rows.empty() ? 0 : set.ends_of_group(set.rows.size() - 1);
    largest_block_ = pairings[std::min(most_ends - most_ends % 2, max_slots)];

    std::vector<std::uint64_t> growth(stages.back().states.size(), 1);
    for (std::size_t s = stages.size() - 1; s > 0; --s) {
        std::vector<std::uint64_t> before(stages[s - 1].states.size());
        for (std::size_t state = 0; state < growth.size(); ++state) {
            for (const Transition& edge : stages[s].into(state)) before[edge.from] += growth[state];
        }
        growth = std::move(before);
        for (const std::uint64_t factor : growth)
            growth_bits_ = std::max(growth_bits_, static_cast<int>(std::bit_width(factor)));
    }
}

// Beside the stages there are the completions at two of them, and two spare blocks.
Bytes LegBack::room_for(const Layer& before, const Layer& after, std::size_t bin) const {
    if (before[bin].bytes() == 0 || after[bin].bytes() == 0) return 0;
    const std::uint64_t peak = before.sorting().loads[bin].peak;
    return BinIndex::room_for(before[bin]) + BinIndex::room_for(after[bin]) +
           ChunkStages::room_for(before, bin, live) +
           aligned(2 * (peak + std::min(peak, largest_block_)) *
                   format_for(after[bin].bits()).bytes());
}

template <class Edits>
class CompletionsWorker::ChunkBack {
public:
    using Word = typename Edits::Limb;

    ChunkBack(CompletionsWorker& worker, const LegBack& leg, const Edits& edits,
              CounterFormat format, std::uint64_t peak, std::byte* workspace)
        : worker_(worker),
          leg_(leg),
          edits_(edits),
          format_(format),
          stages_(leg.live.reached->table.stages),
          chunk_(worker.stages_.ends()),
          product_(worker.stages_.format(), format) {
        words_[0] = reinterpret_cast<Word*>(workspace);
        words_[1] = words_[0] + peak * edits.limbs();
        spare_ = words_[1] + peak * edits.limbs();
        second_spare_ = spare_ + std::min(peak, leg.largest_block()) * edits.limbs();
    }

    void run(std::span<const PackedBlock> completions, const Halt& halt) {
        const std::size_t last = stages_.size() - 1;
        blocks(last).reset(stages_[last].states.size());
        for (const PackedBlock packed : completions) {
            const BlockHeader header = packed.header();
            const std::uint32_t state = leg_.origins.state_of(header.profile);
            if (worker_.stages_.block(last, state) == nullptr) continue;
            blocks(last).add(state, edits_.words(header.profile.ends()));
            unpack_block(Write::assign, block(last, state), header, packed.counters().data(),
                         format_);
        }
        for (std::size_t stage = last; stage > 0; --stage) step_back(stage, halt);
        ProductSum all(worker_.stages_.format(), format_);
        for (const std::uint32_t state : blocks(0).present()) {
            const int ends = chunk_.of(stages_[0], state);
            product_.set(worker_.stages_.block(0, state), block(0, state), pairings[ends]);
            all.add(product_);
            if (leg_.earlier_layer != nullptr)
                deliver(chunk_.chunk() | stages_[0].states[state], block(0, state));
        }
        worker_.sums_.all += all.value();
    }

private:
    StageBlocks& blocks(std::size_t stage) { return worker_.blocks_[stage % 2]; }
    Word* block(std::size_t stage, std::uint32_t state) {
        return words_[stage % 2] + blocks(stage)[state].offset;
    }

    void step_back(std::size_t s, const Halt& halt) {
        const std::vector<bool>& wanted = leg_.wanted[s - 1];
        std::vector<ProductSum> sums(wanted.size(), ProductSum(worker_.stages_.format(), format_));
        const auto is_wanted = [&](std::uint8_t exit) { return exit != no_exit && wanted[exit]; };
        blocks(s - 1).reset(stages_[s - 1].states.size());
        for (const std::uint32_t state : blocks(s).present()) {
            halt.check();
            const bool closes_early = chunk_.closes_early(s, stages_[s], state);
            const int ends = chunk_.of(stages_[s], state);
            for (const Transition& edge : stages_[s].into(state)) {
                const std::byte* const beginnings = worker_.stages_.block(s - 1, edge.from);
                if (beginnings == nullptr || (closes_early && edge.edit == Edit::join)) continue;
                const int ends_before = chunk_.of(stages_[s - 1], edge.from);
                const Write write = blocks(s - 1)[edge.from].offset == StageBlocks::absent
                                        ? Write::assign
                                        : Write::add;
                if (write == Write::assign) blocks(s - 1).add(edge.from, edits_.words(ends_before));
                Word* const out = block(s - 1, edge.from);
                const bool counts = std::ranges::any_of(edge.exits, is_wanted);
                Word* const own = counts && write == Write::add ? spare_ : out;
                undo(edge, own == out ? write : Write::assign, own, block(s, state), ends);
                if (!counts) continue;
                product_.set(beginnings, own, pairings[ends_before]);
                for (const std::uint8_t exit : edge.exits) {
                    if (is_wanted(exit)) sums[exit].add(product_);
                }
                if (own != out) edits_.keep(Write::add, out, own, ends_before);
            }
        }
        for (std::size_t exit = 0; exit < wanted.size(); ++exit) {
            if (wanted[exit]) worker_.sums_.through[{s - 1, exit}] += sums[exit].value();
        }
    }

    /// The transpose of `apply_edit`.
    void undo(const Transition& edge, Write write, Word* out, const Word* in, int ends) const {
        const int i = chunk_.number(edge.first);
        const int j = chunk_.number(edge.second);
        if (edge.edit == Edit::move) {
            edits_.move(write, out, in, ends, j, i);
        } else if (edge.edit == Edit::keep || ends == 0) {
            edits_.keep(write, out, in, ends);
        } else if (edge.edit == Edit::insert) {
            edits_.uninsert(write, out, in, ends, i, j);
        } else {
            edits_.unjoin(write, out, in, ends + 2, i, j);
        }
    }

    void deliver(Profile profile, Word* words) {
        Word* spare = spare_;
        for (const std::optional<Origin>& origin : leg_.earlier_origins->of(profile)) {
            if (!origin) continue;
            if (origin->mirrored && profile.ends() > 2)
                edits_.renumber(words, spare, profile.ends(), *origin->mirrored);
            BlockHeader header{origin->profile, Residue()};
            const auto counters = pack_block(header, words, second_spare_, format_);
            if (header.bits > 0) leg_.earlier_layer->add(header, counters);
        }
    }

    CompletionsWorker& worker_;
    const LegBack& leg_;
    const Edits& edits_;
    CounterFormat format_;
    const std::vector<Stage>& stages_;
    const ChunkEnds& chunk_;
    ProductSum product_;
    std::array<Word*, 2> words_{};
    Word* spare_ = nullptr;
    Word* second_spare_ = nullptr;
};

void CompletionsWorker::run(const LegBack& leg, const Layer& before, Layer& after, std::size_t bin,
                            std::byte* workspace, const Halt& halt) {
    workspace = beginnings_.make(before, bin, *leg.live.reached->from, workspace);
    workspace = completions_.make(after, bin, *leg.live.reached->from, workspace);
    after.clear(bin);
    for (std::uint32_t chunk = beginnings_.first_chunk(); chunk < beginnings_.end_chunk();
         ++chunk) {
        const ChunkBlocks completions = completions_[chunk];
        if (completions.blocks.empty() || beginnings_[chunk].blocks.empty()) continue;
        const std::uint64_t peak = leg.live.loads[chunk].peak;
        const CounterFormat format = leg.format_for(completions.bits());
        const Bytes own =
            aligned(2 * (peak + std::min(peak, leg.largest_block())) * format.bytes());
        stages_.make(leg.live, before, beginnings_[chunk], workspace + own, halt);
        with_edits(format, [&]<class Edits>(const Edits& edits) {
            ChunkBack<Edits>(*this, leg, edits, format, peak, workspace)
                .run(completions.blocks, halt);
        });
    }
}

}  // namespace ktour
