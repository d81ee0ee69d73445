// Runs the examples of docs/rules.md.

#include <map>
#include <sstream>

#include "check/diagnostic.hpp"
#include "checking.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet::testing {
namespace {

/// The text between two marks, or empty.
std::string between(const std::string& text, const std::string& open, const std::string& close) {
    const std::size_t at = text.find(open);
    if (at == std::string::npos) return {};
    const std::size_t begin = at + open.size();
    return text.substr(begin, text.find(close, begin) - begin);
}

struct Example {
    Words flags;
    std::string source;
};

/// One side of a diff: `side` is '-' or '+'.
Example example_in(const std::string& diff, char side) {
    constexpr std::string_view command = "$ pixvet check k.cl";
    Example example;
    std::istringstream lines(diff);
    for (std::string line; std::getline(lines, line);) {
        if (line[0] != ' ' && line[0] != side) continue;
        line.erase(0, 1);
        if (!line.starts_with(command)) {
            example.source += line + '\n';
            continue;
        }
        for (const std::string_view flag : split(std::string_view(line).substr(command.size()), " "))
            if (!flag.empty()) example.flags.emplace_back(flag);
    }
    return example;
}

class RulesPage : public Checking, public ::testing::WithParamInterface<Rule> {};

INSTANTIATE_TEST_SUITE_P(, RulesPage, ::testing::ValuesIn(all_rules()), [](const auto& test) {
    std::string name(to_string(test.param));
    std::ranges::replace(name, '-', '_');
    return name;
});

TEST_P(RulesPage, HasAnExampleThatBreaksTheRuleAndAFixThatIsClean) {
    const std::string rule(to_string(GetParam()));
    const std::string entry = between(read_file("docs/rules.md", 1 << 20), "\n### " + rule + "\n\n", "\n#");
    ASSERT_NE(entry, "") << "docs/rules.md has no entry for " << rule;
    const std::string diff = between(entry, "```diff\n", "```");
    if (diff.empty()) {
        // No kernel shows these. The tests in device/drivers plant them in a mock driver.
        EXPECT_THAT((std::array{Rule::compiler_crash, Rule::timeout}), ::testing::Contains(GetParam()));
        return;
    }
    const Example faulty = example_in(diff, '-');
    const std::string level = lower_case(entry.substr(0, entry.find_first_of(" .")));
    EXPECT_THAT(findings(faulty.source, faulty.flags), ::testing::Contains(level + " " + rule));
    const Example fixed = example_in(diff, '+');
    EXPECT_THAT(findings(fixed.source, fixed.flags), IsEmpty());
}

}  // namespace
}  // namespace pixvet::testing
