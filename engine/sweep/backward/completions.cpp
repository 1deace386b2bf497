#include "sweep/backward/completions.hpp"

#include <bit>
#include <numeric>

#include "sweep/store/packing.hpp"

namespace ktour {
namespace {

/// A sum of products of counters, kept by pairs of limbs in 192 bits each.
class ProductSum {
public:
    ProductSum(CounterFormat left, CounterFormat right)
        : left_(left), right_(right), sums_(static_cast<std::size_t>(left.limbs) * right.limbs) {}

    /// To the sum for two blocks of so many ends.
    template <class Word>
    void set(Counters left, const Word* right, int ends, const Divider& divider) {
        if (!divider.divides(ends)) {
            return with_word<std::uint64_t>(left.format, [&]<class Left>(Left) {
                multiply(reinterpret_cast<const Left*>(left.words), right, pairings[ends]);
            });
        }
        std::ranges::fill(sums_, Sum());
        std::vector<ProductSum> parts(ends - 1, *this);
        divider.for_parts(ends, [&](int part) {
            const std::size_t first = part * pairings[ends - 2];
            parts[part].set({left.words + first * left.format.bytes(), left.format},
                            right + first * right_.limbs, ends - 2, divider);
        });
        for (const ProductSum& part : parts) add(part);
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

    /// Here the halves of the products add up apart in 64 bits, with no carry, so it vectorises.
    template <class Left>
        requires(sizeof(Left) <= sizeof(std::uint32_t))
    void multiply(const Left* left, const std::uint32_t* right, std::size_t count) {
        sums_.front() = {};
        for (std::size_t first = 0; first < count; first += UINT32_MAX) {
            const std::size_t last = std::min<std::size_t>(count, first + UINT32_MAX);
            std::uint64_t lows = 0;
            std::uint64_t highs = 0;
            for (std::size_t r = first; r < last; ++r) {
                const std::uint64_t product = std::uint64_t{left[r]} * right[r];
                lows += product & UINT32_MAX;
                highs += product >> 32;
            }
            sums_.front().add((Wide{highs} << 32) + lows);
        }
    }

    CounterFormat left_;
    CounterFormat right_;
    std::vector<Sum> sums_;
};

/// In counters: the completions at two stages, and spare blocks for the workers.
std::uint64_t room_to_go_back(const ChunkLoad& load) {
    return 2 * load.peak + std::max(load.peak / 2, pairings[load.most_ends]) + aligned(1);
}

}  // namespace

// A state's completions are a sum of one counter for each transition out of it.
LegBack::LegBack(const LiveLeg& leg, std::vector<std::vector<bool>> wanted_exits, Runtime& of_run)
    : live(leg),
      wanted(std::move(wanted_exits)),
      origins(*leg.reached),
      runtime(of_run),
      sums(of_run.arena.threads()),
      departures_(leg.rows.size() - 1) {
    const std::vector<Stage>& stages = leg.reached->table.stages;
    std::vector<std::uint64_t> growth(stages.back().states.size(), 1);
    for (std::size_t s = stages.size() - 1; s > 0; --s) {
        auto& [first, all] = departures_[s - 1];
        first.resize(stages[s - 1].states.size() + 1);
        all.resize(stages[s].transitions.size());
        for (const Transition& edge : stages[s].transitions) ++first[edge.from];
        std::partial_sum(first.begin(), first.end(), first.begin());
        std::vector<std::uint64_t> before(stages[s - 1].states.size());
        for (std::uint32_t state = 0; state < growth.size(); ++state) {
            for (const Transition& edge : stages[s].into(state)) {
                before[edge.from] += growth[state];
                all[--first[edge.from]] = {state, &edge};
            }
        }
        growth = std::move(before);
        for (const std::uint64_t factor : growth)
            growth_bits_ = std::max(growth_bits_, static_cast<int>(std::bit_width(factor)));
    }
}

Bytes LegBack::room_for(const Layer& before, const Layer& after, std::size_t bin) const {
    if (before[bin].bytes() == 0 || after[bin].bytes() == 0) return 0;
    return BinIndex::room_for(before[bin]) + BinIndex::room_for(after[bin]) +
           ChunkStages::room_for(before, bin, live) +
           aligned(room_to_go_back(before.sorting().loads[bin]) *
                   format_for(after[bin].bits()).bytes());
}

template <class Edits>
class CompletionsWorker::ChunkBack {
public:
    using Word = typename Edits::Limb;
    using Block = HeldStage::Block;

    ChunkBack(CompletionsWorker& worker, LegBack& leg, const Edits& edits, CounterFormat format,
              std::uint64_t peak, std::span<std::byte> workspace)
        : beginnings_(worker.stages_),
          held_(worker.held_),
          leg_(leg),
          edits_(edits),
          format_(format),
          stages_(leg.live.reached->table.stages),
          chunk_(worker.stages_.ends()),
          starts_{workspace.data(), workspace.data() + peak * format.bytes()},
          loop_{leg.runtime, format, workspace.subspan(2 * peak * format.bytes()),
                [this](const Block& block) { return edits_.words(block.ends) * sizeof(Word); }} {}

    void run(std::span<const PackedBlock> completions) {
        unpack(completions);
        for (std::size_t stage = stages_.size() - 1; stage-- > 0;) {
            list(stage);
            loop_.run(held(stage).blocks(), [&](std::span<Block> blocks, std::byte* spare) {
                step_back(stage, blocks, words_at(spare));
                if (stage == 0) finish(blocks, words_at(spare));
            });
        }
    }

private:
    static Word* words_at(std::byte* start) { return reinterpret_cast<Word*>(start); }
    HeldStage& held(std::size_t stage) { return held_[stage % 2]; }
    LegSums& own_sums() { return leg_.sums[leg_.runtime.arena.worker()]; }

    void begin_stage(std::size_t stage) {
        held(stage).reset(stages_[stage].states.size());
        next_ = starts_[stage % 2];
    }
    Block& add(std::size_t stage, std::uint32_t state, int ends) {
        Block& block = held(stage).add(state, ends);
        block.words = std::exchange(next_, next_ + edits_.words(ends) * sizeof(Word));
        return block;
    }

    void unpack(std::span<const PackedBlock> completions) {
        const std::size_t last = stages_.size() - 1;
        begin_stage(last);
        for (std::uint32_t number = 0; number < completions.size(); ++number) {
            const Profile profile = completions[number].header().profile;
            const std::uint32_t state = leg_.origins.state_of(profile);
            if (beginnings_.block(last, state).words != nullptr)
                add(last, state, profile.ends()).packed = number;
        }
        BlockLoop{leg_.runtime, format_}.for_each(
            held(last).blocks(), [&](Block& block, std::byte*) {
                unpack_block(Write::assign, words_at(block.words), completions[block.packed],
                             format_, edits_.divider());
            });
    }

    /// Visits each transition from a state to a block of the next stage's completions.
    template <class Visit>
    void for_each_output(std::size_t stage, std::uint32_t state, const Visit& visit) {
        for (const auto [to, edge] : leg_.out_of(stage, state)) {
            const Block* const after = held(stage + 1).find(to);
            if (after != nullptr && !(edge->edit == Edit::join &&
                                      chunk_.closes_early(stage + 1, stages_[stage + 1], to)))
                visit(*edge, *after);
        }
    }

    void list(std::size_t stage) {
        begin_stage(stage);
        for (const Block& begun : beginnings_[stage].blocks()) {
            bool goes_on = false;
            for_each_output(stage, begun.state, [&](const auto&, const auto&) { goes_on = true; });
            if (goes_on) add(stage, begun.state, begun.ends);
        }
    }

    void step_back(std::size_t stage, std::span<Block> blocks, Word* spare) {
        const std::vector<bool>& wanted = leg_.wanted[stage];
        const auto is_wanted = [&](std::uint8_t exit) { return exit != no_exit && wanted[exit]; };
        ProductSum product(beginnings_.format(), format_);
        std::vector<ProductSum> sums(wanted.size(), product);
        for (const Block& block : blocks) {
            Word* const out = words_at(block.words);
            Write write = Write::assign;
            for_each_output(stage, block.state, [&](const Transition& edge, const Block& after) {
                const bool counts = std::ranges::any_of(edge.exits, is_wanted);
                Word* const own = counts && write == Write::add ? spare : out;
                undo(edge, own == out ? write : Write::assign, own, words_at(after.words),
                     after.ends);
                write = Write::add;
                if (!counts) return;
                product.set(beginnings_.block(stage, block.state), own, block.ends,
                            edits_.divider());
                for (const std::uint8_t exit : edge.exits) {
                    if (is_wanted(exit)) sums[exit].add(product);
                }
                if (own != out) edits_.keep(Write::add, out, own, block.ends);
            });
        }
        for (std::size_t exit = 0; exit < wanted.size(); ++exit) {
            if (wanted[exit]) own_sums().through[{stage, exit}] += sums[exit].value();
        }
    }

    /// For blocks of the first stage.
    void finish(std::span<Block> blocks, Word* spare) {
        ProductSum product(beginnings_.format(), format_);
        ProductSum all = product;
        for (const Block& block : blocks) {
            product.set(beginnings_.block(0, block.state), words_at(block.words), block.ends,
                        edits_.divider());
            all.add(product);
            if (leg_.earlier_layer != nullptr)
                deliver(chunk_.chunk() | stages_[0].states[block.state], words_at(block.words),
                        spare);
        }
        own_sums().all += all.value();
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

    void deliver(Profile profile, Word* words, Word* spare) {
        for (const std::optional<Origin>& origin : leg_.earlier_origins->of(profile)) {
            if (!origin) continue;
            if (origin->mirrored && profile.ends() > 2)
                edits_.renumber(words, spare, profile.ends(), *origin->mirrored);
            add_block(*leg_.earlier_layer, {origin->profile, Residue()}, words, spare, format_,
                      edits_.divider());
        }
    }

    const ChunkStages& beginnings_;
    std::array<HeldStage, 2>& held_;
    LegBack& leg_;
    const Edits& edits_;
    CounterFormat format_;
    const std::vector<Stage>& stages_;
    const ChunkEnds& chunk_;
    /// Where the even and the odd stages lie, and the next block of the one being listed.
    const std::array<std::byte*, 2> starts_;
    std::byte* next_ = nullptr;
    const BlockLoop loop_;
};

void CompletionsWorker::run(LegBack& leg, const Layer& before, Layer& after, std::size_t bin,
                            std::span<std::byte> workspace) {
    workspace = beginnings_.make(before, bin, *leg.live.reached->from, workspace, leg.runtime);
    workspace = completions_.make(after, bin, *leg.live.reached->from, workspace, leg.runtime);
    for (std::uint32_t chunk = beginnings_.first_chunk(); chunk < beginnings_.end_chunk();
         ++chunk) {
        const ChunkBlocks completions = completions_[chunk];
        if (completions.blocks.empty() || beginnings_[chunk].blocks.empty()) continue;
        const ChunkLoad& load = leg.live.loads[chunk];
        const CounterFormat format = leg.format_for(completions.bits());
        const Bytes own = aligned(room_to_go_back(load) * format.bytes());
        stages_.make(leg.live, before, beginnings_[chunk], workspace.data() + own, leg.runtime);
        with_edits(format, Divider(leg.runtime), [&]<class Edits>(const Edits& edits) {
            ChunkBack<Edits>(*this, leg, edits, format, load.peak, workspace.first(own))
                .run(completions.blocks);
        });
    }
    after.clear(bin);
}

}  // namespace ktour
