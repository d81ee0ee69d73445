#include "image/convert.hpp"
#include "image/noise.hpp"
#include "testing/program.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Graphs : public ProgramTest {
protected:
    Image result_of(const std::string& chain) const {
        output_of({"run", "in.png", "-f", chain, "-o", "out.png", "--no-optimize"});
        return load_image(folder / "out.png");
    }

    std::string refusal_of(const std::string& chain) const {
        return complaint({"run", "in.png", "-f", chain, "-o", "refused.png"});
    }
};

TEST_F(Graphs, SplitAndJoin) {
    const Image white = make_flat({{101, 67}, Layout::rgb}, 1);
    EXPECT_EQ(result_of("split[a][b]; [a]invert[c]; [b][c]add"), white);
    EXPECT_EQ(result_of("[c][in]add[out]; [in]invert@negative[c]"), white);
    EXPECT_EQ(result_of("split=3[a][b][c]; [a][b]absdiff,[c]add"), load_image(folder / "in.png"));
}

TEST_F(Graphs, ComeFromAFileHoweverItWasSaved) {
    const Image expected = result_of("invert,pad=110:70:color=#ff8000");
    const std::string text = "# it's a frame\r\ninvert, # [a];\r\npad=110:70:color=#ff8000\r\n";
    std::string wide = "\xFF\xFE";
    for (const char letter : text) wide += {letter, '\0'};
    for (const std::string& saved : {text, "\xEF\xBB\xBF" + text, wide}) {
        folder.write("my graph.txt", saved);
        EXPECT_EQ(result_of("@my graph.txt"), expected);
    }
}

TEST_F(Graphs, InAFileFindTablesBesideItAndNameTheLineAtFault) {
    std::filesystem::create_directory(folder / "looks");
    folder.write("looks/negative.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
    folder.write("looks/good.txt", "lut=file=negative.cube");
    EXPECT_EQ(result_of("@looks/good.txt"), result_of("invert"));
    folder.write("bad.txt", "# one\ninvert,\ngausian=2\n");
    EXPECT_THAT(refusal_of("@bad.txt"), AllOf(HasSubstr("bad.txt"), HasSubstr("line 3"), HasSubstr("^~~")));
    EXPECT_THAT(refusal_of("@absent.txt"), HasSubstr("absent.txt"));
}

TEST_F(Graphs, ThatCannotRunAreRefusedWithACaret) {
    EXPECT_THAT(refusal_of("[in][b]add[a]; [a]invert[b]"), AllOf(HasSubstr("cycle"), HasSubstr("^")));
    EXPECT_THAT(refusal_of("[in][typo]add"), AllOf(HasSubstr("[typo]"), HasSubstr("^")));
    EXPECT_THAT(refusal_of("split[a][b]; [a]invert"), AllOf(HasSubstr("goes nowhere"), HasSubstr("^")));
    EXPECT_THAT(refusal_of("[in]crop=9:7[a]; [in][a]add"),
                AllOf(HasSubstr("101x67"), HasSubstr("9x7"), HasSubstr("^")));
}

TEST_F(Graphs, ConvertWhereAFilterNeedsItAndSaySo) {
    const Words command{"run", "in.png", "-f", "otsu", "-o", "out.png", "--explain", "--no-optimize"};
    EXPECT_THAT(output_of(command), HasSubstr("a conversion, which otsu needs"));
    const Json stages = json_of(command).at("images").at(0).at("stages");
    ASSERT_EQ(stages.size(), 2);
    EXPECT_EQ(stages.at(0).at("converts_for"), "otsu");
    EXPECT_EQ(stages.at(0).at("pixel"), "r8");
    EXPECT_EQ(result_of("[in]gray,format=16[a]; [in][a]add").info(),
              (ImageInfo{{101, 67}, Layout::rgb, Depth::u16}));
}

TEST_F(Graphs, DumpEveryStageAlsoWhereStagesWouldBeFused) {
    output_of({"run", "in.png", "-f", "invert,gray", "-o", "out.png", "--dump-stages", "d"});
    EXPECT_EQ(load_image(folder / "d/02-gray.png"), load_image(folder / "out.png"));
    EXPECT_EQ(load_image(folder / "d/01-invert.png"), result_of("invert"));
}

TEST_F(Graphs, ThatBeginWithASourceTakeNoInput) {
    output_of({"run", "-f", "color=#102030:2:1", "-o", "out.png", "--no-optimize"});
    EXPECT_THAT(code_values(load_image(folder / "out.png")), ElementsAre(16, 32, 48, 16, 32, 48));
    EXPECT_THAT(refusal_of("chart"), HasSubstr("leave INPUT out"));
    EXPECT_THAT(complaint({"run", "-f", "invert", "-o", "x.png"}), HasSubstr("INPUT is required"));
}

}  // namespace
}  // namespace pixvet
