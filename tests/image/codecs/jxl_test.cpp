#include <gmock/gmock.h>
#include <jxl/encode_cxx.h>

#include "../stored_picture.hpp"
#include "image/cicp.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct JxlSample {
    std::vector<Image> frames;
    JxlOrientation orientation = JXL_ORIENT_IDENTITY;
    bool is_lossy = false;
    std::string profile;
    std::function<void(JxlColorEncoding&)> change_colour;
    std::vector<std::uint16_t> depths;  ///< an extra channel
    std::vector<std::pair<std::string, std::string>> boxes;
};

std::string jxl_file(const JxlSample& sample) {
    const auto check = [](JxlEncoderStatus status) {
        if (status != JXL_ENC_SUCCESS) throw std::runtime_error("libjxl cannot make the sample");
    };
    const auto bytes_in = [](const std::string& text) {
        return reinterpret_cast<const std::uint8_t*>(text.data());
    };
    const JxlEncoderPtr owner = JxlEncoderMake(nullptr);
    JxlEncoder* const encoder = owner.get();
    const ImageInfo& info = sample.frames[0].info();
    const std::uint32_t alphas = has_alpha(info.layout) ? 1 : 0;
    JxlBasicInfo basic;
    JxlEncoderInitBasicInfo(&basic);
    basic.xsize = info.size.width;
    basic.ysize = info.size.height;
    basic.bits_per_sample = 8 * channel_bytes(info.depth);
    basic.exponent_bits_per_sample = info.depth == Depth::f32 ? 8 : 0;
    basic.num_color_channels = channel_count(info.layout) - alphas;
    basic.num_extra_channels = alphas + (sample.depths.empty() ? 0 : 1);
    basic.alpha_bits = alphas * basic.bits_per_sample;
    basic.alpha_exponent_bits = alphas * basic.exponent_bits_per_sample;
    basic.uses_original_profile = sample.is_lossy ? JXL_FALSE : JXL_TRUE;
    basic.orientation = sample.orientation;
    basic.have_animation = sample.frames.size() > 1 ? JXL_TRUE : JXL_FALSE;
    basic.animation = {.tps_numerator = 4, .tps_denominator = 1};
    if (!sample.boxes.empty()) check(JxlEncoderUseBoxes(encoder));
    check(JxlEncoderSetBasicInfo(encoder, &basic));
    if (!sample.depths.empty()) {
        JxlExtraChannelInfo depth;
        JxlEncoderInitExtraChannelInfo(JXL_CHANNEL_DEPTH, &depth);
        depth.bits_per_sample = 16;
        check(JxlEncoderSetExtraChannelInfo(encoder, alphas, &depth));
    }

    JxlColorEncoding colour;
    JxlColorEncodingSetToSRGB(&colour, has_colour(info.layout) ? JXL_FALSE : JXL_TRUE);
    if (sample.change_colour) sample.change_colour(colour);
    check(sample.profile.empty()
              ? JxlEncoderSetColorEncoding(encoder, &colour)
              : JxlEncoderSetICCProfile(encoder, bytes_in(sample.profile), sample.profile.size()));
    for (const auto& [type, content] : sample.boxes)
        check(JxlEncoderAddBox(encoder, type.c_str(), bytes_in(content), content.size(), JXL_TRUE));

    JxlEncoderFrameSettings* const settings = JxlEncoderFrameSettingsCreate(encoder, nullptr);
    check(JxlEncoderSetFrameLossless(settings, basic.uses_original_profile));
    check(JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, 3));
    const JxlPixelFormat format{static_cast<std::uint32_t>(channel_count(info.layout)),
                                info.depth == Depth::u8    ? JXL_TYPE_UINT8
                                : info.depth == Depth::u16 ? JXL_TYPE_UINT16
                                                           : JXL_TYPE_FLOAT};
    JxlFrameHeader header;
    JxlEncoderInitFrameHeader(&header);
    for (const Image& frame : sample.frames) {
        header.duration += basic.have_animation;
        check(JxlEncoderSetFrameHeader(settings, &header));
        check(JxlEncoderAddImageFrame(settings, &format, frame.bytes().data(), frame.bytes().size()));
        const JxlPixelFormat plane{1, JXL_TYPE_UINT16};
        if (!sample.depths.empty())
            check(JxlEncoderSetExtraChannelBuffer(settings, &plane, sample.depths.data(),
                                                  2 * sample.depths.size(), alphas));
    }
    JxlEncoderCloseInput(encoder);
    std::string file(1 << 16, '\0');
    auto* next = reinterpret_cast<std::uint8_t*>(file.data());
    std::size_t left = file.size();
    check(JxlEncoderProcessOutput(encoder, &next, &left));
    return file.substr(0, file.size() - left);
}

Image grays(Size size, const std::vector<std::uint8_t>& values) {
    return image_of({size, Layout::gray, Depth::u8}, values);
}

TEST(Jxl, ReadsEachLayoutAndDepthExactly) {
    for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
        for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
            const Image image = noise({{5, 3}, layout, depth});
            const LoadedImage read = loaded(jxl_file({{image}}));
            EXPECT_EQ(read.image, image);
            EXPECT_TRUE(read.metadata.colour.empty());
        }
    }
}

TEST(Jxl, TurnsOnce) {
    const StoredPicture picture(jxl_file({{grays({3, 2}, {1, 2, 3, 4, 5, 6})}, JXL_ORIENT_ROTATE_90_CW}));
    EXPECT_EQ(picture.header.info.size, (Size{2, 3}));
    EXPECT_THAT(picture.values, ElementsAre(4, 1, 5, 2, 6, 3));
}

TEST(Jxl, HasFramesAsPagesInAnyOrder) {
    const std::string file =
        jxl_file({{grays({1, 1}, {10}), grays({1, 1}, {11}), grays({1, 1}, {12}), grays({1, 1}, {13})}});
    EXPECT_EQ(StoredPicture(file).roles, std::vector(4, Role::page));
    FileReader reader(file, "sample", {});
    for (const int page : {0, 1, 3, 2, 2}) {
        reader.seek(page);
        EXPECT_EQ(reader.header().seconds, (page + 1) / 4.0);
        EXPECT_EQ(static_cast<int>(reader.load().bytes()[0]), 10 + page);
    }
    expect_cut_picture_refused(file, 3);
}

TEST(Jxl, HasExtraChannelsAsBands) {
    const Image image = image_of<std::uint8_t>({{2, 1}, Layout::rgba, Depth::u8}, {1, 2, 3, 4, 0, 0, 0, 255});
    const StoredPicture picture(jxl_file({.frames = {image}, .depths = {1000, 1001}}));
    EXPECT_THAT(picture.header.metadata.band_names, ElementsAre("R", "G", "B", "A", "Z"));
    EXPECT_EQ(picture.header.info.alpha, Alpha::straight);
    EXPECT_THAT(picture.values, ElementsAre(257, 514, 771, 1028, 1000, 0, 0, 0, 65535, 1001));
    EXPECT_EQ(StoredPicture(jxl_file({.frames = {grays({1, 1}, {1})}, .depths = {7}})).header.info.alpha,
              Alpha::data);
}

TEST(Jxl, TellsItsColourSpace) {
    const Image image = noise({{1, 1}, Layout::rgb, Depth::u8});
    const auto colour = [&](void (*change)(JxlColorEncoding&)) {
        return loaded(jxl_file({.frames = {image}, .change_colour = change})).metadata.colour;
    };
    EXPECT_EQ(colour([](JxlColorEncoding& said) { said.primaries = JXL_PRIMARIES_P3; }).cicp,
              (CodePoints{12, 13, 0, 1}));
    EXPECT_TRUE(is_same_space(colour([](JxlColorEncoding& said) {
                                  said.transfer_function = JXL_TRANSFER_FUNCTION_GAMMA;
                                  said.gamma = 0.5;
                              }),
                              {.gamma = 0.5}));
    EXPECT_EQ(loaded(jxl_file({.frames = {image}, .profile = adobe_rgb().icc_profile})).metadata.colour,
              adobe_rgb());
}

TEST(Jxl, GivesALossyFileInItsOwnProfile) {
    std::vector<std::uint8_t> green;
    for (int i = 0; i < 64; ++i) green.insert(green.end(), {60, 200, 90});  // which sRGB lacks
    const Image image = image_of({{8, 8}, Layout::rgb, Depth::u8}, green);
    const LoadedImage read =
        loaded(jxl_file({.frames = {image}, .is_lossy = true, .profile = adobe_rgb().icc_profile}));
    EXPECT_TRUE(is_same_space(read.metadata.colour, adobe_rgb()));
    EXPECT_LT(mean_difference(read.image, image), 2);  // the encoder's loss
}

TEST(Jxl, HasItsBoxesAsAnnotations) {
    const std::string xmp(10000, 'x');
    const std::string file =
        jxl_file({.frames = {grays({1, 1}, {1})},
                  .boxes = {{"Exif", bytes_of({0, 0, 0, 2}) + "..II*"}, {"xml ", xmp}, {"jumb", "j"}}});
    EXPECT_EQ(StoredPicture(file).annotations, (Annotations{"II*", xmp, "JPEG XL", {{"jumb", "j"}}}));
    expect_cut_picture_refused(file);
}

TEST(Jxl, RefusesCutFilesAndThoseOverTheLimit) {
    const std::string file = jxl_file({{noise({{9, 7}, Layout::rgb, Depth::u8})}});
    expect_cut_picture_refused(file);
    EXPECT_THAT(picture_refusal(file, 0, {.max_pixels = 62}), HasSubstr("9x7 is over the limit"));
}

}  // namespace
}  // namespace pixvet
