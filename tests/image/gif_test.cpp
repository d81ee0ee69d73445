#include <gif_lib.h>
#include <gmock/gmock.h>

#include "image/reader.hpp"
#include "pictures.hpp"
#include "samples.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;

/// Two columns, of which the left is black and the right has its row's number as its red.
std::string gif_of(int height, int frames, bool is_interlaced, int transparent = NO_TRANSPARENT_COLOR) {
    std::string file;
    GifFileType* gif = EGifOpen(
        &file,
        [](GifFileType* to, const GifByteType* bytes, int count) {
            static_cast<std::string*>(to->UserData)->append(reinterpret_cast<const char*>(bytes), count);
            return count;
        },
        nullptr);
    gif->SWidth = 2;
    gif->SHeight = height;
    gif->SColorResolution = 8;
    gif->SColorMap = GifMakeMapObject(16, nullptr);
    for (GifByteType i = 0; i < 16; ++i) gif->SColorMap->Colors[i] = {i, 0, 0};
    EGifSetGifVersion(gif, true);
    const std::unique_ptr<ColorMapObject, decltype(&GifFreeMapObject)> palette(gif->SColorMap,
                                                                               GifFreeMapObject);
    EGifPutScreenDesc(gif, 2, height, 8, 0, palette.get());
    for (int frame = 0; frame < frames; ++frame) {
        const GraphicsControlBlock control{.TransparentColor = transparent};
        std::array<GifByteType, 4> block{};
        EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE,
                         static_cast<int>(EGifGCBToExtension(&control, block.data())), block.data());
        EGifPutImageDesc(gif, 0, 0, 2, height, is_interlaced, nullptr);
        using Passes = std::vector<std::pair<int, int>>;
        for (const auto& [first, step] :
             is_interlaced ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
            for (int y = first; y < height; y += step) {
                std::array<GifPixelType, 2> row{0, static_cast<GifPixelType>(y + frame)};
                EGifPutLine(gif, row.data(), 2);
            }
        }
    }
    EGifCloseFile(gif, nullptr);
    return file;
}

TEST(Gif, LooksUpItsPaletteAndKeepsTransparency) {
    EXPECT_THAT(code_values(decoded(gif_of(2, 1, false))), ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0));
    EXPECT_THAT(code_values(decoded(gif_of(2, 1, false, 0))),
                ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 255));
}

TEST(Gif, WeavesInterlacedRows) {
    EXPECT_EQ(decoded(gif_of(13, 1, true)), decoded(gif_of(13, 1, false)));
}

TEST(Gif, ReadsTheFirstFrameAndSaysSo) {
    const std::string file = gif_of(5, 3, false);
    const LoadedImage loaded = testing::loaded(file);
    EXPECT_EQ(loaded.image, decoded(gif_of(5, 1, false)));
    EXPECT_THAT(loaded.notes, ElementsAre("only the first of its 3 pages is read"));
}

TEST(Gif, RefusesEveryTruncation) {
    expect_every_cut_refused(gif_of(5, 2, false));
}

/// One pixel on a screen of 3x1. Its colour, from 0 to 3, is its red. 3 is transparent.
std::string gif_frame(int left, int colour, int disposal) {
    const int codes = 4 | colour << 3 | 5 << 6;  // between those that clear and end
    return bytes_of({0x21, 0xF9, 4, disposal << 2 | 1, 7, 0, 3, 0}) +
           bytes_of({0x2C, left, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, codes, codes >> 8, 0});
}

TEST(Gif, ComposesItsFramesAsAViewerDoes) {
    const std::string file = "GIF89a" +
                             bytes_of({3, 0, 1, 0, 0x81, 0, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0}) +
                             gif_frame(0, 1, DISPOSE_DO_NOT) + gif_frame(0, 2, DISPOSE_PREVIOUS) +
                             gif_frame(1, 2, DISPOSE_BACKGROUND) + gif_frame(0, 3, DISPOSE_DO_NOT) +
                             gif_frame(7, 2, DISPOSE_BACKGROUND) + ";";
    const auto first_alone = ElementsAre(1, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0);
    EXPECT_THAT(all_values(file),
                ElementsAre(first_alone, ElementsAre(2, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0),
                            ElementsAre(1, 0, 0, 255, 2, 0, 0, 255, 0, 0, 0, 0), first_alone, first_alone));
    EXPECT_EQ(Picture(file, 2).values, all_values(file)[2]);
    EXPECT_EQ(Picture(file, 2).header.seconds, 0.07);
    EXPECT_EQ(Picture(gif_of(2, 1, false), 0).header.seconds, std::nullopt);
}

}  // namespace
}  // namespace pixvet
