// A count with all its details: exact integers, counts by start, checks and costs.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ktour/ktour.hpp"

namespace ktour {

using BigCount = mpz_class;
using Bytes = std::uint64_t;

/// Thrown when a method cannot do a count with this machine's memory and disk, or at all.
class OutOfReach : public Error {
public:
    using Error::Error;
};

struct MoveCount {
    Move move;
    BigCount count;
};

/// The distinct tours whose symmetries are exactly those of one group.
struct ShapeCount {
    /// Such as "none", "half-turn" or "left-right or top-bottom".
    std::string symmetries;
    /// How many the group has, the identity included.
    int order = 1;
    BigCount count;
};

struct Answer {
    BigCount count;
    /// For Breakdown::by_start: row by row, with 0 on holes.
    std::vector<BigCount> by_start{};
    /// For Breakdown::by_move: every move that is not forbidden, in reading order.
    std::vector<MoveCount> by_move{};
    /// For Convention::distinct by a sweep or by halves.
    std::vector<ShapeCount> shapes{};
};

/// One independent part of a count by halves.
struct SliceCount {
    /// For each square that is sliced on, how many of its moves lead into the first half.
    std::string pattern;
    /// How many patterns have this count, by symmetry.
    int times = 1;
    BigCount count{};
    /// Whether its mirror image was counted too, and agreed.
    bool rechecked = false;
};

/// A count is one or more terms: smaller counts that are made in turn and then combined.
struct TermResult {
    BigCount value;
    BigCount tries{};
    std::uint64_t tasks = 0;
    int split_depth = 0;
    /// A digest of how the term was divided, which all of its shards share.
    std::uint64_t division = 0;
    /// The residue modulo 2^61 - 1 that a sweep carried beside `value` and found to match.
    /// Halves have none: nothing is carried through their join.
    std::optional<std::uint64_t> check{};
    /// For a count by halves: `value` is the sum of these, each so many times.
    std::vector<Square> sliced_on{};
    std::vector<SliceCount> slices{};
};

/// What one thread did.
struct WorkerLoad {
    std::uint64_t tasks = 0;
    /// How often it took work that another thread had set aside.
    std::uint64_t steals = 0;
    Seconds busy{0};
};

/// The figures of a progress line.
struct Status {
    enum class Phase {
        planning,
        searching,
        sweeping,
        making_a_base,
        slicing,
        tabulating,
        sampling,
        drawing
    };

    Phase phase = Phase::searching;
    Progress progress{};
    /// Tasks for a search, squares for a sweep or a base, and then slices, in the current term.
    /// Boards for a table, runs for sampling, and tours for drawing. The total is 0 while unknown.
    std::uint64_t done = 0;
    std::uint64_t total = 0;
    /// Found so far in the current term. Never a result.
    BigCount tours{};
    BigCount tries{};
    double tries_per_second = 0;
    /// The size of the scratch files.
    Bytes on_disk = 0;
};

/// What a sweep did with its scratch files.
struct ScratchUse {
    Bytes peak = 0;
    Bytes written = 0;
    Bytes read = 0;
    std::uint64_t transfers = 0;

    /// For another file, which was not in use at the same time.
    void add(const ScratchUse& other) {
        *this = {peak > other.peak ? peak : other.peak, written + other.written, read + other.read,
                 transfers + other.transfers};
    }
};

struct Report {
    Outcome outcome = Outcome::stopped;
    /// Only for a whole count that is complete.
    std::optional<Answer> answer{};
    /// It stays `automatic` if a proof settled the count, or if the run stopped before the choice.
    Method method = Method::automatic;
    int threads = 0;
    CpuPath cpu_path = CpuPath::portable;
    Shard shard{};
    Numbering numbering = Numbering::latest;
    /// If set, the answer is of this slice alone.
    std::optional<std::string> slice{};
    /// The finished terms.
    std::vector<TermResult> terms{};
    /// Where the run stood at its end.
    Status status{};

    // These are over all terms, finished or not, and over all runs from the same checkpoint.
    BigCount tries{};
    std::uint64_t tasks = 0;
    int split_depth = 0;
    Seconds wall{0};
    Seconds cpu{0};

    // These are of this run alone.
    std::vector<WorkerLoad> loads{};
    /// The longest chain of work in which each piece had to wait for the one before.
    Seconds longest_chain{0};
    ScratchUse scratch{};
};

/// How many slices of its finished terms were rechecked.
[[nodiscard]] int slices_rechecked(const Report& report);

/// As `count`, with the whole report. This one also counts a shard.
[[nodiscard]] Report run_count(const Problem& problem, const Options& options = {});

/// As `for_each_tour`, with the whole report.
Report run_listing(const Problem& problem, const std::function<bool(Tour)>& visit,
                   const Options& options = {});

}  // namespace ktour
