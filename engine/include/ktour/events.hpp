// What happens during a run. Derive from Observer, and set Options::observer.
#pragma once

#include <string>

#include "ktour/report.hpp"

namespace ktour {

/// A count that follows from a short argument.
struct Proof {
    unsigned tours = 0;
    /// A clause, such as "a1 (7,0) has no moves".
    std::string reason;
};

struct TableEntry;

/// Always called on the thread that called the library. An exception stops the run and is passed
/// on.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void proved(const Proof& /*proof*/) {}
    virtual void chose(Method /*method*/, const std::string& /*reason*/) {}
    /// A sentence for a log, such as how the work is laid out. Its words may change between
    /// releases.
    virtual void noted(const std::string& /*message*/) {}
    /// Something that the user may want to change, such as a search that a sweep would beat by far.
    virtual void warned(const std::string& /*message*/) {}
    virtual void resumed(Seconds /*earlier*/, bool /*finished*/) {}
    /// Only when there are several; `index` is from 0.
    virtual void term_begins(std::size_t /*index*/, std::size_t /*terms*/,
                             const std::string& /*label*/) {}
    /// `rechecked` says that its mirror image was counted too, and agreed.
    virtual void slice_done(const SliceCount& /*slice*/, bool /*rechecked*/) {}
    /// A table's board, when its count is made or refused. That may be long before its turn.
    virtual void board_done(const TableEntry& /*entry*/, Seconds /*took*/) {}
    /// Many times a second.
    virtual void progress(const Status& /*status*/) {}
    /// The naive method has finished a start square, and all before it.
    virtual void start_done(Square /*start*/, const BigCount& /*tours*/,
                            const BigCount& /*tries*/) {}
    virtual void saved(Bytes /*size*/, Seconds /*took*/) {}
    /// The run goes on, and the last good checkpoint is kept.
    virtual void save_failed(const std::string& /*cause*/) {}
};

}  // namespace ktour
