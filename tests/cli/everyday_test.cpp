// Thumbnails and inspection, from files to files.

#include <pixvet/compare.hpp>

#include "image/array_file.hpp"
#include "image/chart.hpp"
#include "support/text.hpp"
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

TEST_F(EverydayJobs, AListIsSavedAtItsLengthAndEachPageHasItsRow) {
    folder.write("two.pgm", std::string("P5 3 1 255 \1\0\1", 14));
    folder.write("none.pgm", std::string("P5 3 1 255 \0\0\0", 14));
    output_of({"run", "two.pgm", "none.pgm", "-f", "label", "-o", "boxes=lists/{stem}.npy"});
    EXPECT_THAT(load_array(folder / "lists/two.npy").numbers(),
                ::testing::ElementsAre(0, 0, 1, 1, 2, 0, 1, 1));
    EXPECT_THAT(load_array(folder / "lists/none.npy").shape, ::testing::ElementsAre(0, 4));

    folder.write("pages.npy", encode_array({SampleType::u8, {2, 1, 1, 1}, {std::byte{9}, std::byte{0}}}));
    EXPECT_EQ(output_of({"run", "pages.npy", "-f", "label", "--format", "csv"}),
              "input,page,areas,boxes,centres,count\npages.npy,1,1,0 0 1 1,0.0 0.0,1\npages.npy,2,,,,0\n");
    EXPECT_THAT(output_of({"run", "pages.npy", "-f", "label", "--format", "json"}), HasSubstr("page_values"));
}

TEST_F(EverydayJobs, AMosaicIsTheSameWhetherOrNotItsFileStatesItsDepth) {
    const std::string codes = " 2 2 \n@ 64 2080 2080 4095\n";
    folder.write("stated.pgm", "P2" + replace_all(codes, "@", "4095"));
    folder.write("plain.pgm", "P2" + replace_all(codes, "@", "65535"));
    output_of({"run", "stated.pgm", "plain.pgm", "-f", "null,demosaic=rggb:64:bits=12,format=8", "-o",
               "{stem}.png"});
    EXPECT_EQ(load_image(folder / "stated.png"), load_image(folder / "plain.png"));
    folder.write("suite.toml",
                 "[[case]]\nname = 'a'\ninput = 'stated.pgm'\nchain = 'demosaic=rggb:64'\n"
                 "reference = 'chain:demosaic=rggb:64:bits=12'\n");
    output_of({"test", "suite.toml"});
}

TEST_F(EverydayJobs, LimitsForPixelsHideNoWrongValue) {
    const auto passes = [&](const std::string& keys, const std::string& pixels) {
        folder.write("suite.toml",
                     "[defaults]\nmax_diff = 1\nmax_percent = 1\nignore = [0, 0, 1, 1]\n"
                     "[[case]]\nname = 'a'\ninput = 'in.pgm'\n" +
                         keys);
        folder.write("in.pgm", "P2 5 1 255 " + pixels + "\n");
        return pixvet({"test", "suite.toml"}).status == 0;
    };
    folder.write("count.json", R"({"count": 2})");
    const std::string stored = "chain = 'label'\nreference = 'count.json'\n";
    EXPECT_TRUE(passes(stored, "9 0 9 0 0"));
    EXPECT_FALSE(passes(stored, "9 0 9 0 9"));
    EXPECT_TRUE(passes(stored + "max_diff = 1", "9 0 9 0 9"));
    const std::string areas = "chain = 'label'\noutput = 'areas'\nreference = 'chain:hflip,label'\n";
    EXPECT_TRUE(passes(areas, "9 0 0 0 9"));
    EXPECT_FALSE(passes(areas, "9 9 0 0 9"));
    EXPECT_TRUE(passes("chain = 'stats'\nreference = 'chain:stats'\n", "1 2 3 4 5"));
}

}  // namespace
}  // namespace pixvet
