// ktour: counts and lists every tour of a board by a knight or another leaper.
//
// The library has no global state, prints nothing and installs no signal handler. Any number of
// counts may run at once. Callbacks are called on the thread that called the library.
//
// This header is enough to count and to list. The others beside it have the rest: report.hpp,
// events.hpp, estimate.hpp, shards.hpp, boards.hpp, tours.hpp, text.hpp and system.hpp.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/problem.hpp"

namespace ktour {

using Seconds = std::chrono::duration<double>;

enum class Method {
    automatic,  ///< the one that is expected to finish first
    search,     ///< visits the tours, with forced moves, dead-end cuts and symmetry
    sweep,      ///< counts across the board without visiting; cannot list, or use mid-tour clues
    naive,      ///< walks every path from every start; the reference for small boards
    halves,     ///< sweeps both halves of the board and joins them, a slice at a time
};

struct Progress {
    /// From 0 to 1.
    double fraction = 0;
    /// With the time of earlier runs from the same checkpoint.
    Seconds elapsed{0};
    /// Nothing until it can be told.
    std::optional<Seconds> remaining{};
};

/// Part `index` of `count`, from 1. A whole count is part 1 of 1.
struct Shard {
    static constexpr int max_count = 1'000'000;

    int index = 1;
    int count = 1;
    friend bool operator==(const Shard&, const Shard&) = default;
};

/// The version of the rules that divide a count into tasks and shards.
enum class Numbering { first = 1, second = 2, latest = second };

/// The instructions that the hot loops are compiled for.
enum class CpuPath { portable, avx2 };

class Observer;

struct Options {
    static constexpr int max_threads = 1024;
    static constexpr int max_split_depth = 1024;

    Method method = Method::automatic;
    /// From 1 to 1024. The default is what the caller's TBB arena and CPU quota allow. A
    /// tbb::global_control of the caller's always caps it, and beyond 8 threads so does a budget of
    /// under 8 MiB for each.
    std::optional<int> threads{};
    /// The branching decisions in each prefix task. With `automatic` it selects the search.
    std::optional<int> split_depth{};
    /// The budget in bytes. The default is four fifths of what is available at the start, so give
    /// each count its own when several large ones run at once.
    std::optional<std::uint64_t> memory{};
    /// Where the sweep may spill. The default is $TMPDIR, or /var/tmp.
    std::filesystem::path scratch{};
    /// A count saves to this file as it goes, and resumes from it if it exists.
    std::filesystem::path checkpoint{};
    /// The default is a minute, or longer for a sweep whose layers are slow to write.
    std::optional<Seconds> checkpoint_every{};
    std::optional<Seconds> time_limit{};
    std::stop_token stop{};
    /// Called many times a second. An exception from it stops the run and is passed on.
    std::function<void(const Progress&)> on_progress{};
    /// The part to count, for `run_count`; see <ktour/shards.hpp>.
    Shard shard{};
    /// The default is the checkpoint's, or else the latest.
    std::optional<Numbering> numbering{};
    /// The default is the fastest that this processor has.
    std::optional<CpuPath> cpu{};
    /// Told what happens, a failed save included; see <ktour/events.hpp>.
    Observer* observer = nullptr;

    // These four are for Method::halves. With `automatic`, each selects it.
    /// The squares between the halves by which the count is sliced. The default is up to four.
    std::optional<std::vector<Square>> slice_on{};
    /// A folder in which shards keep, and find, the layer that all slices start from.
    std::filesystem::path base_folder{};
    /// How many slices, drawn at random, to count again through their mirror images.
    unsigned rechecks = 0;
    /// Counts only the slice of this pattern: a digit from 0 to 2 for each square that is sliced
    /// on.
    std::optional<std::string> slice{};
};

enum class Outcome {
    complete,
    stopped,      ///< by the stop token, or by a visitor that returned false
    out_of_time,  ///< by the time limit
};

struct Result {
    Outcome outcome = Outcome::stopped;
    /// The exact count in decimal, of any length. Present only when the outcome is `complete`.
    std::optional<std::string> count{};
    /// The method that ran. It stays `automatic` if an argument settled the count without one.
    Method method = Method::automatic;
};

/// Counts the tours. Throws Error for bad input, and when memory or disk will not do.
[[nodiscard]] Result count(const Problem& problem, const Options& options = {});

/// Calls `visit` once for each tour that `count` counts, in no fixed order, until it returns false.
/// The tour is valid only during the call. The board may have at most 1024 squares.
Result for_each_tour(const Problem& problem, const std::function<bool(Tour)>& visit,
                     const Options& options = {});

/// Such as "1.0.0".
[[nodiscard]] std::string_view version();

}  // namespace ktour
