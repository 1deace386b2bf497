#include "count/candidates.hpp"

#include "count/outlook.hpp"
#include "ktour/text.hpp"
#include "methods/way_back.hpp"

namespace ktour {

Candidates::Candidates(Setting& setting, const Instance& instance)
    : setting_(setting),
      instance_(instance),
      obstacle_(sweep_obstacle(setting.problem, instance, setting.division)) {}

const std::shared_ptr<const Terms>& Candidates::terms(Method method) {
    // Until a method is chosen, a count has the terms of a search.
    std::shared_ptr<const Terms>& terms =
        terms_[method == Method::automatic ? Method::search : method];
    if (!terms)
        terms = std::make_shared<const Terms>(setting_.problem, instance_, method,
                                              setting_.division, &setting_.runtime);
    return terms;
}

TermCount& Candidates::first_term(Method method) {
    std::unique_ptr<TermCount>& count = first_terms_[method];
    if (!count) count = count_by(method, setting_, *terms(method)->first_to_count());
    return *count;
}

// Terms on the whole board are about as dear as each other, and there may be hundreds, so the first
// stands for the rest. Folded ones differ widely.
const Candidates::Forecasts& Candidates::forecasts(Method method) {
    // Another term on the whole board has needed up to so many times the first one's memory.
    constexpr double margin = 1.5;
    if (const auto known = forecasts_.find(method); known != forecasts_.end()) return known->second;
    const Terms& own = *terms(method);
    Forecasts result;
    std::optional<Forecast> unfolded;
    for (const Term& term : own.all()) {
        Forecast forecast;
        if (!term.proof && unfolded && !term.instance.folded) {
            forecast = *unfolded;
            forecast.needs.least_memory = round_up_size(margin * forecast.needs.least_memory);
        } else if (!term.proof) {
            forecast = &term == own.first_to_count() ? first_term(method).forecast()
                                                     : count_by(method, setting_, term)->forecast();
            if (!term.instance.folded && forecast.cost.work > Seconds(0)) unfolded = forecast;
        }
        result.whole.add(forecast);
        result.terms.push_back(forecast.cost.wall + Nanoseconds(1));
    }
    if (method == Method::sweep && own.to_count() > 0 && can_go_back(setting_, instance_)) {
        const std::optional<Forecast> once(
            Rewind::forecast(instance_, setting_.machine, setting_.care, setting_.runtime));
        result.goes_back = once && !refusal_of(*once, setting_.machine);
        if (result.goes_back) result.whole = *once;
    }
    return forecasts_[method] = std::move(result);
}

const Forecast& Candidates::forecast(Method method) { return forecasts(method).whole; }

bool Candidates::goes_back(Method method) { return forecasts(method).goes_back; }

std::vector<double> Candidates::shares(Method method) {
    std::vector<double> before{0};
    for (const Seconds time : forecasts(method).terms)
        before.push_back(before.back() + time.count());
    for (const double all = before.back(); double& share : before) share /= all;
    return before;
}

std::optional<Seconds> Candidates::time(Method method) {
    if (terms(method)->to_count() == 0) return Seconds(0);
    if (setting_.shards == 1) {
        const Forecast& whole = forecast(method);
        return whole.obstacle ? std::nullopt : std::optional(whole.cost.work);
    }
    const std::optional<Seconds> first = first_term(method).rough_time();
    if (!first) return {};
    return *first * static_cast<double>(terms(Method::automatic)->to_count());
}

std::unique_ptr<TermCount> Candidates::take(Method method, std::size_t term) {
    std::unique_ptr<TermCount> count = std::move(first_terms_[method]);
    first_terms_.clear();
    if (count && &terms(method)->all()[term] == terms(method)->first_to_count()) return count;
    count.reset();
    return count_by(method, setting_, terms(method)->all()[term]);
}

}  // namespace ktour
