#include "methods/base_maker.hpp"

#include <fcntl.h>

#include <thread>

#include "runtime/digest.hpp"
#include "runtime/write_once.hpp"
#include "stored/archive.hpp"
#include "stored/released.hpp"
#include "sweep/halves/base.hpp"

namespace ktour {
namespace {

namespace fs = std::filesystem;

std::string name_of_base(const fs::path& path) { return "the base '" + path.string() + "'"; }
fs::path lock_of(const fs::path& path) { return path.string() + ".ktour-new"; }

fs::path base_file(const fs::path& start, std::uint64_t identity) {
    return start.string() + hex(identity) + ".base";
}

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return !path.empty() && fs::exists(path, ignored);
}

}  // namespace

BaseMaker::BaseMaker(const HalvesContext& context, Side side, Filter wanted, const SavedUnit* saved)
    : context_(context),
      half_(context.cut[side]),
      role_(side == Side::upper ? "upper base" : "lower base"),
      sliced_(context.slicing.base_slots(side)),
      wanted_(std::move(wanted)),
      whole_identity_(identity_of(half_, sliced_, nullptr)),
      part_identity_(identity_of(half_, sliced_, &wanted_)) {
    const Setting& setting = context.setting;
    const fs::path& folder = setting.options.base_folder;
    if (!folder.empty()) shared_file_ = base_file(folder / "ktour-", whole_identity_);
    if (!setting.files.empty()) own_file_ = base_file(setting.files, part_identity_);
    std::optional<std::uint64_t> begun;
    if (saved != nullptr && saved->state.contains(role_)) begun = digest_from(saved->state[role_]);
    if (begun == whole_identity_ || begun == part_identity_)
        sources_ = saved->sources(role_, half_.order);
    // Layers that were pruned for some slices cannot give the rest.
    makes_whole_ = !folder.empty() && begun != part_identity_;
    if (sources_.empty()) sources_ = {first_layer()};
}

bool BaseMaker::find_file() {
    if (is_there(shared_file_)) {
        base_ = read(shared_file_, whole_identity_);
    } else if (is_there(own_file_)) {
        base_ = read(own_file_, part_identity_);
    } else {
        return false;
    }
    pass_.reset();
    route_.reset();
    sources_.clear();
    return true;
}

Source BaseMaker::read(const fs::path& path, std::uint64_t identity) const {
    const auto file = std::make_shared<const File>(path, O_RDONLY, name_of_base(path));
    const std::optional<int> format = format_of(*file);
    try {
        const SavedUnit unit =
            format ? read_archive(file)["base"]
                   : read_released_base(file, position_of({nullptr, half_.base}, half_.order),
                                        sliced_);
        check_division(unit, identity);
        const Source base = unit.sources("base", half_.order).at(0);
        if (base.turn != half_.base) throw Unfit();
        read_through(base, &wanted_, context_.storage.runtime);
        return base;
    } catch (const Halted&) {
        throw;
    } catch (const std::exception&) {
        throw Error(file->name() +
                    " is damaged, or is not this base: remove it, and it is made again");
    }
}

void BaseMaker::prepare() {
    if (base_ || route_) return;
    Course course{half_.order, sources_, half_.base};
    if (!makes_whole_) course.filters[half_.base] = wanted_;
    route_ = whole_route(course, context_.forecast.touched, context_.storage.runtime);
}

void BaseMaker::advance(const Halt& pause, double fraction_at_end) {
    if (makes_whole_ && !wait_for_lock(pause)) return;
    if (find_file()) return unlock();
    prepare();
    if (!pass_) {
        Storage& storage = context_.storage;
        pass_.emplace(
            route_, std::exchange(sources_, {}), storage,
            PassOptions{stopping_of(context_.setting), by_patterns(sliced_, storage.paging.bins),
                        &context_.gauge, fraction_at_end});
    }
    if (!pass_->advance(pause)) return;
    base_ = pass_->layer_as_source();
    layer_ = pass_->layer();
    layer_->set_needed(Needed::late);
    readers_ = std::vector<std::atomic<int>>(layer_->bins());
    pass_.reset();
    route_.reset();
    write();
    unlock();
}

void BaseMaker::write() {
    const fs::path& path = makes_whole_ ? shared_file_ : own_file_;
    if (path.empty()) return;
    SavedUnit unit{{{"division", hex(makes_whole_ ? whole_identity_ : part_identity_)}}};
    unit.add("base", {&*base_, 1}, half_.order);
    std::string failure;
    writing_since_ = clock_.elapsed();
    try {
        write_once(path, name_of_base(path), [&](const File& draft) {
            write_archive(draft, {{"base", unit}}, context_.storage.runtime.arena);
        });
    } catch (const Error& error) {
        lacks_file_ = !own_file_.empty();
        failure = error.what();
    }
    writing_since_ = Seconds::max();
    if (!failure.empty()) context_.setting.observer.save_failed(failure);
}

Seconds BaseMaker::time_writing() const {
    return std::max(Seconds(0), clock_.elapsed() - writing_since_.load());
}

Bytes BaseMaker::bytes_in(const Filter& part) const {
    Bytes bytes = 0;
    if (!base_) return bytes;
    for (const std::size_t bin : bins_for(*base_, &part)) bytes += base_->blocks->bytes_in(bin);
    return bytes;
}

void BaseMaker::expect(const Filter& part) {
    if (!layer_) return;
    for (const std::size_t bin : bins_for(*base_, &part)) ++readers_[bin];
}

void BaseMaker::release(const Filter& part) {
    if (!layer_ || lacks_file_) return;
    for (const std::size_t bin : bins_for(*base_, &part)) {
        const int left = --readers_[bin];
        // A bin that left too soon would look like one without tours.
        if (left < 0) throw Error("a slice has read a part of the base that it did not ask for");
        if (left == 0) layer_->clear(bin);
    }
}

void BaseMaker::drop_unexpected() {
    for (std::size_t bin = 0; bin < readers_.size() && !lacks_file_; ++bin) {
        if (readers_[bin] == 0) layer_->clear(bin);
    }
}

void BaseMaker::save_into(SavedUnit& unit) const {
    if (base_ && !lacks_file_) return;
    unit.add(role_, base_ ? std::vector{*base_} : pass_ ? pass_->layers() : sources_, half_.order);
    unit.state[role_] = hex(makes_whole_ ? whole_identity_ : part_identity_);
}

bool BaseMaker::wait_for_lock(const Halt& pause) {
    while (!lock_ && !is_there(shared_file_)) {
        File lock(lock_of(shared_file_), O_RDWR | O_CREAT | O_NOFOLLOW, name_of_base(shared_file_));
        if (lock.try_lock() && lock.is_at(lock_of(shared_file_))) {
            lock_ = std::move(lock);
        } else if (pause.requested()) {
            return false;
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
    }
    return true;
}

void BaseMaker::unlock() {
    std::error_code ignored;
    if (lock_) fs::remove(lock_of(shared_file_), ignored);
    lock_.reset();
}

}  // namespace ktour
