// Getting a half's base: from its file if there is one, and otherwise by a pass.
#pragma once

#include "ktour/system.hpp"
#include "methods/sweeping.hpp"
#include "runtime/file.hpp"
#include "sweep/halves/halves_forecast.hpp"
#include "sweep/halves/join.hpp"

namespace ktour {

/// What all the passes of a count by halves share.
struct HalvesContext {
    const Setting& setting;
    const Cut& cut;
    const Slicing& slicing;
    const HalvesForecast& forecast;
    Storage& storage;
    /// For the bases.
    Gauge& gauge;
};

class BaseMaker {
public:
    /// `wanted` is the part of the base that this count needs. It goes on from what `saved` has of
    /// this base, unless that is null.
    BaseMaker(const HalvesContext& context, Side side, Filter wanted, const SavedUnit* saved);

    /// Takes the base from its file, if there is one. Throws Error if that is damaged, and Halted.
    bool find_file();
    /// Makes the route, unless it has the base or a route already. Throws Halted and OutOfReach.
    void prepare();
    /// Works until it has the base, or until `pause` is requested. The gauge goes up to that
    /// fraction. Throws Halted.
    void advance(const Halt& pause, double fraction_at_end);

    [[nodiscard]] const std::optional<Source>& base() const { return base_; }

    /// For how long it has been writing its file; 0 if it is not. Any thread may call this.
    [[nodiscard]] Seconds time_writing() const;

    /// Of the bins that have this part of the finished base.
    [[nodiscard]] Bytes bytes_in(const Filter& part) const;
    /// Says that one more slice will read that part of the base, or that one has read it. A part
    /// that none will read leaves the memory. Any thread may release a part.
    void expect(const Filter& part);
    void release(const Filter& part);
    /// Once all are expected.
    void drop_unexpected();

    /// Adds what is in no file yet.
    void save_into(SavedUnit& unit) const;
    /// The file that goes with the checkpoint; empty if there is no checkpoint.
    [[nodiscard]] const std::filesystem::path& own_file() const { return own_file_; }
    /// How many squares it has finished once it is made.
    [[nodiscard]] int squares() const { return half_.base; }

private:
    [[nodiscard]] Source read(const std::filesystem::path& path, std::uint64_t identity) const;
    void write();
    /// False if `pause` is requested while another run is making the shared file.
    bool wait_for_lock(const Halt& pause);
    void unlock();

    const HalvesContext& context_;
    const Half& half_;
    const std::string role_;
    const Slots sliced_;
    const Filter wanted_;
    /// Of the whole base, which other runs can share, and of the wanted part.
    const std::uint64_t whole_identity_;
    const std::uint64_t part_identity_;
    std::filesystem::path shared_file_;
    std::filesystem::path own_file_;
    bool makes_whole_;
    /// An empty file whose lock tells other runs to wait. Without locks, each makes the base.
    std::optional<File> lock_;

    std::vector<Source> sources_;
    std::shared_ptr<const Route> route_;
    std::optional<Pass> pass_;
    std::optional<Source> base_;
    /// The base again, if it was made here; and how many slices will still read each of its bins.
    std::shared_ptr<Layer> layer_;
    std::vector<std::atomic<int>> readers_;
    /// Whether a checkpoint must hold the base itself, as its file could not be written.
    bool lacks_file_ = false;
    const Stopwatch clock_;
    std::atomic<Seconds> writing_since_{Seconds::max()};
};

}  // namespace ktour
