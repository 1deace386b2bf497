#include "read/graph_rows.hpp"

#include "read/layout.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

constexpr const char* weighted_lists = "lists of neighbours must be names alone, without weights";

struct WordLine {
    LineNumber number;
    std::vector<Word> words;
};

/// From the start of one word to the end of a later one in its line.
Word joined(const Word& first, const Word& last) {
    return {{first.text.begin(), last.text.end()}, 0, false, first.space};
}

void refuse_arrow(const Word& word, LineNumber line) {
    const bool is_arrow =
        has(word.text, "->") != has(word.text, "<-") || is_one_of(word.text, {">", "<", "=>"});
    if (is_arrow && !word.quoted)
        throw Objection{line, "this is an arc, and the graph must be undirected"};
}

std::vector<WordLine> word_lines(std::span<const Line> lines) {
    // A bar may be part of a name, unless it frames the rows or is all that parts their cells.
    const std::string_view usual = trimmed(lines[lines.size() / 2].text);
    const auto is_framed = [](const Line& line) {
        return line.text.starts_with('|') || has(line.text, " | ");
    };
    const bool bars = std::ranges::any_of(lines, is_framed) ||
                      usual.find_first_of(" \t,;") == std::string_view::npos;
    const Signs signs(bars ? ",;\t()[]{}|" : ",;\t()[]{}");
    std::vector<WordLine> all;
    for (const Line& line : lines) {
        const std::string_view text = trimmed(line.text);
        if (is_rule(text) || only(text, "-,; \t") || text.starts_with('%') ||
            text.starts_with("//") || text.starts_with("sep="))
            continue;
        if (text == "#" && !all.empty() && all.back().number + 1 == line.number &&
            &line != &lines.back() && !(&line)[1].text.starts_with('#'))
            throw Objection{
                line.number,
                "a lone # may part a list of vertices from the edges: keep only the edges"};
        refuse_sheet_errors(text, line.number);
        std::vector<Word> words;
        cut_words(line.text, signs, words);
        // A dash parts two names, but in a matrix it stands for no edge.
        const bool is_dashes_for_nothing = words.size() > 3 && only(text, "0123456789.- \t") &&
                                           std::ranges::count(words, "0", &Word::text) > 0 &&
                                           words.size() + 3 > lines.size();
        for (std::size_t i = 0; i < words.size(); ++i) {
            refuse_arrow(words[i], line.number);
            Word& word = words[i];
            if (!word.quoted && (word.text == "<->" || only(word.text, "-")) && i > 0 &&
                word.space > 0 && words[i - 1].sign == 0 && !is_dashes_for_nothing)
                word.sign = '-';
            if (word.text.starts_with('#') && !word.quoted) words.resize(i);
        }
        if (!std::ranges::all_of(words, is_separator, &Word::sign))
            all.push_back({line.number, std::move(words)});
    }
    return all;
}

/// "(0, 1)" is one name in "(0, 1) (0, 2)", "(0, 1): ..." and "((0, 1), (0, 2))", and otherwise is
/// an edge.
void join_tuples(std::vector<WordLine>& lines) {
    std::size_t with_two = 0;
    bool nested = false;
    for (const auto& [number, words] : lines) {
        with_two += std::ranges::count(words, '(', &Word::sign) == 2 && words.back().sign != ',';
        for (std::size_t i = 1; i < words.size(); ++i)
            nested = nested || (words[i - 1].sign == '(' && words[i].sign == '(') ||
                     (words[i - 1].sign == ')' && words[i].text == ":" &&
                      2 * i < words.size() + 6 && !has_letter(words[0].text));
    }
    if (!nested && (with_two < 2 || 2 * with_two <= lines.size())) return;
    for (WordLine& line : lines) {
        std::vector<Word> words;
        std::optional<std::size_t> open;
        for (const Word& word : line.words) {
            words.push_back(word);
            if (word.sign == '(') open = words.size() - 1;
            if (word.sign != ')' || !open) continue;
            words[*open] = joined(words[*open], word);
            words.resize(*std::exchange(open, std::nullopt) + 1);
        }
        line.words = std::move(words);
    }
}

std::string name_in(const Word& word) {
    std::string name(word.quoted ? trimmed(word.text) : word.text);
    if (name.starts_with('(') && name.ends_with(')')) std::erase(name, ' ');
    for (std::size_t at = 0; word.quoted && (at = name.find("\"\"", at)) != std::string::npos;)
        name.erase(at++, 1);
    return name;
}

/// A cell is all that lies between two separators, spaces included. Nothing if the lines are no
/// such sheet, or if the cells of its first two columns are more likely several names each.
std::optional<std::vector<GraphRow>> sheet_rows(const std::vector<WordLine>& lines,
                                                char separator) {
    std::vector<GraphRow> rows;
    std::size_t parted = 0;
    for (const auto& [number, words] : lines) {
        GraphRow& row = rows.emplace_back(GraphRow{.line = number, .in_sheet = true});
        const bool framed = separator == '|' && words.front().sign == '|';
        for (auto first = words.begin() + (framed ? 1 : 0);; ++first) {
            const auto end = std::ranges::find(first, words.end(), separator, &Word::sign);
            const auto is_spare = [](const Word& word) { return is_separator(word.sign); };
            first = std::find_if_not(first, end, is_spare);
            auto last = end;
            while (last != first && is_spare(last[-1])) --last;
            row.cells.push_back(first == last       ? ""
                                : last - first == 1 ? name_in(*first)
                                                    : name_in(joined(*first, last[-1])));
            if (end == words.end()) break;
            first = end;
        }
        // A line of sizes need not be written as the rows are.
        if (row.cells.size() == 1 && only(row.cells[0], "0123456789 ")) {
            const std::string sizes = row.cells[0];
            const std::vector<std::string_view> numbers = chunks(sizes, " ");
            row.cells.assign(numbers.begin(), numbers.end());
            continue;
        }
        const auto is_torn = [](const std::string& cell) {
            return std::ranges::count_if(cell, is_opening) !=
                   std::ranges::count_if(cell, is_closing);
        };
        const bool has_key = has(row.cells[0] + " ", ": ") ||
                             (words.size() > 1 && words[1].text == ":") ||
                             is_opening(words[0].sign) || is_torn(row.cells[0]);
        parted += !has_key && std::ssize(row.cells) - std::ranges::count(row.cells, "") > 1;
    }
    if (2 * parted <= rows.size()) return {};
    std::vector<std::string_view> names;
    for (const GraphRow& row : rows) names.insert(names.end(), row.cells.begin(), row.cells.end());
    std::ranges::sort(names);
    const auto is_name = [&](std::string_view piece) {
        return !has_letter(piece) || std::ranges::binary_search(names, piece);
    };
    const auto is_several = [&](const std::string& cell) {
        const std::vector<std::string_view> pieces = chunks(cell, " \t,;");
        return !cell.starts_with('(') && pieces.size() > 1 && std::ranges::all_of(pieces, is_name);
    };
    const auto crowded = std::ranges::count_if(rows, [&](const GraphRow& row) {
        return row.cells.size() > 1 && (is_several(row.cells[0]) || is_several(row.cells[1]) ||
                                        (has(row.cells[0], " ") && digits_value(row.cells[1])));
    });
    if (2 * crowded >= std::ssize(rows)) return {};
    return rows;
}

void drop_empty_columns(std::vector<GraphRow>& rows) {
    std::vector<bool> used;
    for (const GraphRow& row : rows) {
        used.resize(std::max(used.size(), row.cells.size()));
        // A title may stand over a margin.
        if (std::ssize(row.cells) - std::ranges::count(row.cells, "") < 2) continue;
        for (std::size_t i = 0; i < row.cells.size(); ++i)
            used[i] = used[i] || !row.cells[i].empty();
    }
    for (GraphRow& row : rows) {
        std::vector<std::string> cells;
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            if (used[i] || !row.cells[i].empty()) cells.push_back(std::move(row.cells[i]));
        }
        row.cells = std::move(cells);
    }
}

void add_names(std::span<const Word> words, GraphRow& row) {
    for (const Word& word : words) {
        if (word.sign != 0) continue;
        const bool is_key = !word.quoted && word.text.ends_with(':');
        std::string name = name_in(word);
        if (is_key) name.pop_back();
        if (!name.empty()) row.cells.push_back(std::move(name));
        if (is_key && row.cells.size() == 2 &&
            is_one_of(lower_case(row.cells[0]), {"vertex", "node", "edge"}))
            row.cells.erase(row.cells.begin());
        row.keyed = row.keyed || (is_key && row.cells.size() == 1);
    }
}

/// As in {0: [(1, 5)], ...} or {'a': {'b': 5}, ...}, whose weights would pass for vertices.
void refuse_weighted_lists(const std::vector<WordLine>& lines) {
    int keys = 0;
    for (const auto& [number, words] : lines) {
        for (std::size_t i = 0; i + 3 < words.size(); ++i) {
            if (!words[i].text.ends_with(':') || !is_opening(words[i + 1].sign)) continue;
            const bool is_nested = is_opening(words[i + 2].sign) ||
                                   words[i + 2].text.ends_with(':') || words[i + 3].text == ":";
            if (is_nested && ++keys > 1) throw Objection{number, weighted_lists};
        }
    }
}

std::vector<GraphRow> grouped_rows(const std::vector<WordLine>& lines) {
    refuse_weighted_lists(lines);
    std::vector<GraphRow> rows;
    Grouper<Word> grouper;
    for (const WordLine& line : lines) {
        grouper.add_line(line.words, [&](const Group<Word>& group) {
            GraphRow row{line.number};
            add_names(group.lead, row);
            if (!row.cells.empty() && row.cells.back().ends_with('=')) row = {line.number};
            if (row.keyed && row.cells.size() > 1) throw Objection{line.number, weighted_lists};
            row.keyed = row.keyed || row.cells.size() == 1;
            if (row.cells.size() < 2) add_names(group.tokens, row);
            if (!row.cells.empty()) rows.push_back(std::move(row));
        });
    }
    if (grouper.is_open()) throw Objection{lines.back().number, "a bracket is never closed"};
    return rows;
}

/// Parts "a-b" or "a:b" where most rows begin so, and no later cell has that sign.
void part_first_cells(std::vector<GraphRow>& rows, char sign) {
    const auto pieces = [&](const std::string& cell) { return chunks(cell, {&sign, 1}); };
    const auto is_joined = [&](const std::string& cell) { return pieces(cell).size() == 2; };
    const auto fits = [&](const GraphRow& row) {
        return is_joined(row.cells[0]) && std::ranges::count_if(row.cells, is_joined) == 1;
    };
    if (2 * std::ranges::count_if(rows, fits) <= std::ssize(rows)) return;
    for (GraphRow& row : rows) {
        if (!fits(row)) continue;
        const std::string whole = row.cells[0];
        row.cells[0] = pieces(whole)[1];
        row.cells.emplace(row.cells.begin(), pieces(whole)[0]);
        row.keyed = sign == ':';
    }
}

}  // namespace

std::vector<GraphRow> graph_rows(std::span<const Line> lines) {
    std::vector<WordLine> words = word_lines(lines);
    join_tuples(words);
    for (const char separator : {'\t', ';', '|', ',', '-'}) {
        std::optional<std::vector<GraphRow>> sheet = sheet_rows(words, separator);
        // Dashes need to part cells only where names have spaces.
        const auto has_spaced_name = [](const GraphRow& row) {
            return row.cells.size() > 1 && (has(row.cells[0], " ") || has(row.cells[1], " "));
        };
        if (!sheet || (separator == '-' && std::ranges::none_of(*sheet, has_spaced_name))) continue;
        std::erase_if(*sheet, [](const GraphRow& row) {
            return std::ranges::all_of(row.cells, &std::string::empty);
        });
        drop_empty_columns(*sheet);
        return std::move(*sheet);
    }
    std::vector<GraphRow> rows = grouped_rows(words);
    for (const char sign : {':', '-'}) part_first_cells(rows, sign);
    return rows;
}

}  // namespace ktour
