// Those formats name a sweep's place by a leg, and format 1 a search's by the numbers of its
// choices. So this lays the term out as they did, with live code that tests/data/format-* pin.
#include "released/count_checkpoint.hpp"

#include "count/record.hpp"
#include "methods/search_json.hpp"
#include "methods/search_method.hpp"
#include "released/numbering_1.hpp"
#include "runtime/digest.hpp"
#include "sweep/halves/base.hpp"

namespace ktour::released {
namespace {

class TermConverter {
public:
    TermConverter(const Envelope& envelope, const CountRecord& record, Runtime& runtime)
        : envelope_(envelope),
          current_(envelope.json.at("current")),
          record_(record),
          runtime_(runtime),
          division_(division_of(record.numbering)),
          terms_(record.problem, make_instance(record.problem, &runtime), record.method, division_,
                 &runtime) {
        if (record.finished.size() >= terms_.all().size()) throw Unfit();
        unit_.state["division"] = current_.at("plan");
    }

    [[nodiscard]] SavedUnit convert() && {
        const Instance& instance = terms_.all()[record_.finished.size()].instance;
        if (current_.contains("search")) {
            convert_search(current_["search"], instance);
        } else if (current_.contains("halves")) {
            convert_halves(current_["halves"], instance);
        } else {
            convert_sweep(current_.at("sweep"), instance);
        }
        return std::move(unit_);
    }

private:
    void convert_search(const Json& search, const Instance& instance) {
        const int depth = current_.value("split_depth", 0);
        unit_.state["split_depth"] = depth;
        if (!search.contains("begun")) return unit_.state.update(search);
        const SampledTree tree =
            sample_tree(instance, record_.method, TreeUse::counting, division_, runtime_);
        const TaskList list = tasks_to_count(tree, depth, record_.shard, division_, runtime_.halt);
        check_division(unit_, list.order_fingerprint);
        unit_.state.update(to_json(search_state_of_format_1(search, *tree.tree, list), *tree.tree));
    }

    // A shard's digest covers its share too, and is checked when that is found.
    void convert_sweep(const Json& sweep, const Instance& instance) {
        const SweepOrder order = choose_order(tour_graph(instance), *instance.graph, runtime_);
        const Legs legs = cut_into_legs(order, {0, order.taken}, runtime_.halt);
        if (record_.shard.count == 1)
            check_division(unit_, division_.digest_of_sweep(digest_of(legs)));
        unit_.state["done"] = place_layers(unit_, "sweep", envelope_.layers_of(sweep),
                                           number_from(sweep.at("leg")), legs, order);
    }

    void convert_halves(const Json& halves, const Instance& instance) {
        unit_.state["slices"] = halves.at("slices");
        if (!halves.contains("base")) return;
        const Json& base = halves["base"];
        const std::optional<Cut> cut =
            choose_cut(tour_graph(instance), *instance.graph, runtime_.halt);
        if (!cut) throw Unfit();
        // The file does not say what was sliced on. That and the side show only in the base's
        // identity, which the count compares with its own.
        for (const Side side : cut->sides_with_a_base()) {
            const Half& half = (*cut)[side];
            const Legs legs = cut_into_legs(
                half.order, {0, half.base, int_from(base.at("touched"))}, runtime_.halt);
            if (digest_of(legs) != digest_from(base.at("legs"))) continue;
            const std::string role = side == Side::upper ? "upper base" : "lower base";
            const double done =
                place_layers(unit_, role, envelope_.layers_of(base.at("sweep")),
                             number_from(base["sweep"].at("leg")), legs, half.order);
            unit_.state[role] = base.at("identity");
            unit_.state["done"] = done * cut->base_work / (cut->base_work + cut->slice_work) /
                                  static_cast<double>(cut->sides_with_a_base().size());
        }
        if (unit_.layers.empty()) throw Unfit();
    }

    const Envelope& envelope_;
    const Json& current_;
    const CountRecord& record_;
    Runtime& runtime_;
    Division division_;
    Terms terms_;
    SavedUnit unit_;
};

}  // namespace

SavedUnits count_units(const Envelope& envelope, const std::string& prefix, Runtime& runtime) {
    Json count = envelope.json;
    count.erase("current");
    for (Json& term : count.at("finished")) term["division"] = Json(term.at("plan"));
    const CountRecord record = count_record_from(count);
    SavedUnits units{{name_of_count(prefix), SavedUnit{to_json(record)}}};
    if (envelope.json.contains("current"))
        units[name_of_term(prefix, record.finished.size())] =
            TermConverter(envelope, record, runtime).convert();
    return units;
}

}  // namespace ktour::released
