#include "image/noise.hpp"
#include "testing/program.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::HasSubstr;

const std::string two_ways = "invert,invert;[b]erode=1[y]";

class Labels : public ProgramTest {
protected:
    Labels() { save_image(folder / "b.png", make_noise({{64, 8}}, 1)); }

    std::string complaint_about(Words flags) const {
        flags.insert(flags.begin(), {"run", "in.png", "-f", "invert[x];[b]invert[y]"});
        return complaint(flags);
    }
};

TEST_F(Labels, GiveEachEndOfAChainItsFile) {
    const Json report = json_of(
        {"run", "in.png", "-f", two_ways, "-o", "y=y.png", "--with", "b=b.png", "-o", "a=b.png", "--verify"});
    EXPECT_EQ(load_image(folder / "a=b.png"), load_image(folder / "in.png"));
    EXPECT_EQ(load_image(folder / "y.png"), load_image(folder / "b.png"));
    EXPECT_EQ(report.at("images").at(0).at("outputs").at("y"), "y.png");
}

TEST_F(Labels, ThatDoNotMatchTheChainAreRefusedBeforeAnythingRuns) {
    EXPECT_THAT(complaint_about({"-o", "x.png"}), HasSubstr("add --with b=FILE"));
    EXPECT_THAT(complaint_about({"--with", "c=b.png", "-o", "x.png"}), HasSubstr("has no input [c]"));
    EXPECT_THAT(complaint_about({"--with", "b.png", "-o", "x.png"}), HasSubstr("needs a label"));
    EXPECT_THAT(complaint_about({"--with", "b=b.png", "--with", "in=b.png", "-o", "x.png"}),
                HasSubstr("none is left for INPUT"));
    EXPECT_THAT(complaint_about({"--with", "b=b.png", "-o", "x.png"}), HasSubstr("add -o y=FILE"));
    EXPECT_THAT(complaint_about({"--with", "b=b.png", "-o", "z=y.png", "-o", "x.png"}),
                HasSubstr("has no output [z]"));
    EXPECT_THAT(complaint_about({"--with", "b=b.png", "-o", "x.png", "-o", "y=./x.png"}),
                HasSubstr("two outputs would both"));
}

TEST_F(Labels, NoOutputOfABatchReplacesASharedInput) {
    save_image(folder / "two.png", make_noise({{64, 8}}, 2));
    save_image(folder / "in-y.png", make_noise({{64, 8}}, 3));
    EXPECT_THAT(
        complaint_about({"two.png", "--with", "b=in-y.png", "-o", "{stem}-x.png", "-o", "y={stem}-y.png"}),
        HasSubstr("would replace the input 'in-y.png'"));
}

}  // namespace
}  // namespace pixvet
