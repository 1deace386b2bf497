#include "table/strip_count.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "methods/sweeping.hpp"
#include "stored/released.hpp"
#include "table/family.hpp"
#include "table/series_count.hpp"

namespace ktour {
namespace {

class StripCount {
public:
    StripCount(Run& run, const Family& family, const Width& width, TableRecord& record,
               const StripListener& listener)
        : run_(run),
          checkpoint_(run.checkpoint()),
          family_(family),
          width_(width),
          record_(record),
          listener_(listener),
          whole_{
              width.is_cols, width.lengths, std::max(settled_length(family), width.side + 1), {}} {}

    void count() {
        if (std::int64_t{whole_.trunk_for(width_.lengths.back()) + Strip::period} * width_.side >
            Board::max_area)
            return;
        const std::optional<std::vector<Series>> all = find_series();
        if (!all) return;
        double all_shares = 0;
        for (const Series& series : *all) all_shares += series.share;
        report_finished();
        double done = 0;
        bool is_served = true;
        for (auto series = all->begin(); is_served && series != all->end();
             done += series++->share) {
            const auto frame = [&](Status& status) {
                status.progress.fraction =
                    (done + series->share * status.progress.fraction) / all_shares;
            };
            run_.framing(frame, [&] { is_served = sweep(*series); });
        }
    }

private:
    struct Series {
        std::string name;
        std::string label;
        double share = 1;
        std::vector<int> lengths{};
    };

    /// Some lengths of a series, and the name of their unit in the checkpoint, which may have begun
    /// them.
    struct Batch {
        std::string unit;
        std::vector<int> lengths;
    };

    /// Nothing if no sweep can count that board.
    [[nodiscard]] std::optional<Terms> terms_at(int length) const {
        const Problem problem = problem_at(family_, width_.size_at(length));
        Instance instance = make_instance(problem, &run_.runtime());
        if (sweep_obstacle(problem, instance, {})) return {};
        instance.is_model = true;
        return Terms(problem, instance, Method::sweep, {}, &run_.runtime());
    }

    [[nodiscard]] const std::optional<Terms>& model_terms(int length) {
        const int model = whole_.model_of(length);
        if (!models_.contains(model)) models_.emplace(model, terms_at(model));
        return models_.at(model);
    }

    /// A board folds otherwise when its length is odd.
    [[nodiscard]] std::string name_of(const Term& term, int length) const {
        const char* const parity = !term.instance.folded ? ""
                                   : length % 2 == 0     ? ", even"
                                                         : ", odd";
        return fmt::format("{} {}{}: {}", width_.side, width_.is_cols ? "columns" : "rows", parity,
                           term.label);
    }

    /// The folded ones come first, and so the last one finishes each count as it passes.
    [[nodiscard]] std::optional<std::vector<Series>> find_series() {
        std::map<std::pair<bool, std::string>, Series> sorted;
        for (const int length : width_.lengths) {
            if (!model_terms(length)) return {};
            for (const Term& term : model_terms(length)->all()) {
                if (term.proof || !term.matters()) continue;
                const std::string name = name_of(term, length);
                sorted
                    .try_emplace({!term.instance.folded, name},
                                 Series{name, term.label, relative_cost(term)})
                    .first->second.lengths.push_back(length);
            }
        }
        std::vector<Series> all;
        all.reserve(sorted.size());
        for (auto& [key, series] : sorted) all.push_back(std::move(series));
        return all;
    }

    [[nodiscard]] bool lacks(const Series& series, int length) {
        return !record_.knows(width_.size_at(length)) &&
               !record_.terms[series.name].contains(length);
    }

    [[nodiscard]] StripLayout layout_of(const Series& series, const std::vector<int>& lengths,
                                        int trunk) const {
        Strip strip = whole_;
        strip.lengths = lengths;
        strip.trunk_length = trunk;
        strip.instance_at = [this, &series](int length) -> std::optional<Instance> {
            const std::optional<Terms> terms = terms_at(length);
            if (!terms) return {};
            const auto term = std::ranges::find(terms->all(), series.label, &Term::label);
            return term == terms->all().end() || term->proof ? std::nullopt
                                                             : std::optional(term->instance);
        };
        return {std::move(strip), run_.runtime()};
    }

    /// False if it has left some lengths.
    bool sweep(const Series& series) {
        const auto is_lacking = [&](int length) { return lacks(series, length); };
        if (std::ranges::none_of(series.lengths, is_lacking)) return true;
        const StripLayout layout =
            layout_of(series, series.lengths, whole_.trunk_for(series.lengths.back()));
        if (!layout.is_regular()) return false;
        if (std::optional<SavedUnit> unit =
                take_released_strip(checkpoint_, series.name, layout, run_.runtime().halt))
            checkpoint_.put(free_name(), std::move(*unit));
        for (const int length : series.lengths) {
            if (!is_lacking(length) || layout.parting_of(length) > 0) continue;
            if (const std::optional<unsigned> obvious = layout.model_of(length).obvious) {
                note(series, length, *obvious);
            } else {
                listener_.declined(width_.size_at(length));
            }
        }
        report_finished();
        return std::ranges::all_of(
            batches_of(series), [&](const Batch& batch) { return sweep(series, layout, batch); });
    }

    /// A saved trunk is pruned for its own lengths, and serves only those. The rest get a new one.
    [[nodiscard]] std::vector<Batch> batches_of(const Series& series) {
        std::vector<int> rest;
        std::ranges::copy_if(series.lengths, std::back_inserter(rest),
                             [&](int length) { return lacks(series, length); });
        std::vector<Batch> saved;
        for (const auto& [name, unit] : checkpoint_.units()) {
            if (unit.state.value("series", "") == series.name)
                saved.push_back({name, lacking_of(series, unit)});
        }
        // One with fewer lengths has gone on from one with more, for a shorter table.
        std::ranges::sort(saved, {}, [](const Batch& batch) { return batch.lengths.size(); });
        std::vector<Batch> batches;
        for (const Batch& offer : saved) {
            Batch batch{offer.unit, {}};
            std::ranges::set_intersection(rest, offer.lengths, std::back_inserter(batch.lengths));
            std::erase_if(rest, [&](int length) {
                return std::ranges::binary_search(offer.lengths, length);
            });
            if (offer.lengths.empty()) checkpoint_.drop(offer.unit);
            if (!batch.lengths.empty()) batches.push_back(std::move(batch));
        }
        if (!rest.empty()) batches.push_back({free_name(), std::move(rest)});
        std::ranges::sort(batches, {}, &Batch::lengths);
        return batches;
    }

    [[nodiscard]] std::vector<int> lacking_of(const Series& series, const SavedUnit& unit) {
        auto lengths = unit.state.at("lengths").get<std::vector<int>>();
        std::erase_if(lengths, [&](int length) { return !lacks(series, length); });
        return lengths;
    }

    [[nodiscard]] std::string free_name() {
        while (checkpoint_.find(fmt::format("strip {}", ++last_name_)) != nullptr) {
        }
        return fmt::format("strip {}", last_name_);
    }

    bool sweep(const Series& series, const StripLayout& usual, const Batch& batch) {
        const SavedUnit* const saved = checkpoint_.find(batch.unit);
        const int trunk =
            saved != nullptr ? int_from(saved->state.at("trunk")) : usual.strip().trunk_length;
        std::optional<StripLayout> own;
        if (trunk != usual.strip().trunk_length)
            own.emplace(layout_of(series, batch.lengths, trunk));
        if (own && !own->is_regular()) return false;
        // A unit that has more lengths to give than this table wants stays as it is, for a longer
        // one.
        const bool uses_it_up = saved == nullptr || lacking_of(series, *saved) == batch.lengths;
        SeriesCount count(series.name, own ? *own : usual, batch.lengths, saved, run_.runtime(),
                          checkpoint_.is_kept() ? Stopping::resumably : Stopping::at_once,
                          [&](int length, BigCount cycles) {
                              note(series, length, std::move(cycles));
                              report_finished();
                          });
        if (count.sweep().refusal()) return false;
        announce_needs(count.sweep().size(), run_.runtime(), run_.observer());
        run_.work_on(count, uses_it_up ? batch.unit : free_name());
        return true;
    }

    void note(const Series& series, int length, BigCount cycles) {
        record_.terms[series.name][length] = std::move(cycles);
    }

    /// Hands on the lengths whose terms are all there.
    void report_finished() {
        for (; reported_ < width_.lengths.size(); ++reported_) {
            const int length = width_.lengths[reported_];
            const Terms& terms = *model_terms(length);
            const bool is_known = record_.knows(width_.size_at(length));
            std::vector<BigCount> values;
            for (const Term& term : terms.all()) {
                const std::map<int, BigCount>& series = record_.terms[name_of(term, length)];
                const bool needed = !is_known && !term.proof && term.matters();
                if (needed && !series.contains(length)) return;
                values.emplace_back(needed
                                        ? BigCount(series.at(length) * term.instance.directions())
                                        : BigCount(0));
            }
            for (const Term& term : terms.all()) record_.terms[name_of(term, length)].erase(length);
            if (!is_known)
                listener_.counted(width_.size_at(length),
                                  terms.total(values, length * width_.side));
        }
    }

    Run& run_;
    Checkpoint& checkpoint_;
    const Family& family_;
    const Width& width_;
    TableRecord& record_;
    const StripListener& listener_;
    Strip whole_;
    std::map<int, std::optional<Terms>> models_;
    std::size_t reported_ = 0;
    int last_name_ = 0;
};

}  // namespace

void count_strip(Run& run, const Family& family, const Width& width, TableRecord& record,
                 const StripListener& listener) {
    StripCount(run, family, width, record, listener).count();
}

}  // namespace ktour
