// How a block of rows is understood. A layout is a small function that explains all of the block,
// or declines. Every layout is tried, and no reading is taken while another would differ.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "read/line_reader.hpp"

namespace ktour {

/// Thrown by a layout that the block resembles but does not fit. If no layout fits, the first
/// objection is the message.
struct Objection {
    LineNumber line;
    std::string cause;
    /// Whether the block may well be in this layout, so that only a confirmed reading overrules it.
    bool is_doubt = false;
};

template <class Value>
struct Reading {
    Value value;
    /// Such as "an edge list".
    std::string layout;
    /// Whether the file's own numbers or keywords bear it out.
    bool confirmed = false;
};

/// Gathers what the layouts make of one block.
template <class Value>
class Readings {
public:
    /// `layout` returns a Reading, or nothing if the block is not of its kind.
    template <class Layout>
    void try_layout(const Layout& layout) {
        try {
            if (std::optional<Reading<Value>> reading = layout())
                all_.push_back(std::move(*reading));
        } catch (Objection& objection) {
            if (!objection_ || objection.is_doubt > objection_->is_doubt)
                objection_ = std::move(objection);
        }
    }

    /// The reading, if the confirmed ones all agree, or else if all do. Otherwise it throws Error,
    /// which ends with `remedy` where two differ.
    [[nodiscard]] Reading<Value> choose(const LineReader& source, std::string_view none_fits,
                                        std::string_view remedy) && {
        const bool confirmed = std::ranges::any_of(all_, &Reading<Value>::confirmed);
        if (objection_ && (all_.empty() || (objection_->is_doubt && !confirmed)))
            source.fail(objection_->line, objection_->cause);
        if (all_.empty()) source.fail(none_fits);
        if (confirmed) std::erase_if(all_, [](const auto& reading) { return !reading.confirmed; });
        for (const Reading<Value>& other : all_) {
            if (other.value == all_.front().value) continue;
            source.fail(fmt::format("this could be {} or {}: {}", all_.front().layout, other.layout,
                                    remedy));
        }
        return std::move(all_.front());
    }

private:
    std::vector<Reading<Value>> all_;
    std::optional<Objection> objection_;
};

}  // namespace ktour
