#include "read/json_tours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>

#include "ktour/boards.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

using nlohmann::json;

/// The lines of a reader as a stream, which takes the next only when it is asked for more.
class Lines final : public std::streambuf {
public:
    Lines(std::string start, LineReader& source) : line_(std::move(start)), source_(source) {
        offer();
    }

    [[nodiscard]] std::string_view rest() const { return {gptr(), egptr() - 1}; }

private:
    void offer() {
        line_ += '\n';
        setg(line_.data(), line_.data(), line_.data() + line_.size());
    }

    int_type underflow() override {
        const std::optional<std::string_view> next = source_.next();
        if (!next) return traits_type::eof();
        line_ = *next;
        offer();
        return traits_type::to_int_type(line_.front());
    }

    std::string line_;
    LineReader& source_;
};

/// Each object is taken out as it closes, so that a long listing is never held.
class TourCollector final : public nlohmann::json_sax<json> {
public:
    TourCollector(LineReader& source, const std::optional<Board>& board,
                  const std::function<bool(const SquareList&)>& each)
        : source_(source), board_(board), each_(each) {}

    bool null() override { return true; }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& text) override {
        const std::optional<int> whole = whole_number(text);
        return whole ? add(static_cast<unsigned>(*whole)) : add(value);
    }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_array(std::size_t /*size*/) override { return true; }
    bool end_array() override { return true; }

    bool string(string_t& value) override {
        if (key_ != "moves" && key_ != "holes") return add(value);
        std::vector<std::string>& names = key_ == "moves" ? moves_ : holes_;
        if (names.size() > Board::max_area) fail("is longer than any tour");
        names.push_back(value);
        return true;
    }

    bool key(string_t& name) override {
        key_ = name;
        is_listing_ = is_listing_ || name == "tours";
        return true;
    }

    bool start_object(std::size_t /*size*/) override {
        ++depth_;
        members_ = json::object();
        moves_.clear();
        holes_.clear();
        tour_.line = source_.line();
        return true;
    }

    bool end_object() override {
        key_.clear();
        const bool is_inner = --depth_ > 0;
        if (moves_.empty() && (is_inner || is_listing_)) return true;
        read_tour();
        moves_.clear();
        return each_(tour_);
    }

    bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                     const json::exception& error) override {
        const std::string_view what = error.what();
        fail("is cut short or malformed" +
             printable(what.substr(std::min(what.find(" - "), what.size()), 80)));
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        source_.fail(source_.line(), fmt::format("the JSON record {}", cause));
    }

    /// A member is the list of the first few scalars in it.
    bool add(json value) {
        constexpr std::size_t most_members = 64;
        if (members_.size() < most_members && members_[key_].size() < 3)
            members_[key_].push_back(std::move(value));
        return true;
    }

    [[nodiscard]] int positive(const char* key) {
        const json& value = members_[key];
        if (value.size() != 1 || !value[0].is_number_unsigned() || value[0] < 1 ||
            value[0] > INT_MAX)
            fail(fmt::format("needs a positive number for \"{}\"", key));
        return value[0].get<int>();
    }

    void read_squares(const std::vector<std::string>& names, const char* key,
                      std::vector<Square>& squares) const {
        squares.clear();
        for (const std::string& name : names) {
            try {
                squares.push_back(parse_square(name, is_named() ? *board_ : shown_));
            } catch (const Error&) {
                fail(fmt::format("has {} in \"{}\", which is no square of its {}x{} board",
                                 excerpt(name), key, tour_.rows, tour_.cols));
            }
        }
    }

    [[nodiscard]] bool is_named() const { return board_ && !is_rectangle(*board_); }

    void read_tour() {
        if (const int format = positive("format"); format != 1)
            fail(fmt::format("has format {}, but this version reads only format 1", format));
        if (moves_.empty()) fail("has no \"moves\"");
        tour_.rows = is_named() ? board_->rows() : positive("rows");
        tour_.cols = is_named() ? board_->cols() : positive("cols");
        if (std::int64_t{tour_.rows} * tour_.cols > Board::max_area)
            fail(fmt::format("has too large a board: the limit is {} squares", Board::max_area));
        if (members_.contains("layers") && !is_named())
            fail("is of a box: give its size with --board");
        if (shown_.rows() != tour_.rows || shown_.cols() != tour_.cols)
            shown_ = Board(tour_.rows, tour_.cols);
        read_squares(moves_, "moves", tour_.squares);
        read_squares(holes_, "holes", tour_.holes);
        std::ranges::sort(tour_.holes);
        if (std::ranges::adjacent_find(tour_.holes) != tour_.holes.end()) fail("repeats a hole");
        const json& leap = members_["piece"];
        const bool has_leap =
            leap.size() == 2 && leap[0].is_number_unsigned() && leap[1].is_number_unsigned();
        tour_.piece =
            has_leap ? std::optional(Piece{leap[0].get<int>(), leap[1].get<int>()}) : std::nullopt;
        tour_.claims_closed = members_["closed"] == json::array({true});
    }

    LineReader& source_;
    const std::optional<Board>& board_;
    const std::function<bool(const SquareList&)>& each_;
    bool is_listing_ = false;
    int depth_ = 0;
    std::string key_;
    json members_;
    std::vector<std::string> moves_;
    std::vector<std::string> holes_;
    Board shown_{1, 1};
    SquareList tour_;
};

}  // namespace

bool starts_json_object(std::string_view line) {
    line = trimmed(line);
    if (!line.starts_with('{') || !trimmed(line.substr(1)).starts_with('"')) return false;
    // Other programs wrap a grid or a list of moves in an object, and the layouts read those.
    const auto has = [line](std::string_view text) {
        return line.find(text) != std::string_view::npos;
    };
    if (has("[") && !has("\"format\"") && !has("\"tours\"")) return false;
    const std::size_t key_end = line.find('"', line.find('"') + 1);
    return key_end != std::string_view::npos && trimmed(line.substr(key_end + 1)).starts_with(':');
}

bool read_json_tours(std::string start, LineReader& source, const std::optional<Board>& board,
                     const std::function<bool(const SquareList&)>& each) {
    Lines lines(std::move(start), source);
    std::istream in(&lines);
    TourCollector collector(source, board, each);
    if (!json::sax_parse(in, &collector, json::input_format_t::json, false)) return false;
    if (!trimmed(lines.rest()).empty() && trimmed(lines.rest()) != ",")
        source.fail(source.line(), "the JSON record is not alone on its line");
    return true;
}

}  // namespace ktour
