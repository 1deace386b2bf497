#include "table/strip_count.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "count/sweep_method.hpp"
#include "runtime/digest.hpp"
#include "sweep/strip/strip_sweep.hpp"
#include "table/family.hpp"

namespace ktour {
namespace {

class StripCount {
public:
    StripCount(Run& run, const Family& family, const Width& width, TableStore& store,
               const StripListener& listener)
        : run_(run),
          family_(family),
          width_(width),
          store_(store),
          listener_(listener),
          whole_{
              width.is_cols, width.lengths, std::max(settled_length(family), width.side + 1), {}} {}

    void count() {
        if (std::int64_t{whole_.trunk_length() + Strip::period} * width_.side > Board::max_area)
            throw OutOfReach("the strip is too long to be swept beyond its end");
        // The folded series sort first, and so the last one finishes each count as it passes.
        std::map<std::pair<bool, std::string>, Series> all;
        run_.supervisor.run([&] { all = find_series(); }, [&] { listener_.progress(0); });
        for (const auto& [key, series] : all) all_shares_ += series.share;
        report_finished();
        for (const auto& [key, series] : all) {
            sweep(key.second, series);
            shares_done_ += series.share;
        }
    }

private:
    struct Series {
        std::string label;
        double share = 1;
        std::vector<int> lengths{};
    };

    [[nodiscard]] Terms terms_at(int length) const {
        const Problem problem = problem_at(family_, width_.size_at(length));
        Instance instance = make_instance(problem);
        if (const auto obstacle = sweep_obstacle(problem, instance, Numbering::latest))
            throw OutOfReach(*obstacle);
        instance.is_model = true;
        return {problem, instance, Method::sweep, Numbering::latest};
    }

    const Terms& model_terms(int length) {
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

    std::map<std::pair<bool, std::string>, Series> find_series() {
        constexpr double share_of_a_folded_series = 0.2;
        std::map<std::pair<bool, std::string>, Series> all;
        for (const int length : width_.lengths) {
            run_.halt().check();
            for (const Term& term : model_terms(length).all()) {
                if (term.proof || !term.matters()) continue;
                const bool whole = !term.instance.folded;
                all.try_emplace({whole, name_of(term, length)},
                                Series{term.label, whole ? 1 : share_of_a_folded_series})
                    .first->second.lengths.push_back(length);
            }
        }
        return all;
    }

    [[nodiscard]] bool is_counted(int length) const { return store_.knows(width_.size_at(length)); }

    void sweep(const std::string& name, const Series& series) {
        const auto lacks = [&](int length) {
            return !is_counted(length) && !store_.terms[name].contains(length);
        };
        if (std::ranges::none_of(series.lengths, lacks)) return;
        Strip strip = whole_;
        strip.lengths = series.lengths;
        strip.instance_at = [&](int length) {
            const Terms terms = terms_at(length);
            const auto term = std::ranges::find(terms.all(), series.label, &Term::label);
            if (term == terms.all().end() || term->proof)
                throw OutOfReach("the boards have different terms");
            return term->instance;
        };
        const SweepLimits limits = sweep_limits(run_);
        std::optional<StripSweep> sweep;
        std::uint64_t fingerprint = 0;
        const auto prepare = [&] {
            sweep.emplace(strip, limits, run_.arena, run_.halt(),
                          store_.is_kept() ? Stopping::resumably : Stopping::at_once);
            Digest digest;
            digest.add(std::as_bytes(std::span(name)));
            digest.add(std::as_bytes(std::span(series.lengths)));
            for (const std::uint64_t part : {sweep->plan().fingerprint(), digest_of_ranks()})
                digest.add_number(part);
            fingerprint = digest.value();
            if (!store_.resume(fingerprint, sweep->trunk(), run_.halt())) sweep->trunk().start();
        };
        run_.supervisor.run(prepare, [&] { show(0); });
        announce_sweep(run_, sweep->plan(), sweep->memory().budget(), limits);
        const TableStore::Trunk trunk{fingerprint, sweep->trunk()};
        try {
            for (const int length : series.lengths) {
                if (!lacks(length)) continue;
                if (sweep->serves(length)) {
                    store_.terms[name][length] = count_length(*sweep, length, series.share, trunk);
                } else {
                    listener_.declined(width_.size_at(length));
                }
                report_finished();
            }
        } catch (const Halted&) {
            store_.save(trunk);
            throw;
        }
        store_.finish(fingerprint);
    }

    BigCount count_length(StripSweep& sweep, int length, double share,
                          const TableStore::Trunk& trunk) {
        for (;;) {
            if (store_.save_is_due(trunk.sweep.layer_bytes())) store_.save(trunk);
            Halt pause(&run_.halt());
            std::optional<BigCount> cycles;
            run_.supervisor.run([&] { cycles = sweep.count(length, pause); },
                                [&] {
                                    show(share * trunk.sweep.fraction());
                                    if (store_.save_is_due(trunk.sweep.layer_bytes()))
                                        pause.request();
                                });
            if (cycles) return *cycles;
            run_.halt().check();
        }
    }

    void show(double share) const { listener_.progress((shares_done_ + share) / all_shares_); }

    /// Hands on the lengths whose terms are all there.
    void report_finished() {
        for (; reported_ < width_.lengths.size(); ++reported_) {
            const int length = width_.lengths[reported_];
            if (is_counted(length)) continue;
            const Terms& terms = model_terms(length);
            std::vector<BigCount> values;
            for (const Term& term : terms.all()) {
                const std::map<int, BigCount>& series = store_.terms[name_of(term, length)];
                const bool needed = !term.proof && term.matters();
                if (needed && !series.contains(length)) return;
                values.emplace_back(needed
                                        ? BigCount(series.at(length) * term.instance.directions())
                                        : BigCount(0));
            }
            for (const Term& term : terms.all()) store_.terms[name_of(term, length)].erase(length);
            listener_.counted(width_.size_at(length), terms.total(values, length * width_.side));
        }
    }

    Run& run_;
    const Family& family_;
    const Width& width_;
    TableStore& store_;
    const StripListener& listener_;
    Strip whole_;
    std::map<int, Terms> models_;
    std::size_t reported_ = 0;
    double all_shares_ = 0;
    double shares_done_ = 0;
};

}  // namespace

void count_strip(Run& run, const Family& family, const Width& width, TableStore& store,
                 const StripListener& listener) {
    StripCount(run, family, width, store, listener).count();
}

}  // namespace ktour
