// Short ways to run the readers on text and on the sample files.
#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <string>

#include "ktour/tours.hpp"

namespace ktour {

inline std::string sample(const std::string& path) {
    const std::ifstream file(KTOUR_SAMPLES "/" + path, std::ios::binary);
    EXPECT_TRUE(file.is_open()) << path;
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

/// The message of the Error that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
    try {
        static_cast<void>(action());
    } catch (const Error& error) {
        return error.what();
    }
    return "(accepted)";
}

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

inline std::vector<Verdict> verdicts(const std::string& text, const VerifyOptions& options = {}) {
    std::istringstream in(text);
    std::vector<Verdict> all;
    verify_tours(in, "in.txt", options, [&all](const Verdict& verdict) {
        all.push_back(verdict);
        return true;
    });
    return all;
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

/// ASCII text as UTF-16 or UTF-32.
inline std::string widened(const std::string& text, int bytes, bool big_endian, bool with_mark) {
    std::u32string units = with_mark ? U"\uFEFF" : U"";
    units.append(text.begin(), text.end());
    std::string out;
    for (const char32_t unit : units) {
        for (int i = 0; i < bytes; ++i) {
            out += static_cast<char>(unit >> (8 * (big_endian ? bytes - 1 - i : i)));
        }
    }
    return out;
}

}  // namespace ktour
