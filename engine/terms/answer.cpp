// From the values of a count's terms to its answer, with every check that the answer allows.
#include <fmt/format.h>

#include <algorithm>

#include "terms/terms.hpp"

namespace ktour {
namespace {

BigCount sum_of(const std::vector<Part>& parts, const std::vector<BigCount>& sums) {
    BigCount sum;
    for (std::size_t part = 0; part < parts.size(); ++part) sum += sums[part] * parts[part].times;
    return sum;
}

}  // namespace

std::vector<BigCount> Terms::part_sums(const std::vector<BigCount>& values, int squares) const {
    if (values.size() != terms_.size()) throw Error("the count does not have the terms it should");
    std::vector<BigCount> sums(parts_.size());
    for (std::size_t term = 0; term < values.size(); ++term)
        sums[terms_[term].part] += values[term] * terms_[term].times_on(squares);
    return sums;
}

BigCount Terms::subtotal(const std::vector<BigCount>& values) const {
    return sum_of(parts_, part_sums(values, instance_.graph->size()));
}

BigCount Terms::divided(const BigCount& sum) const {
    if (sum >= 0 && sum % divisor_ == 0) return sum / divisor_;
    throw Error(
        fmt::format("the total is no multiple of {}, as it must be, and is withheld", divisor_));
}

BigCount Terms::total(const std::vector<BigCount>& values, int squares) const {
    return divided(sum_of(parts_, part_sums(values, squares)));
}

std::vector<ShapeCount> Terms::shapes(const std::vector<BigCount>& values) const {
    const Subgroups groups(*instance_.graph);
    std::vector<BigCount> kept;
    for (const Subgroup group : groups.all()) {
        BigCount& tours = kept.emplace_back();
        for (std::size_t i = 0; i < terms_.size(); ++i) {
            if (terms_[i].kept_by != group) continue;
            tours +=
                group == 1 ? values[i] * terms_[i].times_on(instance_.graph->size()) : values[i];
        }
        tours /= std::max(1, groups.generators(group));
    }
    return groups.shapes(std::move(kept));
}

Answer Terms::combine(const std::vector<BigCount>& values) const {
    const int squares = instance_.graph->size();
    const std::vector<BigCount> sums = part_sums(values, squares);
    Answer answer{divided(sum_of(parts_, sums))};
    for (const int part : part_of_cell_) answer.by_start.push_back(part < 0 ? 0 : sums[part]);
    BigCount uses;
    for (const auto& [move, part] : part_of_move_)
        uses += answer.by_move.emplace_back(MoveCount{move, divided(sums[part])}).count;
    if (!part_of_move_.empty() &&
        uses != answer.count * (squares - (instance_.closure == Closure::closed ? 0 : 1)))
        throw Error("the counts by move do not add up to the tours' moves, and are withheld");
    if (gives_shapes_) answer.shapes = shapes(values);
    return answer;
}

}  // namespace ktour
