// The counts that a table has made. They are one unit of its checkpoint; see docs/formats.md.
#pragma once

#include <map>

#include "ktour/tables.hpp"
#include "stored/checkpoint.hpp"

namespace ktour {

class TableRecord {
public:
    static constexpr const char* name = "table";

    /// Takes over what the checkpoint has. Throws Unfit if that is not of this family.
    TableRecord(const Family& family, const Checkpoint& checkpoint, Memory& memory);

    [[nodiscard]] SavedUnit saved() const;

    /// Whether the board is counted or refused.
    [[nodiscard]] bool knows(BoardSize size) const {
        return counts_.contains({size.rows, size.cols}) ||
               refusals_.contains({size.rows, size.cols});
    }
    [[nodiscard]] TableEntry entry_of(BoardSize size) const;
    /// Throws OutOfReach if the budget cannot hold one more.
    void add(BoardSize size, BigCount count);
    /// Another run may have more memory, so this is not saved.
    void refuse(BoardSize size, std::string cause) {
        refusals_[{size.rows, size.cols}] = std::move(cause);
    }
    /// For a count that will be neither asked for again nor saved. It is still known.
    void forget_value(BoardSize size);

    /// The terms of counts that are not finished, by the name of their series and by length.
    std::map<std::string, std::map<int, BigCount>> terms;

private:
    [[nodiscard]] Bytes bytes_for(const BigCount& count) const;

    Json family_;
    bool is_saved_;
    Grant grant_;
    /// By rows and columns.
    std::map<std::pair<int, int>, BigCount> counts_;
    std::map<std::pair<int, int>, std::string> refusals_;
};

}  // namespace ktour
