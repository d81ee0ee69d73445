#include <gmock/gmock.h>

#include <pixvet/error.hpp>
#include <pixvet/kit/cube.hpp>

#include "image/noise.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"
#include "testing/places.hpp"

namespace pixvet::filters {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The shaper takes 0, 0.5 and 1 to 2, 5 and 6, but green to 6, 5 and 2. From 2 to 6, the cube exchanges red
// and blue.
const std::string shaper = "LUT_1D_SIZE 4\nLUT_1D_INPUT_RANGE -0.5 1\n";
const std::string shaper_entries = "0 0 0\n2 6 2\n5 5 5\n6 2 6\n";
const std::string exchange = "LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 2 6\n";
const std::string exchange_entries = "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";
const std::string shaped = shaper + exchange + shaper_entries + exchange_entries;

TEST(CubeFile, WithAShaperAppliesThatFirstAndEachInItsOwnRange) {
    const testing::ScratchFolder folder;
    const Chain chain = parse_chain("lut3d=file=" + folder.write("a.cube", shaped).string());
    const Image input =
        testing::image_of({{2, 1}, Layout::rgba}, std::vector<std::uint8_t>{0, 0, 40, 7, 255, 40, 0, 255});
    EXPECT_THAT(code_values(testing::run_chain(chain, input, true)),
                ElementsAre(60, 255, 0, 7, 0, 235, 255, 255));
    EXPECT_EQ(testing::disagreements(testing::shared_runner(), chain,
                                     make_noise({{67, 41}, Layout::rgba, Depth::f32}, 1), false),
              "");
    EXPECT_THAT([&] { load_cube(folder / "a.cube", 1); },
                ThrowsMessage<InputError>(HasSubstr("a 3D table with a 1D shaper, which lut3d takes")));
}

TEST(CubeFile, WithAShaperMayHaveItsKeywordsInAnyOrder) {
    const auto [curves, cube] = parse_cube(shaped);
    const std::array texts{exchange + shaper + shaper_entries + exchange_entries,
                           shaper + shaper_entries + exchange + exchange_entries,
                           "DOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n" + shaped};
    for (const std::string& text : texts) {
        const CubeFile other = parse_cube(text);
        EXPECT_EQ(other.curves->values, curves->values) << text;
        EXPECT_EQ(other.cube->values, cube->values) << text;
        EXPECT_THAT(other.curves->least, ElementsAre(-0.5, -0.5, -0.5)) << text;
        EXPECT_THAT(other.cube->most, ElementsAre(6, 6, 6)) << text;
    }
}

TEST(CubeFile, GivesOneTableHoweverItWasSaved) {
    const testing::ScratchFolder folder;
    for (const char* text :
         {"LUT_1D_SIZE 2\nDOMAIN_MAX 2 2 2\n0 0.5 1\n1 1 -1\n",
          "\xEF\xBB\xBFTITLE \"a b c d e\"\r\n# made by hand\r\n\r\nlut_1d_size\t2\r\nDOMAIN_MAX 2 2 2\r\n"
          "  0.000 .5 1e0 # first\r\n1\t1\t-1",
          "LUT_1D_INPUT_RANGE 0 2\rLUT_1D_SIZE 2\r0 0.5 1\r1 1 -1\r"}) {
        folder.write("a.cube", text);
        const Cube cube = load_cube(folder / "a.cube", 1).curves.value();
        EXPECT_THAT(cube.values, ElementsAre(0, 0.5, 1, 1, 1, -1)) << text;
        EXPECT_THAT(cube.most, ElementsAre(2, 2, 2)) << text;
    }
    EXPECT_THAT([&] { load_cube(folder / "a.cube", 3); },
                ThrowsMessage<InputError>(HasSubstr("a.cube': it is a 1D table, which lut takes")));
}

TEST(CubeFile, ThatIsWrongNamesTheCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "neither LUT_3D_SIZE nor LUT_1D_SIZE"},
        {"0 0 0", "line 1: an entry comes before"},
        {"\nLUT_3D_SIZE 130", "line 2: the size must be a whole number from 2 to 129"},
        {"LUT_3D_SIZE 2\n0 0 0", "ends after 1 of its 8 entries"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1", "line 4: this is one more"},
        {"LUT_1D_SIZE 2\n0 0", "line 2: it must have 3 numbers"},
        {"LUT_1D_SIZE 2\n0 nan 0", "'nan' is not a number"},
        {"LUT_1D_SIZE 2\nLUT_1D_SIZE 2", "a second 1D table"},
        {"LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1", "ends after 2 of its 10 entries"},
        {"LUT_3D_SIZE 2\n0 0 0\nLUT_1D_SIZE 2", "line 3: a 1D table must come before"},
        {"DOMAIN_MAX 2 2 2\n" + shaped, "which of its two tables"},
        {"LUT_1D_SIZE 2\nDOMAIN_MIN 1 0 0\n0 0 0\n1 1 1", "maximum must be above"}};
    for (const auto& each : cases)
        EXPECT_THAT([&] { parse_cube(each.first); }, ThrowsMessage<InputError>(HasSubstr(each.second)));
}

}  // namespace
}  // namespace pixvet::filters
