#include "suite_fixture.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using SuiteFile = SuiteTest;

TEST_F(SuiteFile, AnUnknownKeyIsAnErrorWithItsLineAndASuggestion) {
    EXPECT_THAT(complaint(suite(entry("a", "invert", "opencv", "max_dif = 0"))),
                AllOf(HasSubstr("s/suite.toml:6: there is no key 'max_dif'"), HasSubstr("6 | max_dif = 0"),
                      HasSubstr("did you mean 'max_diff'?")));
    EXPECT_THAT(complaint(suite("[defaults]\nmin-psnr = 3")),
                AllOf(HasSubstr("toml:2:"), HasSubstr("'min_psnr'?")));
    EXPECT_THAT(complaint(suite("[[cases]]")), HasSubstr("did you mean 'case'?"));
}

TEST_F(SuiteFile, EachOtherMistakeIsNamedWithItsLine) {
    const std::string fine = entry("a", "invert", "opencv");
    for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, const char*>>{
             {fine + "max_diff = '1'", ":7: 'max_diff' takes a number"},
             {fine + "max_diff = nan", ":7: 'max_diff' takes a finite number"},
             {fine + "max_diff = true", ":7: 'max_diff' takes a number"},
             {fine + "ignore = [[1, 2, 3]]", ":7: 'ignore' takes regions"},
             {fine + "optimize = 'no'", ":7: 'optimize' takes true or false"},
             {fine + "chain = 'gray'", ":7: this is no TOML"},
             {fine + fine, ":7: two cases are named 'a'"},
             {"max_diff = 1\n" + fine, ":1: 'max_diff' is outside any case"},
             {"version = 2\nnovelty = 1", ":1: this pixvet reads suites of version 1"},
             {"[case]", "double brackets"},
             {"[[case]]\nname = 'a'", ":1: this case has no 'chain'"},
             {entry("a", "invert", "opnecv"), ":5: 'opnecv' is no reference"},
             {entry("a", "invert", "{steam}.png"), ":5: '{steam}.png' has {steam}"},
             {entry("../a", "invert", "g/{name}.png"), "out of its folder"},
             {"# nothing yet", "the suite has no case"}})
        EXPECT_THAT(complaint(suite(text)), HasSubstr(expected));
}

TEST_F(SuiteFile, WithCrlfAByteOrderMarkAndOddPathsIsAsACleanOne) {
    const std::string place = "my suite [é]/";
    make_folders_for(folder / (place + "in put/x"));
    std::filesystem::copy(folder / "s/in.png", folder / (place + "in put/café 1.png"));
    const std::string text =
        "[[case]]\nname = 'déjà vu'\ninput = 'in put/*.png'\nchain = '''\ngray,\ninvert'''\nreference = 'réf "
        "s/{stem}.png'\n";
    const Words command{"test", place + "s.toml", "--update"};
    folder.write(command[1], "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"));
    EXPECT_THAT(outcomes(command, 0), ElementsAre("déjà vu/café 1 updated"));
    EXPECT_TRUE(std::filesystem::exists(folder / (place + "réf s/café 1.png")));
    Json saved = json_of(command);
    folder.write(command[1], text);
    Json clean = json_of(command);
    saved["cases"][0]["seconds"] = clean["cases"][0]["seconds"];
    EXPECT_EQ(saved, clean);
}

TEST_F(SuiteFile, DefaultsHoldUnlessACaseSetsOrClearsThem) {
    const std::string text =
        "[defaults]\ninput = 'in.png'\nchain = 'invert'\nreference = 'in.png'\nmax_diff = 255\n"
        "[[case]]\nname = 'loose'\n[[case]]\nname = 'own'\nmax_diff = 9\n[[case]]\nname = "
        "'cleared'\nmax_diff = false\n";
    EXPECT_THAT(outcomes(suite(text), 1), ElementsAre("loose passed", "own failed", "cleared failed"));
}

TEST_F(SuiteFile, CasesAreSelectedByNameGroupOrPattern) {
    std::filesystem::copy(folder / "s/in.png", folder / "s/two.png");
    const std::string text =
        "[defaults]\nchain = 'invert'\nreference = 'opencv'\ninput = 'in.png'\n"
        "[[case]]\nname = 'all'\ninput = '*.png'\n[[case]]\nname = 'b*'\n[[case]]\nname = "
        "'blur'\n[[case]]\nname = 'none'\ninput = '*.jpg'";
    EXPECT_THAT(outcomes(suite(text, {"--case", "all"}), 0), ElementsAre("all/in passed", "all/two passed"));
    EXPECT_THAT(outcomes(suite(text, {"--case", "b*", "--case", "*/t?o"}), 0),
                ElementsAre("all/two passed", "b* passed"));
    EXPECT_THAT(outcomes(suite(text, {"--case", "none"}), 2), ElementsAre("none error"));
    EXPECT_THAT(complaint(suite(text, {"--case", "all", "--case", "blru"})),
                HasSubstr("'blru' selects no case: did you mean 'blur'?"));
}

}  // namespace
}  // namespace pixvet
