#include "stored/json_values.hpp"

#include <climits>
#include <cmath>

namespace ktour {

std::uint64_t digest_from(const Json& json) {
    return std::stoull(json.get<std::string>(), nullptr, 16);
}

BigCount count_from(const Json& json) {
    const std::optional<BigCount> count = parse_count(json.get<std::string>());
    if (!count) throw Error("a count in it is not a number");
    return *count;
}

std::uint64_t number_from(const Json& json, std::uint64_t most) {
    if (!json.is_number_integer() || json < 0 || json.get<std::uint64_t>() > most) {
        throw Error("a number in it is out of range");
    }
    return json.get<std::uint64_t>();
}

int int_from(const Json& json) { return static_cast<int>(number_from(json, INT_MAX)); }

double seconds_json(Seconds time) { return std::round(time.count() * 1000) / 1000; }

}  // namespace ktour
