#include <fmt/format.h>

#include "commands.hpp"
#include "input.hpp"
#include "json.hpp"
#include "ktour/tours.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "values.hpp"

namespace ktour::cli {
namespace {

/// In the order of the option table's choices, and then --json.
enum class VerdictFormat { text, svg, json };

/// Takes the verdicts of all files, and keeps no more of them than its format needs.
class VerdictPrinter {
public:
    VerdictPrinter(VerdictFormat format, bool name_files, Log& log)
        : format_(format), name_files_(name_files), log_(log) {}

    void add(const Verdict& verdict, const std::string& file) {
        ++(verdict.is_tour ? tours_ : failures_);
        const auto located = [&] {
            return fmt::format("{} ({}, line {})", verdict.text, file, verdict.line);
        };
        if (!verdict.is_tour && failures_ == 1) first_failure_ = located();
        if (format_ == VerdictFormat::svg) {
            if (drawn_.size() == max_svg_tours) {
                throw Error(
                    fmt::format("a sheet holds at most {} tours: give --limit", max_svg_tours));
            }
            drawn_.push_back(verdict);
            log_.info(located());
        } else if (format_ == VerdictFormat::text) {
            text_ += verdict.is_tour && !name_files_ ? verdict.text : located();
            text_ += '\n';
            if (text_.size() >= print_batch || on_terminal_) flush();
        }
    }

    void flush() {
        print(text_);
        text_.clear();
    }

    void end() {
        flush();
        if (format_ == VerdictFormat::svg) print(verdicts_svg(drawn_));
        if (format_ == VerdictFormat::json) {
            Json json{{"format", 1},
                      {"tours", tours_},
                      {"failures", failures_},
                      {"first_failure", nullptr}};
            if (failures_ > 0) json["first_failure"] = first_failure_;
            print(json.dump() + "\n");
        }
        if (seen() > 1) {
            log_.info(fmt::format("Checked {}: {} good, {} not", grouped(seen()), grouped(tours_),
                                  grouped(failures_)));
        }
    }

    [[nodiscard]] std::uint64_t seen() const { return tours_ + failures_; }
    [[nodiscard]] bool all_good() const { return failures_ == 0; }

private:
    VerdictFormat format_;
    bool name_files_;
    bool on_terminal_ = output_is_terminal();
    Log& log_;
    std::uint64_t tours_ = 0;
    std::uint64_t failures_ = 0;
    std::string first_failure_;
    std::string text_;
    std::vector<Verdict> drawn_;
};

}  // namespace

ExitCode verify_command(const Arguments& arguments, Log& log) {
    const std::vector<std::string>& paths = arguments.operands();
    if (paths.empty()) throw Error("verify needs a file, or - for standard input");
    arguments.refuse_both("format", "json");
    VerifyOptions options{.piece = piece_of(arguments),
                          .must_close = arguments.has("closed"),
                          .surface = surface_of(arguments),
                          .hole = arguments.text("hole")};
    if (std::optional<GivenBoard> given = given_board(arguments, log)) {
        options.board = std::move(given->board);
        options.required = std::move(given->fixed_edges);
    }
    const std::uint64_t limit = arguments.get("limit", parse_limit).value_or(UINT64_MAX);
    const auto format = static_cast<VerdictFormat>(arguments.choice("format"));
    if (format == VerdictFormat::svg && options.board &&
        (options.board->is_box() || options.board->graph()))
        throw Error("--format svg draws rectangles, not boxes or graphs");
    VerdictPrinter printer(arguments.has("json") ? VerdictFormat::json : format, paths.size() > 1,
                           log);
    try {
        for (auto path = paths.begin(); path != paths.end() && printer.seen() < limit; ++path) {
            Input input(*path);
            verify_tours(input.stream(), input.name(), options, [&](const Verdict& verdict) {
                printer.add(verdict, input.name());
                return printer.seen() < limit;
            });
        }
    } catch (const Error&) {
        printer.flush();
        throw;
    }
    printer.end();
    return printer.all_good() ? ExitCode::done : ExitCode::check_failed;
}

}  // namespace ktour::cli
