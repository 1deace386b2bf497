#include "loop/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ktour/system.hpp"
#include "runtime/scratch.hpp"
#include "stored/division.hpp"

namespace ktour {

bool selects_halves(const Options& options) {
    return options.slice_on || !options.base_folder.empty() || options.rechecks > 0 ||
           options.slice;
}

void check_options(const Options& options) {
    const auto check_range = [](const char* what, std::optional<int> value, int least, int most) {
        if (!value || (*value >= least && *value <= most)) return;
        throw Error(fmt::format("{} must be from {} to {}, not {}", what, least, most, *value));
    };
    check_range("the number of threads", options.threads, 1, Options::max_threads);
    check_range("the split depth", options.split_depth, 0, Options::max_split_depth);
    check_range("the number of shards", options.shard.count, 1, Shard::max_count);
    check_range("the shard's index", options.shard.index, 1, options.shard.count);
    check_range("the numbering", static_cast<int>(options.numbering.value_or(Numbering::latest)), 1,
                static_cast<int>(Numbering::latest));
    if (options.split_depth && options.method != Method::automatic && !is_search(options.method)) {
        throw Error("a sweep has no split depth");
    }
    if (options.cpu && std::ranges::count(supported_cpu_paths(), *options.cpu) == 0) {
        throw Error("this processor cannot run the CPU path that was asked for");
    }
    const bool for_halves = options.method == Method::halves ||
                            (options.method == Method::automatic && !options.split_depth);
    if (selects_halves(options) && !for_halves) {
        throw Error("only a count by halves has slices, a base folder and rechecks");
    }
    if (options.slice && (!options.checkpoint.empty() || options.shard.count != 1)) {
        throw Error("one slice has no checkpoint and no shards: a base folder keeps its base");
    }
    if (!division_of(options.numbering.value_or(Numbering::latest)).has_halves &&
        (options.method == Method::halves || selects_halves(options))) {
        throw Error(fmt::format("numbering {} has no count by halves",
                                static_cast<int>(*options.numbering)));
    }
    if (!options.base_folder.empty() && !std::filesystem::is_directory(options.base_folder)) {
        throw Error("the base folder '" + options.base_folder.string() + "' is not a folder");
    }
    if (!options.scratch.empty()) scratch_space(options.scratch);
}

}  // namespace ktour
