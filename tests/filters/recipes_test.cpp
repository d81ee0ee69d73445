// The chains of docs/recipes.md, as that page has them.

#include <gmock/gmock.h>

#include "image/convert.hpp"
#include "image/noise.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

using namespace testing;

std::string recipes_page() {
    return read_file("docs/recipes.md", 1 << 20);
}

Image cook(const std::string& heading, const Image& input) {
    const std::string page = recipes_page();
    const std::size_t start = page.find("```", page.find("## " + heading)) + 3;
    return run_chain(parse_chain(page.substr(start, page.find("```", start) - start)), input, false);
}

TEST(Recipes, CleanAPageWhosePaperIsDarkerInPlacesThanItsInkInOthers) {
    constexpr int width = 300;
    constexpr int height = 40;
    std::vector<std::uint8_t> scan;
    std::vector<double> clean;
    for (int i = 0; i < width * height; ++i) {
        const bool is_ink = i % width % 20 / 4 == 2;
        const bool is_dust = i % width % 20 == 17 && i / width % 9 == 4;
        const int paper = 90 + i % width / 2;
        scan.push_back(is_ink || is_dust ? paper / 2 : paper);
        clean.push_back(is_ink ? 0 : 255);
    }
    EXPECT_EQ(code_values(cook("Cleaning", image_of({{width, height}, Layout::gray}, scan))), clean);
}

TEST(Recipes, MakeAThumbnailAsBrightAsThePicture) {
    std::vector<std::uint8_t> stripes(std::size_t{1280} * 40);
    for (std::size_t i = 0; i < stripes.size(); i += 2) stripes[i] = 255;
    const Image small = cook("A sharpened", image_of({{1280, 40}, Layout::gray}, stripes));
    ASSERT_EQ(small.info().size, (Size{320, 10}));
    EXPECT_NEAR(code_values(small).at(160), 187.5, 0.5);  // half of white's light, in sRGB
}

TEST(Recipes, KeepEveryDarkLevelOfAThumbnail) {
    std::vector<std::uint8_t> bands(std::size_t{640} * 20);
    for (std::size_t i = 0; i < bands.size(); ++i) bands[i] = i % 640 / 40;
    const std::vector<double> small =
        code_values(cook("A sharpened", image_of({{640, 20}, Layout::gray}, bands)));
    for (int level = 0; level < 16; ++level) EXPECT_EQ(small.at(20 * level + 10), level);
}

TEST(Recipes, GradeAPhotographWarmerAndWithMoreContrast) {
    const std::vector<std::uint8_t> grays{64, 64, 64, 191, 191, 191};
    const std::vector<double> graded = code_values(cook("Grading", image_of({{2, 1}, Layout::rgb}, grays)));
    EXPECT_EQ(graded[1], 51);
    EXPECT_EQ(graded[4], 204);
    EXPECT_GT(graded[3], graded[4]);
    EXPECT_GT(graded[4], graded[5]);
}

TEST(Recipes, HaveTablesOfChainsThatAgreeWithTheirReferences) {
    const std::string page = recipes_page();
    const Image input = make_slopes({{45, 31}, Layout::rgb}, 1);
    int count = 0;
    for (const std::string_view line : split(page, "\n")) {
        if (!line.starts_with("| `")) continue;
        const auto pieces = split(line.substr(line.find(" | ")), "`");
        for (std::size_t i = 1; i < pieces.size(); i += 2, ++count) {
            std::string text(pieces[i]);
            std::erase(text, '\\');
            EXPECT_EQ(disagreements(shared_runner(), parse_chain(text), input, false), "") << text;
        }
    }
    EXPECT_GT(count, 60);
}

}  // namespace
}  // namespace pixvet
