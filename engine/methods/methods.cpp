// The table of methods.
#include <algorithm>
#include <array>

#include "ktour/text.hpp"
#include "methods/method.hpp"

namespace ktour {
namespace {

struct MethodEntry {
    Method method;
    std::string_view name;
    std::unique_ptr<TermCount> (*count)(Method, Setting&, const Term&);
};

constexpr std::array methods{
    MethodEntry{Method::automatic, "auto", nullptr},
    MethodEntry{Method::search, "search", by_search},
    MethodEntry{Method::sweep, "sweep", by_sweep},
    MethodEntry{Method::naive, "naive", by_search},
    MethodEntry{Method::halves, "halves", by_halves},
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

std::unique_ptr<TermCount> count_by(Method method, Setting& setting, const Term& term) {
    return entry_of(method).count(method, setting, term);
}

}  // namespace ktour
