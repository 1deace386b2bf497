// Puts what the engine reports into the log.
#pragma once

#include <string>
#include <vector>

#include "ktour/events.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "log.hpp"

namespace ktour::cli {

/// How much of a count's set-up is logged without -v, after the line that says what is counted.
enum class Preamble { full, none };

class Reporter : public Observer {
public:
    /// `verb` opens the log, as in "Counting".
    Reporter(Log& log, const Arguments& arguments, const Problem& problem, std::string_view verb,
             Preamble preamble = Preamble::full);

    /// Says what is counted. That waits for the first event, so that bad input gets one message
    /// only.
    void open();
    /// For a count that is one of many.
    void skip_opening() { opened_ = true; }
    /// Ends the progress lines of a count that has run.
    void close(const Report& report);

    /// Whether the checkpoint holds all that was done.
    [[nodiscard]] bool last_save_worked() const { return last_save_worked_; }

    /// Whether a count has got beyond its planning.
    [[nodiscard]] bool has_worked() const { return worked_; }
    [[nodiscard]] const Status& last_status() const { return last_status_; }

    void proved(const Proof& proof) override;
    void chose(Method method, const std::string& reason) override;
    void warned(const std::string& message) override;
    void resumed(Seconds earlier, bool finished) override;
    void term_begins(std::size_t index, std::size_t terms, const std::string& label) override;
    void noted(const std::string& message) override;
    void slice_done(const SliceCount& slice, bool rechecked) override;
    void board_done(const TableEntry& entry, Seconds took) override;
    void progress(const Status& status) override;
    void start_done(Square start, const BigCount& tours, const BigCount& tries) override;
    void saved(Bytes size, Seconds took) override;
    void save_failed(const std::string& cause) override;

protected:
    /// Redraws the bar or logs a line, if either is due.
    void show_progress(double fraction, const std::function<std::string()>& line,
                       const std::function<std::vector<std::string>()>& captions);

private:
    void say(const std::string& message);

    Log& log_;
    const Arguments& arguments_;
    const Problem& problem_;
    std::string_view verb_;
    Preamble preamble_;
    std::optional<Seconds> interval_;
    bool opened_ = false;
    bool worked_ = false;
    bool last_save_worked_ = true;
    Status last_status_;
    Stopwatch clock_;
    Seconds last_line_{0};
    Seconds last_bar_{0};
};

}  // namespace ktour::cli
