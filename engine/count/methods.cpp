// The table of methods.
#include <algorithm>
#include <array>

#include "count/method.hpp"
#include "ktour/text.hpp"

namespace ktour {
namespace {

struct MethodEntry {
    Method method;
    std::string_view name;
    std::unique_ptr<TermPlan> (*plan)(Run&, const Term&, Method);
};

constexpr std::array methods{
    MethodEntry{Method::automatic, "auto", nullptr},
    MethodEntry{Method::search, "search", plan_search},
    MethodEntry{Method::sweep, "sweep", plan_sweep},
    MethodEntry{Method::naive, "naive", plan_search},
    MethodEntry{Method::halves, "halves", plan_halves},
};

const MethodEntry& entry_of(Method method) {
    const auto* const entry = std::ranges::find(methods, method, &MethodEntry::method);
    if (entry == methods.end()) throw Error("the method is unknown");
    return *entry;
}

}  // namespace

std::string_view name(Method method) { return entry_of(method).name; }

Method method_from(const Json& json) {
    const auto* const entry =
        std::ranges::find(methods, json.get<std::string>(), &MethodEntry::name);
    if (entry == methods.end()) throw Error("its method is unknown");
    return entry->method;
}

bool is_search(Method method) { return entry_of(method).plan == plan_search; }

std::unique_ptr<TermPlan> plan_term(Run& run, const Term& term, Method method) {
    return entry_of(method).plan(run, term, method);
}

}  // namespace ktour
