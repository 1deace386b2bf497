// Work runs on a thread of its own, but the caller's observer must be called on the caller's.
#pragma once

#include "ktour/events.hpp"
#include "runtime/supervisor.hpp"

namespace ktour {

/// Passes each event on to an observer, unless that is null, and waits until it has been told.
class Relay final : public Observer {
public:
    Relay(Supervisor& supervisor, Observer* observer)
        : supervisor_(supervisor), observer_(observer) {}

    void proved(const Proof& proof) override { pass(&Observer::proved, proof); }
    void chose(Method method, const std::string& reason) override {
        pass(&Observer::chose, method, reason);
    }
    void noted(const std::string& message) override { pass(&Observer::noted, message); }
    void warned(const std::string& message) override { pass(&Observer::warned, message); }
    void resumed(Seconds earlier, bool finished) override {
        pass(&Observer::resumed, earlier, finished);
    }
    void term_begins(std::size_t index, std::size_t terms, const std::string& label) override {
        pass(&Observer::term_begins, index, terms, label);
    }
    void slice_done(const SliceCount& slice, bool rechecked) override {
        pass(&Observer::slice_done, slice, rechecked);
    }
    void board_done(const TableEntry& entry, Seconds took) override {
        pass(&Observer::board_done, entry, took);
    }
    void start_done(Square start, const BigCount& tours, const BigCount& tries) override {
        pass(&Observer::start_done, start, tours, tries);
    }
    void saved(Bytes size, Seconds took) override { pass(&Observer::saved, size, took); }
    void save_failed(const std::string& cause) override { pass(&Observer::save_failed, cause); }

private:
    template <class Event, class... Arguments>
    void pass(Event event, const Arguments&... arguments) {
        if (observer_ != nullptr) supervisor_.call([&] { (observer_->*event)(arguments...); });
    }

    Supervisor& supervisor_;
    Observer* observer_;
};

}  // namespace ktour
