#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>
#include <functional>

// Needs <cstdio> first.
#include <jpeglib.h>

#include "image/chart.hpp"
#include "image/convert.hpp"
#include "image/formats/byte_cursor.hpp"
#include "pictures.hpp"
#include "samples.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::HasSubstr;

/// libjpeg's own encoding of an 8-bit image, at quality 100. Four channels are taken as CMYK.
std::string as_jpeg(Image image, const std::function<void(jpeg_compress_struct&)>& adjust) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char* bytes = nullptr;
    unsigned long count = 0;
    jpeg_mem_dest(&jpeg, &bytes, &count);
    jpeg.image_width = image.info().size.width;
    jpeg.image_height = image.info().size.height;
    jpeg.input_components = channel_count(image.info().layout);
    jpeg.in_color_space = jpeg.input_components == 4 ? JCS_CMYK : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    adjust(jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < image.info().size.height; ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(image.row(y).data());
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    std::string file(bytes, bytes + count);
    std::free(bytes);
    return file;
}

std::string baseline() {
    return as_jpeg(make_chart({24, 17}), [](jpeg_compress_struct&) {});
}

std::string progressive() {
    return as_jpeg(make_chart({24, 17}), [](jpeg_compress_struct& jpeg) { jpeg_simple_progression(&jpeg); });
}

std::string with_app1(std::string file, const std::string& body) {
    return file.insert(2, bytes_of({0xFF, 0xE1, 0, static_cast<int>(body.size()) + 2}) + body);
}

std::string orientation_exif(int orientation, bool big_endian) {
    return "Exif" + bytes_of({0, 0}) +
           (big_endian
                ? bytes_of({'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation})
                : bytes_of({'I', 'I', 42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, orientation, 0})) +
           bytes_of({0, 0});
}

TEST(Jpeg, DropsAlphaAndKeepsGrayGray) {
    const auto saved = [](Layout layout) {
        return decoded(encoded(noise({{9, 9}, layout, Depth::u16}), ".jpg")).info();
    };
    EXPECT_EQ(saved(Layout::gray_alpha), (ImageInfo{{9, 9}, Layout::gray, Depth::u8}));
    EXPECT_EQ(saved(Layout::rgba), (ImageInfo{{9, 9}, Layout::rgb, Depth::u8}));
}

TEST(Jpeg, SavesAChartNearlyUnchanged) {
    const Image chart = make_chart({640, 400});
    EXPECT_LT(mean_difference(decoded(encoded(chart, ".jpg")), chart), 1.2);
}

TEST(Jpeg, BandsMakeTheFileThatLibjpegWouldWithRestartMarkers) {
    for (const Size size : {Size{1, 65}, Size{37, 128}, Size{203, 1100}, Size{65500, 66}}) {
        const Image image = noise({size, Layout::rgb});
        const std::string whole = as_jpeg(image, [](jpeg_compress_struct& jpeg) {
            jpeg_set_quality(&jpeg, 95, TRUE);
            jpeg.comp_info[0].h_samp_factor = 1;
            jpeg.comp_info[0].v_samp_factor = 1;
            jpeg.restart_in_rows = 8;
        });
        EXPECT_TRUE(encoded(image, ".jpg") == whole) << size.width;
    }
}

TEST(Jpeg, BandsOfAnotherFormatAreConvertedAndJoined) {
    const Image chart = convert_image(make_chart({301, 700}), Layout::gray_alpha, Depth::u16);
    EXPECT_LT(mean_difference(decoded(encoded(chart, ".jpg")), convert_image(chart, Layout::gray, Depth::u8)),
              1.2);
}

TEST(Jpeg, ReadsProgressiveFilesWholeOrNotAtAll) {
    EXPECT_EQ(decoded(progressive()), decoded(baseline()));
    expect_every_cut_refused(progressive());
}

TEST(Jpeg, TurnsInksIntoRgb) {
    const auto pixel = [](J_COLOR_SPACE space, bool adobe) {
        const Image inks = image_of<std::uint8_t>({{1, 1}, Layout::rgba, Depth::u8}, {250, 100, 0, 204});
        return code_values(decoded(as_jpeg(inks, [&](jpeg_compress_struct& jpeg) {
            jpeg_set_colorspace(&jpeg, space);
            jpeg.write_Adobe_marker = adobe ? TRUE : FALSE;
        })));
    };
    const auto near = [](const std::vector<double>& rgb) {
        return ::testing::Pointwise(::testing::DoubleNear(1), rgb);
    };
    EXPECT_THAT(pixel(JCS_CMYK, true), near({200, 80, 0}));
    EXPECT_THAT(pixel(JCS_YCCK, true), near({200, 80, 0}));
    EXPECT_THAT(pixel(JCS_CMYK, false), near({1, 31, 51}));
}

TEST(Jpeg, RefusesAHoleThoughTheFileEndsProperly) {
    std::string file = baseline();
    EXPECT_THAT(refusal(file.erase(file.size() - 300, 298)), HasSubstr("premature end of data segment"));

    file = as_jpeg(make_chart({64, 40}), [](jpeg_compress_struct& jpeg) { jpeg.restart_interval = 1; });
    const std::size_t start = file.find("\xFF\xD1");
    EXPECT_THAT(refusal(file.erase(start, file.find("\xFF\xD2") - start)), HasSubstr("instead of RST1"));
}

TEST(Jpeg, RefusesAMissingChannel) {
    const std::vector<jpeg_scan_info> scans = {{1, {0}, 0, 63}, {1, {1}, 0, 63}, {1, {2}, 0, 63}};
    const std::string file = as_jpeg(make_chart({24, 17}), [&](jpeg_compress_struct& jpeg) {
        jpeg.scan_info = scans.data();
        jpeg.num_scans = 3;
    });
    EXPECT_EQ(decoded(file), decoded(baseline()));
    EXPECT_THAT(refusal(file.substr(0, file.rfind("\xFF\xDA")) + "\xFF\xD9"),
                HasSubstr("a channel has no data"));
}

TEST(Jpeg, RefusesEndlessScans) {
    const std::vector<jpeg_scan_info> scans = {{3, {0, 1, 2}, 0, 0}};
    std::string file = as_jpeg(make_chart({8, 8}), [&](jpeg_compress_struct& jpeg) {
        jpeg.scan_info = scans.data();
        jpeg.num_scans = 1;
    });
    const std::size_t start = file.find("\xFF\xDA");
    const std::string scan = file.substr(start, file.size() - 2 - start);
    for (int i = 0; i < 600; ++i) file.insert(start, scan);
    EXPECT_THAT(refusal(file), HasSubstr("more than 500 scans"));
}

TEST(Jpeg, IgnoresStrayBytesBeforeAMarker) {
    std::string file = baseline();
    file.insert(file.find("\xFF\xDB"), "stray");
    file.insert(file.size() - 2, std::string(40, '\0'));
    EXPECT_EQ(decoded(file), decoded(baseline()));
}

TEST(Jpeg, RefusesHugeClaimsCheaply) {
    for (auto [file, frame] : {std::pair(baseline(), "\xFF\xC0"), std::pair(progressive(), "\xFF\xC2")}) {
        const std::size_t size = file.find(frame) + 5;
        expect_cheap_refusal(file.replace(size, 4, bytes_of({0x40, 0, 0x40, 0})), "premature end");
        expect_cheap_refusal(file.replace(size, 4, bytes_of({0x40, 0, 0x40, 1})),
                             "16385x16384 is over the limit");
    }
}

TEST(Jpeg, AppliesEveryExifOrientation) {
    // Flat blocks of 8x8 survive JPEG exactly. They are numbered 1 2 3 above 4 5 6.
    Image blocks({{24, 16}, Layout::gray, Depth::u8});
    for (int y = 0; y < 16; ++y)
        for (int x = 0; x < 24; ++x) blocks.row(y)[x] = static_cast<std::byte>('1' + y / 8 * 3 + x / 8);
    const std::vector<std::string> shown = {"123/456/",  "321/654/",  "654/321/",  "456/123/",
                                            "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/"};
    for (const bool big_endian : {false, true}) {
        for (int code = 1; code <= 8; ++code) {
            const std::string file = with_app1(encoded(blocks, ".jpg"), orientation_exif(code, big_endian));
            const Image image = decoded(with_app1(file, "another kind of APP1"));
            std::string numbers;
            for (int y = 0; y < image.info().size.height; y += 8, numbers += '/')
                for (int x = 0; x < image.info().size.width; x += 8)
                    numbers += static_cast<char>(image.row(y)[x]);
            EXPECT_EQ(numbers, shown[code - 1]);
        }
    }
}

TEST(Jpeg, IgnoresDamagedExif) {
    const std::string file = baseline();
    const std::string whole = orientation_exif(6, true);
    for (std::size_t length = 0; length < whole.size(); ++length)
        EXPECT_EQ(decoded(with_app1(file, whole.substr(0, length))), decoded(file));
    EXPECT_EQ(decoded(with_app1(file, orientation_exif(9, true))), decoded(file));
}

TEST(Jpeg, IsReadWithoutItsEndMarker) {
    for (const std::string& file : {baseline(), progressive()})
        for (const int missing : {1, 2})
            EXPECT_EQ(decoded(file.substr(0, file.size() - missing)), decoded(file));
}

TEST(Jpeg, RefusesZerosInPlaceOfItsLastData) {
    const std::string file = baseline();
    EXPECT_THAT(refusal(file.substr(0, file.size() - 50) + std::string(4000, '\0')), HasSubstr("ends early"));
}

TEST(Jpeg, GivesItsInksOnRequest) {
    const Image inks = image_of<std::uint8_t>({{1, 1}, Layout::rgba, Depth::u8}, {250, 100, 0, 204});
    const std::string file = as_jpeg(inks, [](jpeg_compress_struct&) {});
    FileReader reader(file, "sample", {});
    EXPECT_EQ(reader.header().converted_from, "CMYK");
    EXPECT_THAT(reader.unwritable(), ::testing::ElementsAre("its inks"));
    reader.leave_unconverted();
    const Raster stored = reader.load();
    EXPECT_EQ(stored.info(), RasterInfo({1, 1}, 4, SampleType::u8));
    EXPECT_EQ(std::string(reinterpret_cast<const char*>(stored.bytes().data()), 4),
              bytes_of({5, 155, 255, 51}));
}

/// baseline(), and after it pictures of those types of CIPA DC-007.
std::string multi_picture(const std::vector<std::pair<int, std::string>>& later) {
    const auto word = [](std::size_t value) { return big_endian_bytes(value, 4); };
    const std::size_t list_bytes = 16 * (later.size() + 1);
    std::string index = bytes_of({0xFF, 0xE2, 0, static_cast<int>(32 + list_bytes)}) + "MPF" + '\0' + "MM" +
                        bytes_of({0, 42, 0, 0, 0, 8, 0, 1, 0xB0, 2, 0, 7}) + word(list_bytes) + word(26) +
                        word(0);
    const std::size_t first_bytes = baseline().size() + index.size() + list_bytes;
    index += word(0x20030000) + word(first_bytes) + word(0) + word(0);
    std::string rest;
    for (const auto& [type, file] : later) {
        index += word(type) + word(file.size()) + word(first_bytes + rest.size() - 10) + word(0);
        rest += file;
    }
    return baseline().insert(2, index) + rest;
}

TEST(Jpeg, GivesEachPictureOfItsIndexInItsRole) {
    const std::string small = encoded(make_chart({8, 5}), ".jpg");
    const std::string file =
        multi_picture({{0x010001, small},
                       {0x020002, small},
                       {0, progressive()},
                       {0, small},
                       {0, with_app1(baseline(), "http://ns.adobe.com/hdr-gain-map/1.0/")}});
    using enum Role;
    EXPECT_THAT(roles_of(file), ::testing::ElementsAre(page, preview, page, page, attachment, attachment));
    EXPECT_EQ(Picture(file, 4).values, Picture(small, 0).values);
    EXPECT_THAT(Picture(file, 0).unwritable, ::testing::IsEmpty());
}

TEST(Jpeg, RefusesOnlyTheDamagedOneOfItsPictures) {
    const std::string file = multi_picture({{0x020002, "no picture"}, {0x020002, baseline()}});
    EXPECT_THAT(refusal_of(file, 1), HasSubstr("page 2 of 'sample' as JPEG: Not a JPEG file"));
    EXPECT_EQ(refusal_of(file, 2), "loaded");
}

TEST(Jpeg, TellsAnIndexThatAnEditorLeftFromAFileThatIsCut) {
    std::string file = multi_picture({{0x020002, baseline()}});
    file.resize(file.size() - baseline().size());
    EXPECT_THAT(refusal_of(file, 1), HasSubstr("ends early"));
    EXPECT_EQ(roles_of(with_app1(file, "edited")).size(), 1);
}

TEST(Jpeg, ShowsRealPhotographsUpright) {
    const auto folder = outside_images("orientation");
    if (!folder) GTEST_SKIP() << "there is no ../shared/images/orientation";
    const auto gray = [&](const char* name) {
        return convert_image(load_image(*folder / name), Layout::gray, Depth::u8);
    };
    const Image upright = gray("Landscape_1.jpg");
    for (const char* name : {"Landscape_3.jpg", "Landscape_6.jpg", "Landscape_7.jpg"})
        EXPECT_LT(mean_difference(gray(name), upright), 5) << name;  // each has its own number drawn on it
}

}  // namespace
}  // namespace pixvet
