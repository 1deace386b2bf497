#include "board_files.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "input.hpp"
#include "reporter.hpp"

namespace ktour::cli {
namespace {

void log_graph(const GraphFile& file, const std::string& name, Log& log) {
    if (file.graphs_in_file > 1)
        return log.info(
            fmt::format("Read {} as {}: {} graphs", name, file.format, file.graphs_in_file));
    log.info(fmt::format("Read {} as {}: {} vertices, {} edges", name, file.format,
                         file.board.cols(), file.board.graph()->edges.size()));
    for (const std::string& line : file.passed_over)
        log.info("Passed over as a title, a header or sizes: " + line);
    if (file.repeated_edges > 0)
        log.info(fmt::format("Repeated edges count once: {} left out", file.repeated_edges));
    if (file.loops > 0) log.info(fmt::format("No tour uses a loop: {} left out", file.loops));
    if (!file.fixed_edges.empty())
        log.info("Every tour must use its " + counted(file.fixed_edges.size(), "fixed edge"));
}

void read_graph_file(const std::string& path, const Arguments& arguments, Log& log,
                     const std::function<bool(GivenBoard)>& each) {
    GraphOptions options;
    if (arguments.has("graph-format"))
        options.format = static_cast<GraphFormat>(arguments.choice("graph-format"));
    if (arguments.has("header")) options.header = arguments.choice("header") == 0;
    Input input(path);
    bool is_first = true;
    read_graphs(input.stream(), input.name(), options, [&](GraphFile file) {
        if (std::exchange(is_first, false)) log_graph(file, input.name(), log);
        GivenBoard given{std::move(file.board), std::move(file.fixed_edges)};
        if (file.graphs_in_file > 1)
            given.place = fmt::format("{}, line {}", input.name(), file.line);
        return each(std::move(given));
    });
}

}  // namespace

bool for_each_given_board(const Arguments& arguments, Log& log,
                          const std::function<bool(GivenBoard)>& each) {
    for (const char* const other : {"board", "piece", "surface", "hole"})
        arguments.refuse_both("graph", other, "a graph's edges are all its moves");
    const std::optional<std::string> path = arguments.text("board");
    std::error_code ignored;
    const bool is_size = path && starts_with_digit(*path) &&
                         path->find_first_not_of("0123456789xX") == std::string::npos &&
                         !std::filesystem::exists(*path, ignored);
    for (const char* const option : {"hole", "start-symbol", "end-symbol"}) {
        // The tours that `verify` reads may draw their own holes.
        const bool is_for_tours =
            arguments.command() == Command::verify && option == std::string_view("hole") && !path;
        if (arguments.has(option) && (!path || is_size) && !is_for_tours)
            throw Error(fmt::format("--{} needs --board with a file", option));
    }
    for (const char* const option : {"graph-format", "header"}) {
        if (arguments.has(option) && !arguments.has("graph"))
            throw Error(fmt::format("--{} needs --graph", option));
    }
    if (const std::optional<std::string> graph = arguments.text("graph")) {
        read_graph_file(*graph, arguments, log, each);
    } else if (is_size) {
        each({parse_board(*path, surface_of(arguments))});
    } else if (path) {
        Input input(*path);
        each({read_board(
            input.stream(), input.name(), arguments.text("hole"),
            {arguments.text("start-symbol"), arguments.text("end-symbol"), piece_of(arguments),
             surface_of(arguments), [&](const std::string& doubt) { log.warn(doubt); }})});
    }
    return path || arguments.has("graph");
}

std::optional<GivenBoard> given_board(const Arguments& arguments, Log& log) {
    std::optional<GivenBoard> first;
    for_each_given_board(arguments, log, [&](GivenBoard given) {
        if (given.place)
            throw Error("--graph: the file has several graphs, which only `count` takes");
        first = std::move(given);
        return true;
    });
    return first;
}

Surface surface_of(const Arguments& arguments) {
    return static_cast<Surface>(arguments.choice("surface"));
}

Mover piece_of(const Arguments& arguments) {
    return arguments.get("piece", parse_compound).value_or(Mover().moves());
}

}  // namespace ktour::cli
