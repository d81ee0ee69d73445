#include <gmock/gmock.h>
#include <tiffio.h>

#include <functional>
#include <pixvet/error.hpp>

#include "image/codec.hpp"
#include "pictures.hpp"
#include "samples.hpp"
#include "support/files.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A file for libtiff itself to write.
struct TiffSample {
    Size size;
    int samples = 1;
    int bits = 8;
    int photometric = PHOTOMETRIC_MINISBLACK;
    int format = SAMPLEFORMAT_UINT;
    int compression = COMPRESSION_NONE;
    int predictor = PREDICTOR_NONE;
    bool is_planar = false;
    int tile = 0;  ///< the side, or 0 for strips
    int strip_rows = 5;
    const char* mode = "w";
    int pages = 1;
    std::function<void(TIFF*)> more;
};

void write_blocks(TIFF* tiff, const TiffSample& sample, std::string_view pixels) {
    const auto [width, height] = sample.size;
    const std::size_t row_bytes = pixels.size() / height;
    const std::size_t sample_bytes = sample.bits / 8;
    for (int plane = 0; plane < (sample.is_planar ? sample.samples : 1); ++plane) {
        const auto row_of = [&](int y) {
            const std::string_view row = pixels.substr(y * row_bytes, row_bytes);
            std::string own(sample.is_planar ? "" : row);
            for (int x = 0; x < width && sample.is_planar; ++x)
                own += row.substr((x * sample.samples + plane) * sample_bytes, sample_bytes);
            return own;
        };
        for (int y = 0; y < height && sample.tile == 0; ++y)
            ASSERT_EQ(TIFFWriteScanline(tiff, row_of(y).data(), y, plane), 1);
        for (int top = 0; top < height && sample.tile > 0; top += sample.tile) {
            const std::size_t tile_row = TIFFTileRowSize(tiff);
            for (int left = 0; left < width; left += sample.tile) {
                std::string tile(tile_row * sample.tile, '\0');
                for (int y = top; y < std::min(top + sample.tile, height); ++y)
                    row_of(y).copy(&tile[(y - top) * tile_row], tile_row, left / sample.tile * tile_row);
                ASSERT_GT(TIFFWriteTile(tiff, tile.data(), left, top, 0, plane), 0);
            }
        }
    }
}

std::string tiff_of(const TiffSample& sample, std::string_view pixels) {
    const ScratchFolder folder;
    TIFF* tiff = TIFFOpen((folder / "a.tif").c_str(), sample.mode);
    for (int page = 0; page < sample.pages; ++page) {
        const auto set = [&](std::uint32_t tag, int value) { EXPECT_EQ(TIFFSetField(tiff, tag, value), 1); };
        set(TIFFTAG_IMAGEWIDTH, sample.size.width);
        set(TIFFTAG_IMAGELENGTH, sample.size.height);
        set(TIFFTAG_SAMPLESPERPIXEL, sample.samples);
        set(TIFFTAG_BITSPERSAMPLE, sample.bits);
        set(TIFFTAG_PHOTOMETRIC, sample.photometric);
        set(TIFFTAG_SAMPLEFORMAT, sample.format);
        set(TIFFTAG_COMPRESSION, sample.compression);
        set(TIFFTAG_PLANARCONFIG, sample.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        if (sample.predictor != PREDICTOR_NONE) set(TIFFTAG_PREDICTOR, sample.predictor);
        if (sample.tile == 0) set(TIFFTAG_ROWSPERSTRIP, sample.strip_rows);
        if (sample.tile > 0) set(TIFFTAG_TILEWIDTH, sample.tile);
        if (sample.tile > 0) set(TIFFTAG_TILELENGTH, sample.tile);
        if (sample.more) sample.more(tiff);
        write_blocks(tiff, sample, pixels);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return read_file(folder / "a.tif", std::size_t{1} << 28);
}

std::string_view text_of(const Image& image) {
    return {reinterpret_cast<const char*>(image.bytes().data()), image.bytes().size()};
}

std::function<void(TIFF*)> alpha_of_kind(std::uint16_t kind) {
    return [kind](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind); };
}

TiffSample sample_for(const ImageInfo& info) {
    TiffSample sample{info.size, channel_count(info.layout), 8 * channel_bytes(info.depth),
                      has_colour(info.layout) ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK,
                      info.depth == Depth::f32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT};
    if (has_alpha(info.layout)) sample.more = alpha_of_kind(EXTRASAMPLE_UNASSALPHA);
    return sample;
}

TEST(Tiff, ReadsEveryArrangementOfEveryFormat) {
    for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
        for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
            const Image image = noise({{37, 21}, layout, depth});
            for (int choice = 0; choice < 64; ++choice) {
                TiffSample sample = sample_for(image.info());
                sample.is_planar = choice % 2 == 1;
                sample.tile = choice / 2 % 2 * 16;
                sample.mode = std::array{"wl", "wb", "w8l", "w8b"}[choice / 4 % 4];
                sample.compression = std::array{COMPRESSION_NONE, COMPRESSION_PACKBITS, COMPRESSION_LZW,
                                                COMPRESSION_ADOBE_DEFLATE}[choice / 16];
                // libtiff 4.5 writes the predictor of floats wrongly in the other byte order.
                if (choice >= 32)
                    sample.predictor = depth == Depth::f32 && choice / 4 % 2 == 0 ? PREDICTOR_FLOATINGPOINT
                                                                                  : PREDICTOR_HORIZONTAL;
                ASSERT_EQ(decoded(tiff_of(sample, text_of(image))), image) << choice;
            }
        }
    }
}

TEST(Tiff, ReadsOneHugeStripByRows) {
    Image image({{4200, 4100}, Layout::gray, Depth::u8});
    for (int y = 0; y < 4100; ++y) image.row(y)[y] = static_cast<std::byte>(y);
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
        const TiffSample sample{.size = image.info().size, .compression = compression, .strip_rows = 4100};
        EXPECT_TRUE(decoded(tiff_of(sample, text_of(image))) == image) << compression;
    }
}

TEST(Tiff, ReadsScansOfOneBitWithEitherSenseOfWhite) {
    const std::string bits = bytes_of({0b1010'0000, 0b0110'0000});
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4}) {
        TiffSample sample{.size = {3, 2}, .bits = 1, .compression = compression};
        EXPECT_THAT(code_values(decoded(tiff_of(sample, bits))), ElementsAre(255, 0, 255, 0, 255, 255));
        sample.photometric = PHOTOMETRIC_MINISWHITE;
        EXPECT_THAT(code_values(decoded(tiff_of(sample, bits))), ElementsAre(0, 255, 0, 255, 0, 0));
    }
}

TEST(Tiff, KeepsWhiteWhiteAtOddDepths) {
    EXPECT_THAT(code_values(decoded(tiff_of({.size = {2, 1}, .bits = 4}, bytes_of({0xF1})))),
                ElementsAre(255, 17));
    EXPECT_THAT(code_values(decoded(tiff_of({.size = {2, 1}, .bits = 12}, bytes_of({0xFF, 0xF0, 0x01})))),
                ElementsAre(65535, 16));
    const TiffSample halves{.size = {2, 1}, .bits = 16, .format = SAMPLEFORMAT_IEEEFP};
    EXPECT_THAT(code_values(decoded(tiff_of(halves, bytes_of({0, 0x3C, 0, 0xB8})))), ElementsAre(1, -0.5));
}

TEST(Tiff, LooksUpAPalette) {
    const auto palette = [](TIFF* tiff) {
        std::array<std::uint16_t, 4> red{0, 0xFFFF, 0x0101, 0};
        std::array<std::uint16_t, 4> green{0, 0, 0x0202, 0};
        std::array<std::uint16_t, 4> blue{0, 0, 0x0303, 0x8080};
        TIFFSetField(tiff, TIFFTAG_COLORMAP, red.data(), green.data(), blue.data());
    };
    const TiffSample sample{.size = {3, 1}, .bits = 2, .photometric = PHOTOMETRIC_PALETTE, .more = palette};
    EXPECT_THAT(code_values(decoded(tiff_of(sample, bytes_of({0b0110'1100})))),
                ElementsAre(255, 0, 0, 1, 2, 3, 0, 0, 128));
}

TEST(Tiff, UndoesPremultipliedAlphaAndInks) {
    TiffSample sample{{1, 1}, 4, 8, PHOTOMETRIC_RGB};
    sample.more = alpha_of_kind(EXTRASAMPLE_ASSOCALPHA);
    EXPECT_THAT(code_values(decoded(tiff_of(sample, bytes_of({51, 10, 0, 51})))),
                ElementsAre(255, 50, 0, 51));
    EXPECT_THAT(
        code_values(decoded(tiff_of({{1, 1}, 4, 8, PHOTOMETRIC_SEPARATED}, bytes_of({255, 0, 0, 55})))),
        ElementsAre(0, 200, 200));
}

TEST(Tiff, KeepsTheGraysOfLabGray) {
    // L* 50.2 is 119 in sRGB, by the formulas of CIE 15 and IEC 61966-2-1.
    TiffSample sample{{3, 1}, 4, 8, PHOTOMETRIC_CIELAB};
    sample.more = alpha_of_kind(EXTRASAMPLE_UNASSALPHA);
    EXPECT_THAT(code_values(decoded(tiff_of(sample, bytes_of({255, 0, 0, 7, 128, 0, 0, 8, 0, 0, 0, 9})))),
                ElementsAre(255, 255, 255, 7, 119, 119, 119, 8, 0, 0, 0, 9));
}

TEST(Tiff, ReadsLabUnderItsOwnWhite) {
    const auto blue_from = [](const std::vector<float>& lab, std::function<void(TIFF*)> more) {
        const Image image = image_of<float>({{1, 1}, Layout::rgb, Depth::f32}, lab);
        TiffSample sample{{1, 1}, 3, 32, PHOTOMETRIC_CIELAB, SAMPLEFORMAT_IEEEFP};
        sample.more = std::move(more);
        return code_values(decoded(tiff_of(sample, text_of(image))));
    };
    // The coordinates of sRGB's blue have two decimals, and the curve is 12.92 times as steep near black.
    const auto is_blue = ::testing::Pointwise(::testing::DoubleNear(0.003), std::vector<double>{0, 0, 1});
    EXPECT_THAT(blue_from({29.57f, 68.30f, -112.03f}, {}), is_blue);
    const std::array d65{0.3127f, 0.3290f};
    EXPECT_THAT(blue_from({32.30f, 79.19f, -107.86f},
                          [&](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_WHITEPOINT, d65.data()); }),
                is_blue);
}

TEST(Tiff, SaysThatAStackHasMoreSlices) {
    const auto stack = [](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\nimages=5\n");
    };
    const std::string file = tiff_of({.size = {1, 1}, .more = stack}, "x");
    EXPECT_THAT(loaded(file).notes, ElementsAre("only the first of its 5 pages is read"));
}

TEST(Tiff, TurnsUprightWithItsResolution) {
    const auto turned = [](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 200.0);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 100.0);
    };
    const std::string file = tiff_of({.size = {3, 2}, .more = turned}, bytes_of({1, 2, 3, 4, 5, 6}));
    const LoadedImage loaded = testing::loaded(file);
    EXPECT_THAT(code_values(loaded.image), ElementsAre(4, 1, 5, 2, 6, 3));
    EXPECT_EQ(loaded.metadata.resolution, (Resolution{100, 200}));
}

TEST(Tiff, SaysThatLaterPagesAreNotRead) {
    const std::string file = tiff_of({.size = {1, 1}, .pages = 3}, "x");
    EXPECT_THAT(loaded(file).notes, ElementsAre("only the first of its 3 pages is read"));
}

TEST(Tiff, RefusesAnyFlippedBitInDeflatedPixels) {
    const Image image = noise({{9, 7}, Layout::gray, Depth::u8});
    const std::string file =
        tiff_of({.size = {9, 7}, .compression = COMPRESSION_ADOBE_DEFLATE, .strip_rows = 7}, text_of(image));
    constexpr std::size_t first_pixel = 8 + 2 + 5;  // after the headers of the file, zlib and a stored block
    for (std::size_t i = first_pixel; i < first_pixel + image.bytes().size(); ++i) {
        std::string damaged = file;
        damaged[i] ^= 4;
        EXPECT_THAT(refusal(damaged), HasSubstr("damaged")) << i;
    }
}

TEST(Tiff, WritesEveryFormatExactlyWithEveryLosslessCompression) {
    using enum Compression;
    for (const Compression compression : {usual, deflate, lzw, packbits, zstd}) {
        for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
            for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
                const Image image = noise({{37, 21}, layout, depth});
                EXPECT_EQ(decoded(encode_file("a.tif", rows_of(image), {}, {.compression = compression})),
                          image);
            }
        }
    }
}

TEST(Tiff, KeepsSixBandsOfEveryTypeOnEveryPage) {
    using enum SampleType;
    for (const SampleType type : {u8, u16, u32, u64, i8, i16, i32, i64, f16, f32, f64}) {
        const RasterInfo info({3, 2}, 6, type);
        std::string pixels(info.bytes(), '\0');
        for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<char>(0x80 + i % 59);
        for (const bool is_planar : {false, true}) {
            const auto extras = [](TIFF* tiff) {
                TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 5, std::array<std::uint16_t, 5>{}.data());
            };
            const int format = is_float(type)            ? SAMPLEFORMAT_IEEEFP
                               : is_signed_integer(type) ? SAMPLEFORMAT_INT
                                                         : SAMPLEFORMAT_UINT;
            const std::string file = tiff_of({.size = info.size,
                                              .samples = 6,
                                              .bits = 8 * sample_bytes(type),
                                              .format = format,
                                              .is_planar = is_planar,
                                              .mode = "wb",
                                              .pages = 2,
                                              .more = extras},
                                             pixels);
            const std::string copy = rewritten(file, "a.tif");
            FileReader reader(copy, "sample", {});
            reader.seek(1);
            const Raster second = reader.load();
            EXPECT_EQ(second.info(), info);
            EXPECT_TRUE(std::ranges::equal(second.bytes(), std::as_bytes(std::span(pixels))))
                << to_string(type);
        }
    }
}

TEST(Tiff, FindsPicturesBelowOthersAndSkipsOneThatItCannotRead) {
    int directory = 0;
    const auto place = [&](TIFF* tiff) {
        const std::uint64_t unknown = 0;
        if (directory == 0) TIFFSetField(tiff, TIFFTAG_SUBIFD, 1, &unknown);
        if (directory == 1) TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
        if (directory == 2) TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXINT);
        if (directory == 3) TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_MASK);
        ++directory;
    };
    const std::string file = tiff_of({.size = {1, 1}, .pages = 4, .more = place}, "x");
    EXPECT_THAT(roles_of(file), ElementsAre(Role::page, Role::page, Role::attachment, Role::preview));
    EXPECT_THAT(refusal_of(file, 1), HasSubstr("page 2 of 'sample' as TIFF: its samples"));
    EXPECT_THAT(Picture(file, 3).values, ElementsAre('x'));
}

std::function<void(TIFF*)> described_as(const char* text) {
    return [text](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text); };
}

TEST(Tiff, ReadsTheStacksThatHaveOneDirectory) {
    for (const char* text : {"ImageJ=1.54\nimages=3\n", R"({"shape": [3, 1, 2], "truncated": true})"}) {
        std::string file = tiff_of({.size = {2, 1}, .more = described_as(text)}, "\1\2");
        file.replace(file.find(bytes_of({0x11, 1, 4, 0, 1, 0, 0, 0})) + 8, 2,  // the strip's offset
                     bytes_of({static_cast<int>(file.size()), static_cast<int>(file.size() >> 8)}));
        file += "\1\2\3\4\5\6";
        const auto slices = ElementsAre(ElementsAre(1, 2), ElementsAre(3, 4), ElementsAre(5, 6));
        EXPECT_THAT(all_values(file), slices);
        EXPECT_THAT(all_values(rewritten(file, "a.tif")), slices);
        EXPECT_THAT(refusal_of(file.substr(0, file.size() - 1), 2), HasSubstr("ends early"));
    }
}

template <class T>
void set_private(TIFF* tiff, std::uint32_t tag, TIFFDataType type, const std::vector<T>& values) {
    static std::string name = "private";
    const TIFFFieldInfo info{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, type, FIELD_CUSTOM, 1, 1, name.data()};
    TIFFMergeFieldInfo(tiff, &info, 1);
    TIFFSetField(tiff, tag, static_cast<std::uint32_t>(values.size()), values.data());
}

TEST(Tiff, KeepsEachPagesOwnFields) {
    int page = 0;
    const auto fields = [&](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_PAGENAME, page == 0 ? "front" : "back");
        TIFFSetField(tiff, TIFFTAG_ARTIST, page == 0 ? "scanner" : "copier");
        TIFFSetField(tiff, TIFFTAG_PAGENUMBER, page++, 2);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 2.5);
        set_private<std::int64_t>(tiff, 65000, TIFF_SLONG8, {-5, std::int64_t{1} << 60});
    };
    const std::string file = tiff_of({.size = {1, 1}, .mode = "w8", .pages = 2, .more = fields}, "x");
    const std::string copy = rewritten(file, "a.tif");
    for (const int index : {0, 1}) {
        const Picture picture(file, index);
        EXPECT_THAT(picture.unwritable, ElementsAre());
        EXPECT_THAT(picture.annotations.exif, HasSubstr(index == 0 ? "scanner" : "copier"));
        EXPECT_EQ(picture.annotations.blocks.size(), 6);  // libtiff adds the other resolution
        EXPECT_TRUE(Picture(copy, index).annotations == picture.annotations);
    }
}

TEST(Tiff, KeepsGeoreferencingOnlyForAPictureOfTheSameSize) {
    const std::vector<double> scale = {0.1, 30, 0};
    const std::string file = tiff_of(
        {.size = {1, 1}, .more = [&](TIFF* tiff) { set_private(tiff, 33550, TIFF_DOUBLE, scale); }}, "x");
    EXPECT_THAT(rewritten(file, "a.tif"),
                HasSubstr(std::string(reinterpret_cast<const char*>(scale.data()), 24)));
    EXPECT_THAT(
        [&] {
            with_new_pixels(file, "a.tif", {{2, 2}, Layout::gray});
        },
        ::testing::ThrowsMessage<InputError>(HasSubstr("georeferencing")));
}

TEST(Tiff, MakesTheDescriptionOfAnArrayTrue) {
    const auto one_larger_page = [](const char* text, int pages) {
        return with_new_pixels(tiff_of({.size = {2, 1}, .pages = pages, .more = described_as(text)}, "xy"),
                               "a.tif", {{5, 4}, Layout::gray});
    };
    EXPECT_THAT(one_larger_page(R"({"shape": [2, 1, 2], "mine": 1})", 2),
                HasSubstr(R"({"shape":[4,5],"mine":1})"));
    EXPECT_THAT(one_larger_page("ImageJ=1.54\nimages=2\nunit=um\n", 2), HasSubstr("ImageJ=1.54\nunit=um\n"));
    const char* ome = R"(<OME><Pixels PhysicalSizeX="2" SizeX="2" SizeY="1"/></OME>)";
    EXPECT_THAT(one_larger_page(ome, 1), HasSubstr(R"(PhysicalSizeX="2" SizeX="5" SizeY="4")"));
    EXPECT_THROW(one_larger_page(ome, 2), InputError);
}

TEST(Tiff, NamesTheFieldsThatItCannotCopy) {
    const auto fields = [](TIFF* tiff) {
        set_private<std::uint8_t>(tiff, 34412, TIFF_BYTE, {1});
        TIFFSetField(tiff, TIFFTAG_IMAGESOURCEDATA, 10, "old pixels");
    };
    const std::string file = tiff_of({.size = {1, 1}, .more = fields}, "x");
    EXPECT_THAT(Picture(file, 0).unwritable, ElementsAre("its field 34412", "its Photoshop layers"));
    EXPECT_THAT(rewritten(file, "a.tif"), ::testing::Not(HasSubstr("old pixels")));
}

}  // namespace
}  // namespace pixvet
