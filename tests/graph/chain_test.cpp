#include "graph/chain.hpp"

#include <gmock/gmock.h>

#include <pixvet/error.hpp>
#include <random>

#include "graph/chain_syntax.hpp"

namespace pixvet {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// The chain with every parameter spelled out.
std::string in_full(std::string_view text) {
    std::string full;
    for (const FilterUse& use : parse_chain(text)) {
        full += (full.empty() ? "" : ",") + use.entry->name;
        for (std::size_t i = 0; i < use.values.size(); ++i)
            full += (i == 0 ? "=" : ":") + spell_value(*use.members().params[i], use.values[i]);
    }
    return full;
}

/// The unquoted values of the first filter.
std::vector<std::string> values_in(std::string_view text) {
    const std::vector<FilterSyntax> filters = read_chain_syntax(text);
    std::vector<std::string> values;
    for (const ArgumentSyntax& argument : filters.at(0).arguments) values.push_back(argument.value.text);
    return values;
}

std::string complaint(std::string_view text) {
    try {
        return "accepted as " + in_full(text);
    } catch (const InputError& error) {
        return error.what();
    }
}

TEST(Chain, GivesOmittedParametersTheirDefaults) {
    EXPECT_EQ(in_full("gray,gaussian=sigma=2,sobel"),
              "gray,gaussian=2:0:reflect101,sobel=magnitude:reflect101:0");
    EXPECT_EQ(in_full("median="), "median=3:replicate");
}

TEST(Chain, TakesValuesInOrderAndThenByName) {
    for (const char* text : {"gaussian=2:7:wrap", "gaussian=2:border=wrap:size=7",
                             "gaussian=border=wrap:size=7:sigma=2", "gaussian=2:7:wrap:"})
        EXPECT_EQ(in_full(text), "gaussian=2:7:wrap") << text;
}

TEST(Chain, IgnoresBlanksAndLineBreaksAroundWords) {
    const Chain chain = parse_chain(" gray ,\r\n\trotate = degrees = -17 : border = wrap\n");
    ASSERT_EQ(chain.size(), 2U);
    EXPECT_EQ(chain[1].text, "rotate = degrees = -17 : border = wrap");
    EXPECT_EQ(in_full(chain[1].text), "rotate=-17:wrap:0");
}

TEST(Chain, ReadsNumbersInAnyDecimalSpelling) {
    for (const char* text : {"rotate=.5", "rotate=+0.50", "rotate=5e-1", "rotate='0.5'"})
        EXPECT_EQ(in_full(text), "rotate=0.5:constant:0") << text;
    EXPECT_EQ(in_full("median=5.0"), "median=5:replicate");
}

TEST(Chain, AcceptsBothLimitsAndADefaultOutsideThem) {
    EXPECT_EQ(in_full("erode=1,erode=255"), "erode=1:square:replicate,erode=255:square:replicate");
    EXPECT_EQ(in_full("gaussian=size=0"), in_full("gaussian"));
    EXPECT_THAT(complaint("gaussian=size=-1"), EndsWith(", or 0"));
}

TEST(ChainSyntax, UnquotesOnceForTheChainAndOnceForTheValuesAsFfmpegDoes) {
    EXPECT_THAT(values_in("f='a,b;[c]'"), ElementsAre("a,b;[c]"));
    EXPECT_THAT(values_in(R"(f=a\,b)"), ElementsAre("a,b"));
    EXPECT_THAT(values_in("f='a:b'"), ElementsAre("a", "b"));
    EXPECT_THAT(values_in(R"(f='a\:b')"), ElementsAre("a:b"));
    EXPECT_THAT(values_in(R"(f=a\\:b)"), ElementsAre("a:b"));
    EXPECT_THAT(values_in(R"(f=\'' a '\')"), ElementsAre(" a "));
    EXPECT_THAT(values_in(R"(f=text=a \\\'string\\\'\\: one\, or more)"),
                ElementsAre("a 'string': one, or more"));
}

TEST(ChainError, MarksAMistypedFilterAndSuggestsOne) {
    EXPECT_EQ(complaint("gray,gausian=2,sobel"),
              "there is no filter 'gausian'\n"
              "    gray,gausian=2,sobel\n"
              "         ^~~~~~~\n"
              "  help: did you mean 'gaussian'?");
}

TEST(ChainError, MarksAMistypedParameterAndSuggestsOne) {
    EXPECT_EQ(complaint("gray,gaussian=simga=2"),
              "'gaussian' has no parameter 'simga'\n"
              "    gray,gaussian=simga=2\n"
              "                  ^~~~~\n"
              "  help: did you mean 'sigma'?");
}

TEST(ChainError, ShowsOnlyTheLineAtFault) {
    EXPECT_EQ(complaint("gray,\n\tmedian='33',\nsobel"),
              "line 2: 33 is out of range\n"
              "    \tmedian='33',\n"
              "    \t        ^~\n"
              "  help: 'size' takes an odd number from 1 to 31\n"
              "  note: FFmpeg's median takes a radius, and this one a side; its radius=1 is median=3");
}

TEST(ChainError, MarksCharactersAndNotBytes) {
    EXPECT_THAT(complaint("gräy"), HasSubstr("\n    gräy\n    ^~~~\n"));
}

TEST(ChainError, NamesTheCauseAndWhatToDo) {
    struct Case {
        const char* chain;
        const char* cause;
        const char* help;
    };
    for (const auto& [chain, cause, help] : std::initializer_list<Case>{
             {"", "a filter's name is missing", "write a chain such as"},
             {"gray,,sobel", "a filter's name is missing", "write a chain such as"},
             {"gray,", "a filter's name is missing", "write a chain such as"},
             {"blur", "there is no filter 'blur'", "the filters are absdiff, "},
             {"rotate=1,5", "there is no filter '5'", "a comma separates filters"},
             {"rotate 17", "there is no filter 'rotate 17'", "put '=' between 'rotate' and its values"},
             {"rotate(17)", "there is no filter 'rotate(17)'", "put '=' between 'rotate' and its values"},
             {"[a gray", "this label is never closed", "add a ]"},
             {"[a b]gray", "'a b' is no label", "use letters, digits"},
             {"gray[a]sobel", "a ',' or a ';' is missing", "put a comma"},
             {"[a][b]gray", "'gray' has 1 input, so this label is one too many", "remove it"},
             {"gray[a];invert[a]", "[a] is written twice", "give one of the two"},
             {"[a]gray[b];[b]sobel[a]", "'gray' waits for an image that is part of a cycle", "no filter can"},
             {"rotate='17", "this quote is never closed", "add a '"},
             {"rotate==17", "a parameter's name is missing", "the parameters are degrees, border and expand"},
             {"rotate=degrees=", "the value of 'degrees' is missing", "'degrees' takes a number"},
             {"rotate=17deg", "'17deg' is not a number", "'degrees' takes a number from -3600 to 3600"},
             {"rotate=nan", "'nan' is not a number", "'degrees' takes"},
             {"rotate=inf", "'inf' is not a number", "'degrees' takes"},
             {"erode=0", "0 is out of range", "'size' takes a whole number from 1 to 255"},
             {"erode=2.5", "2.5 is not a whole number", "'size' takes a whole number"},
             {"median=4", "4 is even", "'size' takes an odd number"},
             {"sobel=z", "'z' is no value of 'axis'", "the values are x, y and magnitude"},
             {"sobel=border=warp", "'warp' is no value of 'border'", "did you mean 'wrap'?"},
             {"gray=1", "this is one value too many for 'gray'", "there are no parameters"},
             {"median=3:size=5", "'size' is given twice", "remove one"},
             {"median=size=3:wrap", "a value without a name cannot follow", "write NAME=VALUE"}})
        EXPECT_THAT(complaint(chain), AllOf(StartsWith(cause), HasSubstr(std::string("\n  help: ") + help)));
}

TEST(ChainError, DoesNotEchoAHugeChain) {
    EXPECT_EQ(complaint(std::string(70000, 'x')), "the chain has 70000 bytes, and the limit is 65536");
}

TEST(ChainError, AnyJumbleIsAcceptedOrGetsACaret) {
    const std::vector<std::string> pieces{"median", "sobel", "size", "x", "3",  "=", "=",    ":", ",",
                                          "'",      "\\",    "\n",   " ", "\r", "é", "\xFF", "["};
    std::minstd_rand random(1);
    for (int round = 0; round < 20000; ++round) {
        std::string text;
        for (auto count = random() % 9; count > 0; --count) text += pieces[random() % pieces.size()];
        ASSERT_THAT(complaint(text), ::testing::AnyOf(StartsWith("accepted"), HasSubstr("^"))) << text;
    }
}

}  // namespace
}  // namespace pixvet
