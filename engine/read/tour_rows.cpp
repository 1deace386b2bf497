#include "read/tour_rows.hpp"

#include "read/json_tours.hpp"
#include "read/layout.hpp"
#include "read/tour_prose.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

/// A square written as a pair takes two numbers, two brackets and two commas.
constexpr std::size_t most_tokens = 6 * std::size_t{Board::max_area} + 64;
/// More lines between two rows say nothing more, once the first of them are kept.
constexpr std::size_t most_fillers = 64;

std::optional<Filler> border_in(std::string_view line) {
    using enum Filler::Kind;
    line = trimmed(line);
    if (line.empty() || is_digit(line[0]) || is_letter(line[0])) return {};
    const auto bars = static_cast<std::size_t>(std::ranges::count(line, '|'));
    if (only(line, "| \t")) return Filler{bars > 1 ? empty_cells : blank, bars - 1};
    const bool is_markdown = bars > 0 && (has(line, "---") || has(line, "|-"));
    const std::size_t pieces = chunks(line, "| \t").size();
    if (only(line, "-_| \t") && !is_markdown && pieces > 1) return Filler{dashes, pieces};
    const bool is_run = line.size() > 2 && (only(line, "#") || only(line, "*") || only(line, "_|"));
    return is_rule(line) || is_run ? std::optional(Filler{rule, line.size()}) : std::nullopt;
}

/// "tour", and then every square in reading order.
std::optional<BoardSize> record_header(std::span<const Token> tokens) {
    if (tokens.size() < 3 || !is_separator(tokens[1].sign) || lower_case(tokens[0].text) != "tour")
        return {};
    std::vector<Square> names;
    for (const Token& token : tokens.subspan(1)) {
        if (token.kind != Token::Kind::square && !is_separator(token.sign)) return {};
        if (token.sign == 0) names.push_back(token.square);
    }
    if (names.empty() || names.size() > Board::max_area) return {};
    const BoardSize size{names.front().row, names.back().col + 1};
    if (std::int64_t{size.rows} * size.cols != std::ssize(names)) return {};
    for (int i = 0; i < std::ssize(names); ++i) {
        if (names[i] != Square{size.rows - i / size.cols, i % size.cols}) return {};
    }
    return size;
}

/// As in "0,0 1,2": commas within each square, and none between two.
bool has_commas_within_squares(std::span<const Token> tokens, std::size_t arity) {
    std::size_t numbers = 0;
    bool after_comma = false;
    for (const Token& token : tokens) {
        if (token.kind == Token::Kind::number) {
            if (std::exchange(after_comma, false) != (numbers++ % arity != 0)) return false;
        } else if (token.sign == ',') {
            after_comma = true;
        } else if (token.text != "-" && !is_separator(token.sign)) {
            return false;
        }
    }
    return numbers > arity && numbers % arity == 0;
}

}  // namespace

Gap TourRow::gap() const {
    Gap widest = Gap::none;
    for (const Filler& filler : before) {
        widest = std::max(widest, filler.kind == Filler::Kind::text    ? Gap::text
                                  : filler.kind == Filler::Kind::blank ? Gap::blank
                                                                       : Gap::rule);
    }
    return widest;
}

TourRows::TourRows(LineReader& source, const VerifyOptions& options)
    : source_(source),
      tokeniser_(options),
      is_graph_(options.board && options.board->graph()),
      arity_(options.board && options.board->is_box() ? 3 : 2) {}

const TourRow& TourRows::operator[](std::size_t place) {
    while (rows_.size() <= place && read_more()) {
    }
    return place < rows_.size() ? rows_[place] : next_;
}

void TourRows::drop(std::size_t rows, bool with_rules) {
    for (; rows > 0; --rows) {
        spare_.push_back(std::move(rows_.front()));
        rows_.pop_front();
    }
    std::vector<Filler>& fillers = rows_.empty() ? next_.before : rows_.front().before;
    const auto is_border = [](const Filler& filler) { return filler.kind >= Filler::Kind::rule; };
    if (with_rules) fillers.erase(fillers.begin(), std::ranges::find_if_not(fillers, is_border));
}

std::optional<std::string> TourRows::take_json() { return std::exchange(json_, std::nullopt); }

bool TourRows::read_more() {
    const std::optional<std::string_view> text = json_ ? std::nullopt : source_.next();
    if (!text && grouper_.is_open() && grouper_.waiting() > 0)
        throw Objection{source_.line(), "a bracket before this point is never closed"};
    if (!text) return false;
    // A brace on a line of its own opens a record or a C array, and the next line says which.
    const bool after_brace = std::exchange(after_brace_, trimmed(*text) == "{");
    if (after_brace || trimmed(*text).starts_with('{')) {
        std::string start = (after_brace ? "{" : "") + std::string(*text);
        if (starts_json_object(start)) json_ = std::move(start);
    }
    if (json_) {
        grouper_ = {};
    } else {
        add_line(*text);
    }
    return !json_;
}

void TourRows::add_line(std::string_view text) {
    if (const std::optional<Filler> border = is_graph_ ? std::nullopt : border_in(text))
        return add_filler(*border);
    if (!is_graph_) refuse_sheet_errors(text, source_.line());
    tokeniser_.cut(text, tokens_);
    if (tokens_.size() + grouper_.waiting() > most_tokens)
        throw Objection{source_.line(), "the line is too long for any tour"};
    if (const std::optional<BoardSize> header = is_graph_ ? std::nullopt : record_header(tokens_)) {
        add_filler({Filler::Kind::text});
        record_ = header;
        return;
    }
    const bool is_heading =
        std::ranges::all_of(tokens_, [](const Token& token) { return token.text.size() <= 1; });
    const auto words = static_cast<std::size_t>(std::ranges::count(tokens_, 0, &Token::sign));
    for (const Token& token : is_utf8(text) ? std::span<Token>() : tokens_) {
        if (!is_utf8(token.text) && std::ranges::any_of(token.text, is_digit) &&
            std::ranges::none_of(token.text, is_letter))
            throw Objection{source_.line(), excerpt(token.text) + " is no step or square"};
    }
    const Prose prose = drop_prose(tokens_, source_.line());
    if (prose.is_there) {
        if (grouper_.is_open() && grouper_.waiting() > 0)
            throw Objection{source_.line(), "a bracket before this point is never closed"};
        grouper_ = {};
        record_.reset();
    }
    const auto is_filled = [](const Token& token) { return !is_separator(token.sign); };
    if (std::ranges::none_of(tokens_, is_filled))
        return add_filler(prose.is_there ? Filler{Filler::Kind::text, is_heading ? words : 0}
                                         : Filler{Filler::Kind::blank, trimmed(text).size()});
    const std::size_t before = rows_.size();
    add_rows();
    if (rows_.size() == before) {
        if (prose.is_there) add_filler({Filler::Kind::text});
        return;
    }
    rows_[before].worded = prose.is_there;
    rows_[before].first_word = prose.first_word;
    rows_[before].has_stray_word = prose.is_stray;
}

void TourRows::add_filler(Filler filler) {
    std::vector<Filler>& fillers = next_.before;
    if (fillers.size() == most_fillers) {
        const auto middle = fillers.begin() + most_fillers / 2;
        middle[1].kind = middle->kind == Filler::Kind::text ? middle->kind : middle[1].kind;
        fillers.erase(middle);
    }
    fillers.push_back(filler);
}

void TourRows::add_rows() {
    const auto squares = std::ranges::count(tokens_, Token::Kind::square, &Token::kind);
    // "R1 1 8 3" is a row of steps with a label.
    const bool is_labelled = !is_graph_ && squares == 1 && tokens_[0].kind == Token::Kind::square &&
                             std::ranges::count_if(tokens_, &Token::is_value) > 2;
    if (is_labelled)
        tokens_.erase(tokens_.begin(), tokens_.begin() + (is_separator(tokens_[1].sign) ? 2 : 1));
    if (is_graph_ || (squares > 0 && !is_labelled)) {
        const auto groups = std::ranges::count_if(tokens_, is_closing, &Token::sign);
        std::erase_if(tokens_, [](const Token& token) { return !token.is_value(); });
        // "(a, b), (c, d)" is two moves, and has none from b to c.
        if (squares > 2 && 2 * groups >= squares && groups < squares &&
            tokens_[1].square != tokens_[2].square)
            throw Objection{source_.line(), std::string(moves_out_of_order)};
        if (!tokens_.empty()) new_row().cells = tokens_;
    } else if (record_) {
        add_cells<Token>(tokens_, new_row().cells);
        rows_.back().record = record_;
    } else if (!grouper_.is_open() && has_commas_within_squares(tokens_, arity_)) {
        std::erase_if(tokens_, [](const Token& token) { return !token.is_value(); });
        for (auto first = tokens_.begin(); first != tokens_.end();
             first += static_cast<int>(arity_)) {
            new_row().cells.assign(first, first + static_cast<int>(arity_));
            rows_.back().bracket = ',';
        }
    } else {
        grouper_.add_line(tokens_, [&](const Group<Token>& group) {
            if (group.starts_list) add_filler({});
            // A move's number may stand before its bracket, but no more.
            for (const auto tokens :
                 {std::ranges::count_if(group.lead, &Token::is_value) > 1 ? group.lead
                                                                          : group.lead.first(0),
                  group.tokens}) {
                if (std::ranges::all_of(tokens, [](const Token& token) {
                        return token.sign != 0 && token.sign != '|';
                    }))
                    continue;
                add_cells(tokens, new_row().cells);
                if (tokens.data() == group.tokens.data()) rows_.back().bracket = group.bracket;
            }
        });
    }
}

TourRow& TourRows::new_row() {
    TourRow& row = rows_.emplace_back();
    if (!spare_.empty()) {
        row.cells = std::move(spare_.back().cells);
        row.before = std::move(spare_.back().before);
        spare_.pop_back();
    }
    row.line = source_.line();
    row.cells.clear();
    row.before.clear();
    row.before.swap(next_.before);
    return row;
}

}  // namespace ktour
