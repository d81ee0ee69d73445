// The three kinds of a last channel: straight alpha, premultiplied alpha and data.

#include <gmock/gmock.h>

#include <cmath>

#include "graph/conversions.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "runtime/pipeline.hpp"
#include "support/any_of.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"
#include "testing/sample.hpp"

namespace pixvet {
namespace {

using namespace testing;
using Codes = std::vector<double>;

Image pixels_of(const Codes& codes, Alpha kind, Layout layout = Layout::rgba, Depth depth = Depth::u8) {
    return from_code_values(
        {{static_cast<int>(codes.size()) / channel_count(layout), 1}, layout, depth, kind}, codes);
}

Codes codes_after(const std::string& chain, const Image& input, bool optimize = false) {
    return code_values(run_chain(parse_chain(chain), input, optimize));
}

/// Noise with an opaque disc and a translucent edge, on a transparent ground that hides one value.
Image noisy_disc(double hidden, Size size = {40, 24}, Depth depth = Depth::u8) {
    const ImageInfo info{size, Layout::rgba, depth};
    Codes codes = code_values(make_noise(info, 1));
    for (std::size_t i = 0; i < codes.size(); i += 4) {
        const auto [y, x] = std::div(static_cast<int>(i / 4), size.width);
        const double inside = 0.45 * size.height - std::hypot(x - size.width / 2, y - size.height / 2);
        codes[i + 3] = std::clamp(inside / 2, 0.0, 1.0) * white(depth);
        if (inside < 0.01) codes[i] = codes[i + 1] = codes[i + 2] = hidden * white(depth), codes[i + 3] = 0;
    }
    return from_code_values(info, codes);
}

/// With its last example, or else as it is.
std::string typical(const std::string& name) {
    const std::vector<std::string>& examples = members_of(*Registry::global().at(name).filter).examples;
    return examples.empty() ? name : name + "=" + examples.back();
}

TEST(StraightAlpha, KeepsAValueThatIsNoNumberWithinItsWindow) {
    const ImageInfo info{{40, 12}, Layout::rgba, Depth::f32};
    for (const double alpha : {0.5, 1.0}) {
        Codes codes(std::size_t{40} * 12 * 4, alpha);
        codes[(2 * 40 + 5) * 4 + 3] = 0.25;
        const Codes clean = codes_after("box=3", from_code_values(info, codes), true);
        for (const int channel : {0, 3}) codes[(2 * 40 + 21) * 4 + channel] = NAN;
        codes[(9 * 40 + 21) * 4] = INFINITY;
        const Codes spoilt = codes_after("box=3", from_code_values(info, codes), true);
        for (int i = 0; i < std::ssize(codes); ++i) {
            const int x = i / 4 % 40;
            const int y = i / 4 / 40;
            if (std::abs(x - 21) <= 1 && (std::abs(y - 2) <= 1 || std::abs(y - 9) <= 1)) continue;
            ASSERT_EQ(spoilt[i], clean[i]) << x << ", " << y;
        }
    }
}

TEST(StraightAlpha, LeavesNoRimRoundADiscOfOneColour) {
    Codes codes = code_values(noisy_disc(0));
    for (std::size_t i = 0; i < codes.size(); i += 4)
        if (codes[i + 3] > 0) codes[i] = 40, codes[i + 1] = 120, codes[i + 2] = 200;
    const Image disc = from_code_values(noisy_disc(0).info(), codes);
    for (const std::string chain :
         {"gaussian=3", "unsharp", "resize=20,unsharp", "box=4:constant", "bilateral=5:10", "guided",
          "nlmeans=1:3:3", "convolve=0|-1|0|-1|5|-1|0|-1|0", "separable=-0.5|2|-0.5",
          "format=16,premultiply,gaussian=3,premultiply=divide,format=8"}) {
        const Codes blurred = codes_after(chain, disc);
        double rim = 0;
        for (std::size_t i = 0; i < blurred.size(); ++i)
            if (i % 4 < 3)
                rim = std::max(
                    rim, std::abs(blurred[i] - (40 + 80 * static_cast<int>(i % 4))) * blurred[i | 3] / 255);
        EXPECT_LT(rim, 0.01) << chain;
    }
}

TEST(StraightAlpha, HidesItsColourFromEveryFilter) {
    const auto shown = [](const std::string& use, double hidden) {
        const Image output = run_chain(parse_chain(use), noisy_disc(hidden), false);
        return codes_after(has_alpha(output.info().layout) ? "flatten" : "null", output);
    };
    for (const std::string& name : Registry::global().names()) {
        if (members_of(*Registry::global().at(name).filter).inputs.size() != 1 || name == "channels" ||
            name == "split")
            continue;
        EXPECT_EQ(shown(typical(name), 0), shown(typical(name), 1)) << name;
    }
    const std::string mixed = "split[a][b]; [b]crop=20:24:0:0,pad=40:24:20:0:red[c]; [a][c]blend=0.5:screen";
    EXPECT_EQ(shown(mixed, 0), shown(mixed, 1));
}

TEST(StraightAlpha, ChangesNoPixelOfAnOpaquePicture) {
    const Image rgb = make_noise({{70, 45}, Layout::rgb}, 1);
    const auto expect_same = [&](Runner& runner, const std::string& use, bool optimize) {
        const auto run = [&](const std::string& kind) {
            const Image input = run_chain(parse_chain("format=rgba:" + kind), rgb, false);
            Pipeline pipeline(runner, parse_chain(use), input.info(), optimize);
            pipeline.run({&input});
            return code_values(pipeline.download(0));
        };
        EXPECT_EQ(run("straight"), run("data")) << use;
    };
    for (const char* use :
         {"gaussian=2", "box=4", "unsharp", "bilateral", "guided", "nlmeans=0.3:3:3",
          "convolve=1|2|-1|3:scale=0", "separable=0.25|0.5|0.25", "adaptive_threshold", "equalize"})
        expect_same(shared_runner(), use, false);
    expect_same(shared_runner(), "convolve=1|2|1:3:0", true);  // a quarter of whose sums are ties
    for (const DeviceInfo::Kind kind : {DeviceInfo::cpu, DeviceInfo::gpu})
        expect_same(shared_runner_as(kind), "gaussian=1:5", true);
}

TEST(StraightAlpha, WeighsInTunedKernelsWhereverOpaqueWindowsEnd) {
    const std::vector<std::pair<std::string, Depth>> cases{
        {"gaussian=1:5", Depth::u8}, {"box=35", Depth::u16}, {"gaussian=2:7", Depth::f32}};
    for (const auto& [use, depth] : sample_of(cases, 2)) {
        // Single pixels, so that most chunks and batches are opaque.
        const ImageInfo info{{1100, 90}, Layout::rgba, depth};
        Codes codes = code_values(make_noise(info, 1));
        for (std::size_t i = 3; i < codes.size(); i += 4) codes[i] = i / 4 % 7699 == 0 ? 0 : white(depth);
        for (const char* border : {":reflect101", ":wrap"})
            for (const Image& input : {from_code_values(info, codes), noisy_disc(1, {131, 70}, depth),
                                       noisy_disc(1, {3, 5}, depth)})
                EXPECT_EQ(
                    disagreements(shared_runner_as(DeviceInfo::cpu), parse_chain(use + border), input, true),
                    "");
    }
    EXPECT_EQ(
        disagreements(shared_runner_as(DeviceInfo::gpu), parse_chain("gaussian=1:5"), noisy_disc(1), true),
        "");
}

TEST(StraightAlpha, KeepsHiddenPixelsOutOfHistograms) {
    const Image row =
        pixels_of({110, 255, 112, 9, 140, 255, 142, 255, 0, 0, 0, 0}, Alpha::straight, Layout::gray_alpha);
    for (const bool optimize : {false, true})
        EXPECT_EQ(codes_after("otsu", row, optimize), (Codes{0, 255, 0, 9, 255, 255, 255, 255, 0, 0, 0, 0}));
    EXPECT_EQ(codes_after("equalize", row), (Codes{0, 255, 85, 9, 170, 255, 255, 255, 0, 0, 0, 0}));
}

TEST(OtherKinds, AreOrdinaryChannelsToAnAverage) {
    for (const char* use :
         {"box=3:wrap", "convolve=1|1|1:3:0:border=wrap", "separable=0.33333|0.33334|0.33333:1:wrap",
          "unsharp=50:-1:0:wrap", "bilateral=63:10:1000:wrap"}) {
        const auto middle = [&](Alpha kind) {
            const Codes all = codes_after(use, pixels_of({0, 0, 3, 9, 0, 0}, kind, Layout::gray_alpha));
            return Codes{all[2], all[3]};
        };
        EXPECT_EQ(middle(Alpha::straight)[0], 3) << use;
        EXPECT_EQ(middle(Alpha::premultiplied), (Codes{1, 3})) << use;
        EXPECT_EQ(middle(Alpha::data), (Codes{1, 3})) << use;
    }
}

TEST(OtherKinds, PassThroughEveryFilterThatIsNotAboutThem) {
    for (const std::string& name : Registry::global().names()) {
        // Most of these make measurements or planes, which have no alpha.
        if (is_any_of(name, "premultiply", "split", "demosaic", "distance", "label", "match", "from_yuv",
                      "to_yuv"))
            continue;
        const Chain chain = parse_chain(name == "channels" || name == "format" || name == "flatten"
                                            ? "channels=ga,format=rgba16"
                                            : typical(name));
        for (const Alpha kind : {Alpha::premultiplied, Alpha::data}) {
            if (chain[0].inputs.empty() || (name == "colorkey" && kind == Alpha::data)) continue;
            const std::vector inputs(inputs_of(chain).size(),
                                     ImageInfo{{40, 24}, Layout::rgba, Depth::u8, kind});
            EXPECT_TRUE(has_alpha(images_of(chain, inputs).at("out"), kind)) << name;
        }
    }
}

TEST(Format, RelabelsWithoutTouchingLayoutOrValues) {
    const Image data = pixels_of({100, 51}, Alpha::data, Layout::gray_alpha);
    const auto made_by = [](const char* chain, const Image& input) {
        return run_chain(parse_chain(chain), input, false);
    };
    EXPECT_EQ(made_by("format=alpha=straight", data),
              pixels_of({100, 51}, Alpha::straight, Layout::gray_alpha));
    EXPECT_EQ(made_by("format=alpha=straight,format=alpha=data", data), data);
    EXPECT_EQ(made_by("format=rgba:premultiplied", data),
              pixels_of({100, 100, 100, 51}, Alpha::premultiplied));
    EXPECT_EQ(made_by("format=gray,format", data), pixels_of({100, 100, 100, 255}, Alpha::straight));
    EXPECT_EQ(made_by("premultiply", data), pixels_of({20, 51}, Alpha::premultiplied, Layout::gray_alpha));
    EXPECT_EQ(to_string(data.info()), "1x1 ra8 data");
}

TEST(Format, BlendsOntoWhiteWhenItLosesAlphaAndDropsData) {
    EXPECT_EQ(codes_after("format=rgb", pixels_of({50, 0, 10, 51}, Alpha::straight)), (Codes{214, 204, 206}));
    EXPECT_EQ(codes_after("format=rgb", pixels_of({50, 0, 10, 51}, Alpha::premultiplied)),
              (Codes{254, 204, 214}));
    EXPECT_EQ(codes_after("format=rgb", pixels_of({50, 0, 10, 51}, Alpha::data)), (Codes{50, 0, 10}));
    EXPECT_EQ(codes_after("format=gray", pixels_of({50, 0, 10, 0}, Alpha::straight)), (Codes{255}));
}

TEST(Flatten, MakesGrayColourOnlyForAColouredBackground) {
    const Image gray = pixels_of({100, 51}, Alpha::straight, Layout::gray_alpha);
    EXPECT_EQ(codes_after("flatten=black", gray), (Codes{20}));
    EXPECT_EQ(codes_after("flatten=red", gray), (Codes{224, 20, 20}));
    EXPECT_EQ(codes_after("format=alpha=data,flatten=red", gray), (Codes{100, 51}));
    EXPECT_THROW(codes_after("flatten=red@0.5", gray), InputError);
}

TEST(PremultipliedAlpha, GivesWhatStraightAlphaShows) {
    const Image disc = noisy_disc(1, {40, 24}, Depth::f32);
    const auto expect_same = [&](const std::string& use, const char* first, const char* second) {
        const auto shown = [&](const std::string& one, const std::string& two) {
            return codes_after("split[a][b]; [a]" + one + "[c]; [b]rotate=30,affine=1|0|5|0|1|0," + two +
                                   "[d]; " + use + ",flatten=#336699",
                               disc);
        };
        EXPECT_THAT(shown(first, second),
                    ::testing::Pointwise(::testing::DoubleNear(1e-5), shown("null", "null")))
            << use;
    };
    for (const char* use : {"[c][d]overlay=3:2:0.7", "[c][d]blend=0.3", "[c][d]blend=0.6:overlay",
                            "[c][d]xfade=wipeleft", "[c][d]mask=alpha"}) {
        expect_same(use, "premultiply", "null");
        if (use == std::string("[c][d]mask=alpha")) continue;  // which takes its mask's numbers as they are
        expect_same(use, "null", "premultiply");
        expect_same(use, "premultiply", "premultiply");
    }
    for (const std::string use : {"pad=50:30:color=red@0.5", "colorkey=gray:0.2:0.3"})
        expect_same("[c][d]overlay," + use, "premultiply", "null");
}

TEST(PremultipliedAlpha, AddsLightWhereItCoversNothing) {
    const Image glow = pixels_of({0.25, 0}, Alpha::premultiplied, Layout::gray_alpha, Depth::f32);
    EXPECT_EQ(codes_after("color=0.5|0.5|0.5:1:1:r32f[a]; [a][in]overlay", glow), (Codes{0.75}));
    EXPECT_EQ(codes_after("color=black:1:1:ra32f[a]; [a][in]blend", glow), (Codes{0.125, 0.5}));
}

TEST(Data, IsNeverTakenForOpacity) {
    const Image data = pixels_of({100, 50, 20, 0}, Alpha::data);
    EXPECT_EQ(codes_after("color=red:1:1[a]; [a][in]overlay", data), (Codes{100, 50, 20}));
    EXPECT_EQ(codes_after("color=red:1:1[a]; [in][a]overlay", data), (Codes{255, 0, 0, 0}));
    EXPECT_EQ(codes_after("pad=2:1:0:0", data), (Codes{100, 50, 20, 0, 0, 0, 0, 0}));
    for (const char* chain : {"colorkey", "[in][in]mask=alpha", "color=red:1:1:rgba[a]; [a][in]blend"})
        EXPECT_THAT([&] { codes_after(chain, data); },
                    ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("format=alpha=straight")));
}

}  // namespace
}  // namespace pixvet
