// Lays out the counts of a table.
#pragma once

#include "json.hpp"
#include "ktour/tables.hpp"
#include "log.hpp"

namespace ktour::cli {

/// In the order of the option table's choices, and then --json.
enum class TableFormat { text, csv, markdown, bfile, json };

/// Prints each line as soon as it is whole. A grid of text waits for the end, to know its widths.
class TablePrinter {
public:
    /// `rows_are_a_range` decides a b-file's index where there is only one board.
    TablePrinter(TableFormat format, const Table& table, bool rows_are_a_range, Log& log);

    void add(const TableEntry& entry);
    /// Prints what is left, also of a table that was cut short.
    void end(bool complete);

private:
    void add_to_bfile(const TableEntry& entry);
    void print_grid() const;

    TableFormat format_;
    Log& log_;
    const Problem& first_;
    /// Whether both sides vary. If not, each board gets a line.
    bool is_grid_;
    SideRange cols_;
    bool index_is_rows_;
    std::size_t added_ = 0;
    bool bfile_ended_ = false;
    bool warned_of_length_ = false;
    std::string line_;
    std::vector<std::pair<BoardSize, std::string>> cells_;
    Json counts_ = Json::array();
};

}  // namespace ktour::cli
