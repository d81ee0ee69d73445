// Thumbnails and inspection, from files to files.

#include <pixvet/compare.hpp>

#include "image/chart.hpp"
#include "testing/pixels.hpp"
#include "testing/program.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::HasSubstr;

using EverydayJobs = ProgramTest;

TEST_F(EverydayJobs, AJpegIsShrunkAsItIsDecodedOnlyForALossyOutputAndAddsLittleToItsLoss) {
    save_image(folder / "big.jpg", make_chart({803, 501}));
    const auto run = [&](const std::string& chain, const std::string& output) {
        return output_of({"run", "big.jpg", "-f", chain, "-o", output, "--explain"});
    };
    EXPECT_THAT(run("cover=32:24", "made/exact.png"), HasSubstr("cover=32:24 -> 32x24"));
    EXPECT_THAT(run("cover=32:24", "quick.jpg"), HasSubstr("resize=32:24:window="));
    output_of({"run", "made/exact.png", "-f", "null", "-o", "slow.jpg"});
    const auto psnr = [&](const char* file) {
        return compare_images(load_image(folder / "made/exact.png"), load_image(folder / file))
            .metrics.value()
            .psnr;
    };
    EXPECT_GT(psnr("quick.jpg"), psnr("slow.jpg") - 0.5);
}

TEST_F(EverydayJobs, EachInputHasItsOwnSecondPictureAndARowOfTheTable) {
    const auto save = [&](const std::string& name, const std::vector<std::uint8_t>& pixels) {
        folder.write(name, "P5 4 1 255 " + std::string(pixels.begin(), pixels.end()));
    };
    save("=a,1.pgm", {9, 0, 9, 9});
    save("b.pgm", {5, 5, 5, 5});
    save("masks/=a,1.pgm", {255, 255, 255, 255});
    save("masks/b.pgm", {0, 0, 0, 0});
    Words command{"run", "b.pgm", "=a,1.pgm", "-f", "[in][m]multiply,label", "--with", "m=masks/{stem}.pgm"};
    command.insert(command.end(), {"--format", "csv"});
    EXPECT_EQ(output_of(command),
              "input,areas,boxes,centres,count\n\"./=a,1.pgm\",1 2,0 0 1 1 | 2 0 2 1,0.0 0.0 | 2.5 "
              "0.0,2\nb.pgm,,,,0\n");
    EXPECT_THAT(pixvet({"run", "=a,1.pgm", "-f", "label=most=1"}).errors, HasSubstr("only the first 1 of 2"));

    const Words resumed{"run", "b.pgm",          "-f",      "[in][m]multiply", "--with", "m=masks/{stem}.pgm",
                        "-o",  "out/{stem}.pgm", "--resume"};
    output_of(resumed);
    std::filesystem::rename(folder / "masks/=a,1.pgm", folder / "masks/b.pgm");
    output_of(resumed);
    EXPECT_THAT(code_values(load_image(folder / "out/b.pgm")), ::testing::Each(5));
}

}  // namespace
}  // namespace pixvet
