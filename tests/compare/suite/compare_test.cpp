#include <cmath>

#include "image/convert.hpp"
#include "support/files.hpp"
#include "testing/program.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Compare : public ProgramTest {
protected:
    Compare() {
        save("a.png", {10, 20, 30, 40});
        save("b.png", {10, 20, 30, 43});
    }

    void save(const std::string& name, const std::vector<double>& values, Depth depth = Depth::u8) const {
        make_folders_for(folder / name);
        save_image(folder / name, from_code_values({{2, 2}, Layout::gray, depth}, values));
    }
};

TEST_F(Compare, ReportsEveryMetricAndWritesAHeatMap) {
    const Json json = json_of({"compare", "a.png", "b.png", "--diff", "maps/heat.png"}, 1);
    EXPECT_EQ(json.at("passed"), false);
    EXPECT_EQ(json.at("max_diff"), 3);
    EXPECT_EQ(json.at("mean_diff"), 0.75);
    EXPECT_EQ(json.at("differing_pixels"), 1);
    EXPECT_DOUBLE_EQ(json.at("psnr"), 20 * std::log10(255 / 1.5));
    EXPECT_LT(json.at("ssim"), 1);
    EXPECT_EQ(json.at("worst"),
              Json::parse(R"({"x": 1, "y": 1, "band": 1, "expected": [40], "actual": [43]})"));
    EXPECT_EQ(code_values(load_image(folder / "maps/heat.png")).at(9), 255);
    EXPECT_THAT(output_of({"compare", "a.png", "b.png"}, 1),
                AllOf(HasSubstr("1 pixel differs"), HasSubstr("PSNR 44.61 dB"), HasSubstr("cp b.png a.png")));
    EXPECT_EQ(output_of({"compare", "a.png", "a.png"}), "passed: a.png\n");
}

TEST_F(Compare, TakesEachThresholdAsAFlag) {
    save("mask.png", {0, 0, 0, 255});
    for (const auto& [flag, passes, fails] :
         std::initializer_list<std::array<const char*, 3>>{{"--max-diff", "3", "2"},
                                                           {"--max-percent", "25", "24.9"},
                                                           {"--min-psnr", "44", "45"},
                                                           {"--min-ssim", "0.9", "0.9999"},
                                                           {"--max-delta-e", "1.1", "0.9"},
                                                           {"--ignore", "1,1,1,1", "0,0,2,1"}}) {
        output_of({"compare", "a.png", "b.png", flag, passes}, 0);
        output_of({"compare", "a.png", "b.png", flag, fails}, 1);
    }
    output_of({"compare", "a.png", "b.png", "--mask", "mask.png"});
}

TEST_F(Compare, FailsANanAndAnotherSizeWithTheReason) {
    save("nan.pfm", {0, 0, 0, NAN}, Depth::f32);
    const Json nan = json_of({"compare", "a.png", "nan.pfm", "--max-diff", "9"}, 1);
    EXPECT_THAT(nan.at("failures").at(0), HasSubstr("NaN"));
    EXPECT_EQ(nan.at("worst").at("actual").at(0), "nan");
    const Json size = json_of({"compare", "a.png", "in.png", "--diff", "heat.png"}, 1);
    EXPECT_THAT(size.at("failures").at(0), HasSubstr("the sizes differ"));
    EXPECT_THAT(size.at("message"), HasSubstr("the sizes differ"));
    EXPECT_TRUE(size.at("max_diff").is_null());
}

TEST_F(Compare, RefusesBadInputAndWritesNothing) {
    const auto about = [&](Words flags) {
        flags.insert(flags.begin(), {"compare", "a.png", "b.png"});
        return complaint(flags);
    };
    EXPECT_THAT(complaint({"compare", "a.png", "c.png"}), HasSubstr("cannot read 'c.png'"));
    EXPECT_THAT(complaint({"compare", "a.png", "."}), HasSubstr("two of a kind"));
    EXPECT_THAT(about({"--max-diff", "nan"}), HasSubstr("--max-diff takes a finite number"));
    EXPECT_THAT(about({"--min-ssim", "98"}), HasSubstr("from -1 to 1"));
    EXPECT_THAT(about({"--ignore", "1,2,3"}), HasSubstr("X,Y,W,H"));
    EXPECT_THAT(about({"--mask", "in.png"}), HasSubstr("the mask is 101x67"));
    for (const std::string flag : {"--diff", "--junit", "--report"})
        EXPECT_THAT(about({flag, "-"}), HasSubstr(flag + ": it cannot go to the standard output"));
    EXPECT_THAT(about({"c.png", "-o"}), HasSubstr("there is no flag '-o'"));
    EXPECT_THAT(about({"c.png"}), HasSubstr("'c.png' is one word too many"));
    EXPECT_THAT(about({"--diff", "./a.png"}), HasSubstr("that would change 'a.png'"));
}

TEST_F(Compare, FailsFoldersForEachFileThatDiffersOrIsMissing) {
    for (const char* name : {"old/same.png", "new/same.png", "old/sub é/changed.PNG", "old/gone.png",
                             "new/extra.png", "new/.hidden.png"})
        save(name, {1, 2, 3, 4});
    save("new/sub é/changed.PNG", {1, 2, 3, 5});
    folder.write("new/notes.txt", "no image");
    const Json json = json_of({"compare", "old", "new/", "--diff", "maps", "--junit", "out/junit.xml"}, 1);
    Words found;
    for (const Json& item : json.at("cases"))
        found.push_back(item.at("name").get<std::string>() + " " + item.at("outcome").get<std::string>() +
                        item.value("message", ""));
    EXPECT_THAT(found, ElementsAre("extra.png failed'old/extra.png' is missing",
                                   "gone.png failed'new/gone.png' is missing", "same.png passed",
                                   "sub é/changed.PNG failed1 pixel differs"));
    EXPECT_TRUE(std::filesystem::exists(folder / "maps/sub é/changed.PNG.png"));
    EXPECT_THAT(read_file(folder / "out/junit.xml", 1 << 20),
                HasSubstr(R"(tests="4" failures="3" errors="0")"));
}

TEST_F(Compare, NeverPassesFoldersWhoseImagesItCannotRead) {
    folder.write("old/notes.txt", "");
    folder.write("new/notes.txt", "");
    EXPECT_THAT(complaint({"compare", "old", "new"}), HasSubstr("holds an image"));
    for (const std::string side : {"old", "new"}) {
        save(side + "/fine.png", {1, 2, 3, 4});
        folder.write(side + "/scan.exr", side);
    }
    EXPECT_THAT(output_of({"compare", "old", "new"}, 2),
                AllOf(HasSubstr("error: scan.exr"), HasSubstr("passed: fine.png")));
}

}  // namespace
}  // namespace pixvet
