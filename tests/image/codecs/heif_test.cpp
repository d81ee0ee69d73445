#include <gmock/gmock.h>
#include <libheif/heif.h>

#include <cmath>

#include "../stored_picture.hpp"
#include "image/cicp.hpp"
#include "image/formats/byte_cursor.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr Size heif_size{96, 64};  // x265 takes no side below 64

struct HeifSample {
    int bands = 3;
    int bits = 8;
    int first = 0;
    heif_orientation orientation = heif_orientation_normal;
    bool is_premultiplied = false;
    bool is_limited = false;
    CodePoints points{1, 13};
    std::string profile;

    /// Flat within each square of 32 pixels.
    int code(int x, int y, int band) const {
        return (first + 16 + x / 32 * 20 + y / 32 * 70 + band * 7) << (bits - 8);
    }
};

/// Makes a file without loss: its colour is stored as RGB.
class HeifMaker {
public:
    explicit HeifMaker(heif_compression_format format) {
        static const heif_error plugins = heif_init(nullptr);
        check(plugins);
        check(heif_context_get_encoder_for_format(context(), format, &encoder_));
        check(heif_encoder_set_lossless(encoder_, 1));
        check(heif_encoder_set_parameter(encoder_, "chroma", "444"));
        check(heif_encoder_set_parameter(encoder_, "tune", "ssim"));  // a newer default rules out lossless
        const bool is_av1 = format == heif_compression_AV1;
        check(heif_encoder_set_parameter(encoder_, is_av1 ? "speed" : "preset", is_av1 ? "8" : "ultrafast"));
    }
    HeifMaker(const HeifMaker&) = delete;
    ~HeifMaker() {
        for (heif_image_handle* handle : handles_) heif_image_handle_release(handle);
        heif_encoder_release(encoder_);
    }

    heif_context* context() const { return context_.get(); }

    heif_image_handle* add(const HeifSample& sample) {
        const bool is_gray = sample.bands < 3;
        heif_image* image = nullptr;
        check(heif_image_create(heif_size.width, heif_size.height,
                                is_gray ? heif_colorspace_monochrome : heif_colorspace_YCbCr,
                                is_gray ? heif_chroma_monochrome : heif_chroma_444, &image));
        std::vector channels{heif_channel_Cr, heif_channel_Y, heif_channel_Cb, heif_channel_Alpha};
        if (is_gray) channels = {heif_channel_Y, heif_channel_Alpha};
        for (int band = 0; band < sample.bands; ++band) {
            check(
                heif_image_add_plane(image, channels[band], heif_size.width, heif_size.height, sample.bits));
            int stride = 0;
            std::uint8_t* const rows = heif_image_get_plane(image, channels[band], &stride);
            const int bytes = sample.bits > 8 ? 2 : 1;
            for (int y = 0; y < heif_size.height; ++y) {
                for (int x = 0; x < heif_size.width; ++x) {
                    const int code = sample.code(x, y, band);
                    std::memcpy(rows + y * stride + x * bytes, &code, bytes);
                }
            }
        }
        heif_image_set_premultiplied_alpha(image, sample.is_premultiplied ? 1 : 0);
        if (!sample.profile.empty())
            check(heif_image_set_raw_color_profile(image, "prof", sample.profile.data(),
                                                   sample.profile.size()));
        heif_color_profile_nclx nclx{
            1, static_cast<heif_color_primaries>(sample.points[0]),
            static_cast<heif_transfer_characteristics>(sample.points[1]),
            is_gray ? heif_matrix_coefficients_ITU_R_BT_601_6 : heif_matrix_coefficients_RGB_GBR,
            !sample.is_limited};
        check(heif_image_set_nclx_color_profile(image, &nclx));
        heif_encoding_options* const options = heif_encoding_options_alloc();
        options->output_nclx_profile = &nclx;
        options->macOS_compatibility_workaround_no_nclx_profile = 0;
        options->save_two_colr_boxes_when_ICC_and_nclx_available = 1;
        options->image_orientation = sample.orientation;
        check(heif_context_encode_image(context(), image, encoder_, options, &handles_.emplace_back()));
        heif_encoding_options_free(options);
        heif_image_release(image);
        return handles_.back();
    }

    std::string file() const {
        std::string bytes;
        heif_writer writer{1, [](heif_context*, const void* data, std::size_t size, void* target) {
                               static_cast<std::string*>(target)->append(static_cast<const char*>(data),
                                                                         size);
                               return heif_error{heif_error_Ok, heif_suberror_Unspecified, ""};
                           }};
        check(heif_context_write(context(), &writer, &bytes));
        return bytes;
    }

    static void check(const heif_error& error) {
        if (error.code != heif_error_Ok) throw std::runtime_error(error.message);
    }

private:
    std::unique_ptr<heif_context, decltype(&heif_context_free)> context_{heif_context_alloc(),
                                                                         heif_context_free};
    heif_encoder* encoder_ = nullptr;
    std::vector<heif_image_handle*> handles_;
};

std::string heif_file(const HeifSample& sample, heif_compression_format format = heif_compression_AV1) {
    HeifMaker maker(format);
    maker.add(sample);
    return maker.file();
}

std::string iso_box(const std::string& type, const std::string& content) {
    return big_endian_bytes(8 + content.size(), 4) + type + content;
}

TEST(Heif, ReadsEachLayoutAndDepthExactly) {
    for (const heif_compression_format format : {heif_compression_AV1, heif_compression_HEVC}) {
        for (const auto& [bands, bits] :
             {std::pair{1, 8}, {2, 8}, {3, 8}, {4, 8}, {3, 10}, {1, 12}, {4, 12}}) {
            if (bits > 8 && format == heif_compression_AV1) continue;  // libheif 1.15 cannot encode it
            const HeifSample sample{bands, bits};
            const StoredPicture picture(heif_file(sample, format));
            ASSERT_EQ(
                picture.header.info,
                RasterInfo(heif_size, bands, bits > 8 ? SampleType::u16 : SampleType::u8, Alpha::straight));
            std::vector<double> values;
            values.reserve(picture.values.size());
            for (int i = 0; i < heif_size.width * heif_size.height * bands; ++i)
                values.push_back(std::round(
                    sample.code(i / bands % heif_size.width, i / bands / heif_size.width, i % bands) *
                    (bits > 8 ? 65535.0 : 255.0) / ((1 << bits) - 1)));
            EXPECT_EQ(picture.values, values) << format << ": " << bands << " bands of " << bits;
            EXPECT_THAT(picture.roles, ElementsAre(Role::page));
            EXPECT_TRUE(picture.header.metadata.colour.empty());
        }
    }
}

TEST(Heif, ExpandsGrayOfLimitedRange) {
    const std::vector<double> values = StoredPicture(heif_file({.bands = 1, .is_limited = true})).values;
    EXPECT_EQ(values.front(), 0);
    EXPECT_EQ(values.back(), std::round(110 * 255.0 / 219));
}

TEST(Heif, TurnsOnceWhateverExifSays) {
    HeifMaker maker(heif_compression_HEVC);
    const HeifSample sample{.bands = 1, .orientation = heif_orientation_rotate_90_cw};
    heif_image_handle* const image = maker.add(sample);
    const std::string exif =
        "II" + bytes_of({42, 0, 8, 0, 0, 0, 1, 0, 0x12, 1, 3, 0, 1, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 0});
    const std::string marked = std::string("Exif\0\0", 6) + exif;
    HeifMaker::check(heif_context_add_exif_metadata(maker.context(), image, marked.data(), marked.size()));
    HeifMaker::check(heif_context_add_XMP_metadata(maker.context(), image, "<xmp/>", 6));
    const StoredPicture picture(maker.file());
    EXPECT_EQ(picture.header.info.size, (Size{64, 96}));
    EXPECT_EQ(picture.values.front(), sample.code(0, 63, 0));
    EXPECT_EQ(picture.annotations, (Annotations{exif, "<xmp/>"}));
}

TEST(Heif, TellsItsColourSpaceAndKindOfAlpha) {
    const StoredHeader header =
        StoredPicture(heif_file({.bands = 4, .is_premultiplied = true, .points = {9, 16}})).header;
    EXPECT_EQ(header.metadata.colour, (ColourSpace{.cicp = CodePoints{9, 16, 0, 1}}));
    EXPECT_EQ(header.info.alpha, Alpha::premultiplied);
    EXPECT_TRUE(StoredPicture(heif_file({.points = {2, 2}})).header.metadata.colour.empty());
    EXPECT_EQ(StoredPicture(heif_file({.profile = adobe_rgb().icc_profile})).header.metadata.colour,
              adobe_rgb());
}

TEST(Heif, DoesNotTakeAnUnknownColourSpaceForSrgb) {
    std::string file = heif_file({});
    file[file.find("nclx") + 5] = 99;
    EXPECT_THAT(picture_refusal(file, 0), HasSubstr("primaries"));
}

TEST(Heif, HasThePrimaryImageFirstAndThumbnailsAsPreviews) {
    HeifMaker maker(heif_compression_AV1);
    maker.add({.bands = 1, .first = 1});
    heif_image_handle* const primary = maker.add({.bands = 1, .first = 2});
    HeifMaker::check(heif_context_set_primary_image(maker.context(), primary));
    const heif_image_handle* const third = maker.add({.bands = 1, .first = 3});
    HeifMaker::check(heif_context_assign_thumbnail(maker.context(), third, primary));
    const std::string file = maker.file();
    EXPECT_THAT(StoredPicture(file).roles, ElementsAre(Role::page, Role::preview, Role::page));
    for (const auto& [picture, first] : {std::pair{0, 18}, {1, 19}, {2, 17}})
        EXPECT_EQ(StoredPicture(file, picture).values[0], first);
}

TEST(Heif, HasAuxiliaryImagesAsAttachments) {
    std::string file = heif_file({.bands = 4});
    file.replace(file.find(":alpha"), 6, ":depth");
    EXPECT_THAT(StoredPicture(file).roles, ElementsAre(Role::page, Role::attachment));
    EXPECT_EQ(StoredPicture(file).header.info.bands, 3);
    EXPECT_EQ(StoredPicture(file, 1).values[0], HeifSample().code(0, 0, 3));
}

TEST(Heif, ListsAHiddenImage) {
    HeifMaker maker(heif_compression_AV1);
    maker.add({.bands = 1});
    maker.add({.bands = 1, .first = 1});
    std::string file = maker.file();
    file[file.rfind("infe") + 7] = 1;  // its flags
    EXPECT_THAT(StoredPicture(file).roles, ElementsAre(Role::page, Role::attachment));
}

TEST(Heif, RefusesTheLaterFramesOfASequence) {
    const std::string zeros(8, '\0');
    const std::string sizes =
        iso_box("minf", iso_box("stbl", iso_box("stsz", zeros + big_endian_bytes(3, 4))));
    const std::string file =
        heif_file({.bands = 1}) +
        iso_box("moov", iso_box("trak", iso_box("mdia", iso_box("hdlr", zeros + "pict") + sizes)));
    EXPECT_THAT(StoredPicture(file).roles, ElementsAre(Role::page, Role::page, Role::page));
    EXPECT_THAT(picture_refusal(file, 1), HasSubstr("page 2 of 'sample' as AVIF: of a sequence"));
}

TEST(Heif, RefusesCutFilesAndThoseOverTheLimit) {
    for (const heif_compression_format format : {heif_compression_AV1, heif_compression_HEVC}) {
        const std::string file = heif_file({.bands = 1}, format);
        expect_cut_picture_refused(file);
        EXPECT_EQ(refusal(file + "and some more"), "loaded");
        EXPECT_THAT(picture_refusal(file, 0, {.max_pixels = 6000}), HasSubstr("96x64 is over the limit"));
    }
}

}  // namespace
}  // namespace pixvet
