#include "table_printer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "output.hpp"

namespace ktour::cli {
namespace {

constexpr std::string_view corner = "rows\\cols";

std::string board_line(BoardSize size, const std::string& count) {
    return fmt::format("{:<9} {}\n", fmt::format("{}x{}", size.rows, size.cols), count);
}

}  // namespace

TablePrinter::TablePrinter(TableFormat format, const Table& table, bool rows_are_a_range, Log& log)
    : format_(format),
      log_(log),
      first_(table.family.problem),
      is_grid_(table.cols && table.rows.size() > 1 && table.cols->size() > 1),
      cols_(table.cols.value_or(table.rows)),
      index_is_rows_(table.rows.size() > 1 || (cols_.size() == 1 && rows_are_a_range)) {
    if (format == TableFormat::csv) print("rows,cols,count\n");
    if (format == TableFormat::bfile && !is_grid_ && (index_is_rows_ ? table.rows : cols_).step > 1)
        log.warn("the index is the side, so it has gaps; the OEIS wants consecutive indices");
    if (format != TableFormat::markdown) return;
    std::string heading = is_grid_ ? fmt::format("| {} |", corner) : "| board | count |";
    std::string rule = is_grid_ ? "|---:|" : "|---|---:|";
    for (int cols = cols_.first; is_grid_ && cols <= cols_.last; cols += cols_.step) {
        heading += fmt::format(" {} |", cols);
        rule += "---:|";
    }
    print(heading + "\n" + rule + "\n");
}

void TablePrinter::add(const TableEntry& entry) {
    const auto [rows, cols] = entry.size;
    const std::string count = entry.count ? entry.count->get_str() : "too-large";
    ++added_;
    if (format_ == TableFormat::json) {
        counts_.push_back(
            {{"rows", rows}, {"cols", cols}, {"count", entry.count ? Json(count) : Json()}});
        if (!entry.count) counts_.back()["refusal"] = entry.refusal;
    } else if (format_ == TableFormat::bfile) {
        add_to_bfile(entry);
    } else if (format_ == TableFormat::csv) {
        print(fmt::format("{},{},{}\n", rows, cols, entry.count ? count : ""));
    } else if (!is_grid_) {
        print(format_ == TableFormat::text ? board_line(entry.size, count)
                                           : fmt::format("| {}x{} | {} |\n", rows, cols, count));
    } else if (format_ == TableFormat::text) {
        cells_.emplace_back(entry.size, count);
    } else {
        if (cols == cols_.first) line_ = fmt::format("| {} |", rows);
        line_ += fmt::format(" {} |", count);
        if (added_ % cols_.size() == 0) print(std::exchange(line_, "") + "\n");
    }
}

void TablePrinter::add_to_bfile(const TableEntry& entry) {
    constexpr std::size_t most_digits = 1000;
    if (!entry.count && !std::exchange(bfile_ended_, true))
        log_.warn("the b-file ends here, as it may have no gaps");
    if (bfile_ended_) return;
    const std::string count = entry.count->get_str();
    if (entry.size == BoardSize{1, 1} && count == "1")
        log_.info(
            "1x1 is counted as one open tour, under every convention; some sequences of the OEIS "
            "have 0 there");
    if (count.size() > most_digits && !std::exchange(warned_of_length_, true))
        log_.warn(fmt::format(
            "from here on the terms have over {} digits, which is more than the OEIS takes",
            most_digits));
    const int side = index_is_rows_ ? entry.size.rows : entry.size.cols;
    print(fmt::format("{} {}\n", is_grid_ ? added_ : static_cast<std::size_t>(side), count));
}

void TablePrinter::print_grid() const {
    const auto columns = static_cast<std::size_t>(cols_.size());
    const auto heading_of = [&](std::size_t column) {
        return std::to_string(cols_.first + column * cols_.step);
    };
    std::vector<std::size_t> widths(std::min(columns, cells_.size()));
    for (std::size_t i = 0; i < cells_.size(); ++i)
        widths[i % columns] = std::max(widths[i % columns], cells_[i].second.size());
    std::string text(corner);
    for (std::size_t column = 0; column < widths.size(); ++column) {
        widths[column] = std::max(widths[column], heading_of(column).size());
        text += fmt::format("  {:>{}}", heading_of(column), widths[column]);
    }
    // Lines that a terminal would wrap could not be read as columns.
    const bool wraps = text.size() > terminal_columns().value_or(SIZE_MAX);
    if (wraps) text.clear();
    for (std::size_t i = 0; i < cells_.size(); ++i) {
        const auto& [size, count] = cells_[i];
        if (!wraps && i % columns == 0) text += fmt::format("\n{:>{}}", size.rows, corner.size());
        text +=
            wraps ? board_line(size, count) : fmt::format("  {:>{}}", count, widths[i % columns]);
    }
    print(wraps ? text : text + "\n");
}

void TablePrinter::end(bool complete) {
    if (!cells_.empty()) print_grid();
    if (!line_.empty()) print(line_ + "\n");
    if (format_ == TableFormat::json)
        print(line_with_build({{"format", 1},
                               {"complete", complete},
                               {"problem", Json::parse(problem_json(first_))},
                               {"counts", counts_}}));
}

}  // namespace ktour::cli
