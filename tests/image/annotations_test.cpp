// EXIF and XMP data, which four formats share.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "image/chart.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "pictures.hpp"
#include "samples.hpp"

namespace pixvet {
namespace {

using namespace testing;
using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr std::size_t note_offset = 400;

std::string tiny_jpeg() {
    return encode_file("a.jpg", rows_of(noise({{8, 8}, Layout::gray})));
}

/// As a camera that is held upright writes them for 24x16 pixels of Adobe RGB.
std::string camera_exif(bool is_big_endian) {
    const auto number = is_big_endian ? big_endian_bytes : little_endian_bytes;
    const auto entry = [&](int tag, int type, std::size_t count, std::size_t value) {
        return number(tag, 2) + number(type, 2) + number(count, 4) +
               (type == EXIF_FORMAT_SHORT ? number(value, 2) + number(0, 2) : number(value, 4));
    };
    std::string exif = (is_big_endian ? "MM" : "II") + number(42, 2) + number(8, 4);
    const auto at = [&](std::size_t offset, const std::string& bytes) {
        exif.append(offset - exif.size(), '\0') += bytes;
    };
    const auto directory = [&](std::size_t offset, const std::string& entries, int next = 0) {
        at(offset, number(entries.size() / 12, 2) + entries + number(next, 4));
    };
    const std::string note = "a note, and its preview " + tiny_jpeg();
    directory(
        8,
        entry(0x10F, 2, 6, 300) + entry(0x112, 3, 1, 6) + entry(0x8769, 4, 1, 80) + entry(0x8825, 4, 1, 200),
        230);
    directory(80, entry(0x829A, 5, 1, 310) + entry(0x927C, 7, note.size(), note_offset) +
                      entry(0xA001, 3, 1, 0xFFFF) + entry(0xA002, 3, 1, 24) + entry(0xA003, 4, 1, 16) +
                      entry(0xA005, 4, 1, 180) + entry(0xA500, 5, 1, 318));
    directory(180, entry(1, 2, 4, 0).substr(0, 8) + "R03"s + '\0');
    directory(200, entry(6, 5, 1, 326));
    directory(230, entry(0x201, 4, 1, 2000) + entry(0x202, 4, 1, tiny_jpeg().size()));
    at(300, "Maker\0"s);
    at(310, number(1, 4) + number(250, 4) + number(22, 4) + number(10, 4) + number(337, 4) + number(10, 4));
    at(note_offset, note);
    at(2000, tiny_jpeg());
    return exif;
}

std::string jpeg_segment(int marker, const std::string& body) {
    return bytes_of({0xFF, marker}) + big_endian_bytes(body.size() + 2, 2) + body;
}

std::string jpeg_with(const std::string& segments) {
    return encode_file("a.jpg", rows_of(make_chart({24, 16}))).insert(2, segments);
}

std::string xmp_segment(const std::string& xmp) {
    return jpeg_segment(0xE1, "http://ns.adobe.com/xap/1.0/\0"s + xmp);
}

std::string sample_xmp(int orientation, int width, const std::string& thumbnails) {
    return fmt::format(
        R"(<d xmlns:t="http://ns.adobe.com/tiff/1.0/" xmlns:e='http://ns.adobe.com/exif/1.0/' )"
        R"(xmlns:xap="http://ns.adobe.com/xap/1.0/" t:Orientation = '{}' other:Orientation="8">)"
        R"(<e:PixelXDimension>{}</e:PixelXDimension>{}<title>Harbour</title></d>)",
        orientation, width, thumbnails);
}

std::string camera_jpeg(bool is_big_endian = false) {
    return jpeg_with(jpeg_segment(0xE1, "Exif\0\0"s + camera_exif(is_big_endian)) +
                     xmp_segment(sample_xmp(6, 24, "<xap:Thumbnails><a>/9j/4AAQ</a></xap:Thumbnails>")));
}

class WithExif : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, WithExif, ::testing::Values("a.jpg", "a.png", "a.webp", "a.tif"),
                         [](const auto& test) { return test.param + 2; });

TEST_P(WithExif, KeepsWhatACameraSaysAndMakesItTrueOfTheNewPixels) {
    for (const bool is_big_endian : {false, true}) {
        // It is high enough for JPEG to be encoded in bands.
        const std::string file =
            with_new_pixels(camera_jpeg(is_big_endian), GetParam(), {{9, 130}, Layout::rgb});
        const Picture picture(file, 0);
        const Exif exif(picture.annotations.exif);
        EXPECT_EQ(picture.header.info.size, (Size{9, 130}));
        EXPECT_EQ(exif.orientation(), Orientation::upright);
        EXPECT_EQ(exif.bytes(EXIF_IFD_0, EXIF_TAG_MAKE), "Maker\0"s);
        EXPECT_EQ(exif.number(EXIF_IFD_EXIF, EXIF_TAG_EXPOSURE_TIME), 1.0 / 250);
        EXPECT_EQ(exif.number(EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE), 33.7);
        EXPECT_EQ(exif.number(EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION), 9);
        EXPECT_EQ(exif.number(EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION), 130);
        EXPECT_TRUE(exif.says_adobe_rgb());
        EXPECT_EQ(picture.annotations.xmp, sample_xmp(1, 9, ""));
        const std::string& origin = GetParam() == "a.tif"s ? file : picture.annotations.exif;
        EXPECT_EQ(origin.substr(note_offset, 6), "a note");
        EXPECT_EQ(file.find(tiny_jpeg().substr(tiny_jpeg().size() - 40)), std::string::npos);
    }
}

TEST_P(WithExif, TakesTheMarkOfAdobeRgbForItsProfileAndDropsItWithThat) {
    EXPECT_TRUE(Picture(camera_jpeg(), 0).header.metadata.colour == adobe_rgb());
    const std::string file =
        rewritten(camera_jpeg(), GetParam(), [](Metadata& metadata) { metadata.colour = {}; });
    const Picture picture(file, 0);
    const Exif exif(picture.annotations.exif);
    EXPECT_TRUE(picture.header.metadata.colour.empty());
    EXPECT_EQ(exif.number(EXIF_IFD_EXIF, EXIF_TAG_COLOR_SPACE), 1);
    EXPECT_EQ(exif.bytes(EXIF_IFD_INTEROPERABILITY, EXIF_TAG_INTEROPERABILITY_INDEX), "R98\0"s);
    EXPECT_THAT(exif.bytes(EXIF_IFD_EXIF, EXIF_TAG_GAMMA), IsEmpty());
}

TEST_P(WithExif, HasNothingPrivateUnlessItIsGivenAnnotations) {
    const std::string file =
        rewritten(camera_jpeg(), GetParam(), [](Metadata& metadata) { metadata.annotations = {}; });
    EXPECT_THAT(file, AllOf(Not(HasSubstr("Maker")), Not(HasSubstr("Harbour"))));
    EXPECT_THAT(Picture(file, 0).unwritable, IsEmpty());
}

TEST_P(WithExif, KeepsTheResolutionBesideThem) {
    const std::string file = rewritten(camera_jpeg(), GetParam(), [](Metadata& metadata) {
        metadata.resolution = {300, 150};
    });
    const Picture picture(file, 0);
    EXPECT_EQ(picture.header.metadata.resolution, (Resolution{300, 150}));
    EXPECT_EQ(Exif(picture.annotations.exif).number(EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE), 33.7);
}

TEST_P(WithExif, HoldsLongXmpData) {
    const std::string xmp = "<a>" + std::string(150'000, 'x') + "</a>";
    const Annotations found =
        Picture(encode_file(GetParam(), rows_of(make_chart({4, 3})), {.annotations = {.xmp = xmp}}), 0)
            .annotations;
    EXPECT_TRUE((found.blocks.empty() ? found.xmp : found.blocks[0].bytes).ends_with(xmp));
}

TEST_P(WithExif, SurvivesAnyCutInThem) {
    const std::string exif = camera_exif(false);
    const Image image = make_chart({2, 1});
    for (std::size_t length = 0; length < 340; length += 3) {
        const Metadata metadata{
            .annotations = {exif.substr(0, length), sample_xmp(6, 24, "").substr(0, length)}};
        ASSERT_EQ(loaded(encode_file(GetParam(), rows_of(image), metadata)).image.info(), image.info())
            << length;
    }
}

TEST(Exif, MarksAdobeRgbOnlyInACamerasWays) {
    const auto is_adobe = [](const std::string& space, const char* index) {
        std::string exif = camera_exif(false);
        exif.replace(exif.find("R03"), 3, index).replace(exif.find("\xFF\xFF"), 2, space);
        return Picture(jpeg_with(jpeg_segment(0xE1, "Exif\0\0"s + exif)), 0).header.metadata.colour ==
               adobe_rgb();
    };
    EXPECT_TRUE(is_adobe("\2\0"s, "R98"));
    EXPECT_FALSE(is_adobe("\xFF\xFF", "R98"));
    EXPECT_FALSE(is_adobe("\1\0"s, "R03"));
}

TEST(Exif, MarksAdobeRgbInTiffToo) {
    std::string file = rewritten(camera_jpeg(), "a.tif");
    file[file.rfind("\x73\x87\7\0"s)] = '\x74';  // the profile's tag
    EXPECT_TRUE(Picture(file, 0).header.metadata.colour == adobe_rgb());
    EXPECT_THAT(Picture(file, 0).unwritable, ElementsAre("the offsets in its maker note"));
}

TEST(JpegSegments, AreKeptButForThumbnails) {
    const std::string iptc = "8BIM\4\4\0\0\0\0\0\3abc\0"s;
    const std::string file =
        jpeg_with(jpeg_segment(0xFE, "a comment") + jpeg_segment(0xEC, "Ducky") +
                  jpeg_segment(0xE0, "JFXX\0\x13old pixels"s) +
                  jpeg_segment(0xED, "Photoshop 3.0\0008BIM\4\x0C\0\0\0\0\0\x0Aold pixels"s + iptc));
    EXPECT_THAT(Picture(file, 0).unwritable, IsEmpty());
    EXPECT_THAT(Picture(camera_jpeg(), 0).unwritable, IsEmpty());
    EXPECT_THAT(
        rewritten(file, "a.jpg"),
        AllOf(HasSubstr(jpeg_segment(0xFE, "a comment")), HasSubstr(jpeg_segment(0xEC, "Ducky")),
              HasSubstr(jpeg_segment(0xED, "Photoshop 3.0\0"s + iptc)), Not(HasSubstr("old pixels"))));
}

TEST(JpegSegments, KeepAnExtensionOfXmpDataWithoutItsPicture) {
    const std::string name(32, 'A');
    const std::string more =
        R"(<d xmlns:G="http://ns.google.com/photos/1.0/image/" G:Data="old pixels" kept="yes"/>)";
    const auto part = [&](std::size_t offset, std::size_t count) {
        return jpeg_segment(0xE1, "http://ns.adobe.com/xmp/extension/\0"s + name +
                                      big_endian_bytes(more.size(), 4) + big_endian_bytes(offset, 4) +
                                      more.substr(offset, count));
    };
    const std::string file = jpeg_with(
        xmp_segment(R"(<d xmlns:n="http://ns.adobe.com/xmp/note/" n:HasExtendedXMP=")" + name + "\"/>") +
        part(60, 100) + part(0, 60));
    EXPECT_THAT(Picture(file, 0).unwritable, ElementsAre("the picture in its XMP data"));
    const std::string copy = rewritten(file, "a.jpg");
    EXPECT_THAT(copy, AllOf(HasSubstr(R"(image/" kept="yes")"), Not(HasSubstr("old pixels"))));
    EXPECT_THAT(Picture(copy, 0).unwritable, IsEmpty());
    EXPECT_THAT(rewritten(file, "a.png"), Not(HasSubstr("HasExtendedXMP")));
}

TEST(JpegSegments, ThatCannotBeCopiedAreNamed) {
    const auto lost = [](const std::string& file) { return Picture(file, 0).unwritable; };
    EXPECT_THAT(lost(jpeg_with(jpeg_segment(0xEB, "JP\0\1"s))),
                ElementsAre(HasSubstr("content credentials")));
    EXPECT_THAT(lost(jpeg_with(jpeg_segment(0xE4, tiny_jpeg()))),
                ElementsAre("the picture in its APP4 segments"));
    EXPECT_THAT(lost(jpeg_with("") + "....ftypmp42"), ElementsAre("what follows its end"));
    EXPECT_THAT(lost(jpeg_with("") + std::string(100, '\0')), IsEmpty());
}

TEST(WebpChunks, ThatAreUnknownAreKept) {
    const Annotations annotations{.format = "WebP",
                                  .blocks = {{"ABCD", "odd"}, {"ABCD", ""}, {"EFGH", "even"}}};
    const std::string file = encode_file("a.webp", rows_of(make_chart({4, 3})), {.annotations = annotations});
    EXPECT_THAT(file, HasSubstr("ABCD\3\0\0\0odd"s));
    EXPECT_TRUE(Picture(file, 0).annotations == annotations);
    EXPECT_EQ(Picture(std::string(file).replace(file.find("EFGH"), 4, "XMP\0"s), 0).annotations.xmp, "even");
    EXPECT_THAT(Picture(file + "more", 0).unwritable, ElementsAre("what follows its end"));
}

}  // namespace
}  // namespace pixvet
