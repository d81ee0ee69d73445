// What all formats share: metadata, options, limits, and reading and writing by rows.

#include <gmock/gmock.h>
#include <lcms2.h>

#include <pixvet/error.hpp>

#include "image/chart.hpp"
#include "image/codec.hpp"
#include "pictures.hpp"
#include "samples.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

std::string srgb_profile() {
    const std::unique_ptr<void, decltype(&cmsCloseProfile)> profile(cmsCreate_sRGBProfile(), cmsCloseProfile);
    cmsUInt32Number length = 0;
    cmsSaveProfileToMem(profile.get(), nullptr, &length);
    std::string bytes(length, '\0');
    cmsSaveProfileToMem(profile.get(), bytes.data(), &length);
    return bytes;
}

TEST(Metadata, SurvivesInEveryFormatThatHasIt) {
    // Longer than one of JPEG's markers, in a picture of several bands.
    const Metadata metadata{{.icc_profile = srgb_profile() + std::string(70000, 'x')}, Resolution{300, 150}};
    const Image image = make_chart({20, 200});
    for (const char* name : {"a.png", "a.jpg", "a.tif", "a.webp"}) {
        const std::string file = encode_file(name, rows_of(image), metadata);
        EXPECT_TRUE(loaded(file).metadata == metadata) << name;
        EXPECT_THAT(Encoding(name, image.info(), metadata).notes(), IsEmpty());
    }
}

TEST(Metadata, IsNotLostWithoutAWord) {
    const Metadata metadata{{.icc_profile = srgb_profile()}, Resolution{300, 300}};
    EXPECT_THAT(Encoding("a.ppm", {{1, 1}, Layout::rgb, Depth::u8}, metadata).notes(),
                ElementsAre("PPM drops the colour profile and drops the resolution"));
    const Metadata no_curve{{.icc_profile = replace_all(srgb_profile(), "gTRC", "none")}};
    EXPECT_THAT(Encoding("a.png", {{1, 1}, Layout::gray, Depth::u8}, no_curve).notes(),
                ElementsAre("the RGB colour profile is left out, since the file's pixels are gray"));
}

TEST(JoinedFiles, ArePages) {
    for (const char* extension : {".png", ".ppm", ".pam"}) {
        const std::string one = encoded(make_chart({4, 3}), extension);
        const std::string other = encoded(noise({{2, 5}, Layout::rgb}), extension);
        const std::string three = std::string(one).append(one).append(other);
        EXPECT_THAT(loaded(three).notes, ElementsAre("only the first of its 3 pages is read"));
        EXPECT_EQ(Picture(three, 2).values, Picture(other, 0).values);
        EXPECT_THAT(Picture(three, 0).unwritable, IsEmpty());
        for (const std::size_t length : {std::size_t{5}, other.size() - 1})
            EXPECT_THAT(refusal_of(one + other.substr(0, length), 1), HasSubstr("ends early")) << extension;
    }
}

TEST(WriteOptions, TradeSizeAsTheySay) {
    const Image image = make_chart({200, 150});
    const auto bytes = [&](const char* name, const WriteOptions& options) {
        return encode_file(name, rows_of(image), {}, options).size();
    };
    for (const char* name : {"a.jpg", "a.webp"})
        EXPECT_LT(bytes(name, {.quality = 30}), bytes(name, {.quality = 90})) << name;
    for (const char* name : {"a.png", "a.tif"})
        EXPECT_LT(bytes(name, {.level = 9}), bytes(name, {.compression = Compression::none}) / 2) << name;
    EXPECT_THAT(Encoding("a.png", image.info(), {}, {.quality = 50}).notes(),
                ElementsAre("PNG ignores the quality"));
}

TEST(Webp, IsLosslessUnlessItHasAQuality) {
    for (const Layout layout : {Layout::rgb, Layout::rgba}) {
        const Image image = noise({{37, 21}, layout, Depth::u8});
        EXPECT_EQ(decoded(encoded(image, ".webp")), image);
    }
}

class ByRows : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, ByRows,
                         ::testing::Values("png", "jpg", "tif", "webp", "bmp", "tga", "ppm", "pfm", "hdr",
                                           "npy"),
                         [](const auto& test) { return test.param; });

TEST_P(ByRows, GivesWhatTheWholeImageGives) {
    const ScratchFolder folder;
    const std::filesystem::path path = folder / ("a." + std::string(GetParam()));
    const Image image = make_chart({33, 140});
    const std::size_t band = 7 * image.info().row_bytes();
    ImageWriter writer(path);
    writer.begin({path, image.info()});
    for (std::size_t at = 0; at < image.bytes().size(); at += band)
        writer.write(image.bytes().subspan(at, band));
    EXPECT_FALSE(std::filesystem::exists(path));
    writer.finish();
    EXPECT_TRUE(read_file(path, 1 << 20) == encode_file(path, rows_of(image)));

    FileReader file(path);
    ImageReader reader(file);
    Image read(reader.header().info);
    const std::size_t step = 10 * read.info().row_bytes();
    for (std::size_t at = 0; at < read.bytes().size(); at += step)
        reader.read(read.bytes().subspan(at, step));
    EXPECT_EQ(read, load_image(path));
}

TEST_P(ByRows, LeavesNothingOfAFileThatIsNotFinished) {
    const ScratchFolder folder;
    const Image image = make_chart({33, 14});
    {
        const std::filesystem::path path = folder / ("a." + std::string(GetParam()));
        ImageWriter writer(path);
        writer.begin({path, image.info()});
        writer.write(image.row(0));
    }
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_P(ByRows, RefusesAHeaderOverTheLimit) {
    const std::string file = encoded(make_chart({20, 10}), "." + std::string(GetParam()));
    EXPECT_EQ(loaded(file, {200}).image.info().size, (Size{20, 10}));
    EXPECT_THAT([&] { FileReader(file, "a", {199}); },
                ThrowsMessage<InputError>(HasSubstr("20x10 is over the limit of 199 pixels")));
}

}  // namespace
}  // namespace pixvet
