// The filters of copies.cmake, as a plugin, against the built-in ones that they are copies of.

#include <pixvet/plugin.hpp>

#include "graph/meaning.hpp"
#include "image/noise.hpp"
#include "runtime/schedule.hpp"
#include "testing/chains.hpp"
#include "testing/program.hpp"
#include "testing/sample.hpp"
#include "verify/sweep/sweep.hpp"
#include "verify/sweep/variants.hpp"

namespace pixvet::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::filesystem::path copies_file() {
    return program_folder() / "copies.so";
}

Chain copy_of(const std::string& use) {
    load_plugin(copies_file());
    return parse_chain("my_" + use);
}

/// Noise in which every third pixel has an alpha of 0, and so a colour that must stay hidden.
Image with_holes(const ImageInfo& info) {
    Image image = make_noise(info, 1);
    const std::size_t channel = channel_bytes(info.depth), pixel = channel * channel_count(info.layout);
    for (std::size_t at = pixel - channel; has_alpha(info.layout) && at < image.bytes().size();
         at += 3 * pixel)
        std::ranges::fill(image.bytes().subspan(at, channel), std::byte{0});
    return image;
}

class CopiedFilter : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, CopiedFilter,
                         ::testing::Values("gamma=2.2", "saturation=1.8", "bilateral=3:border=wrap",
                                           "roberts", "rotate=17"),
                         [](const auto& test) { return test.param.substr(0, test.param.find('=')); });

TEST_P(CopiedFilter, PassesTheSweep) {
    Factors factors(copy_of(GetParam()).at(0));
    if (!runs_full_sweeps()) {  // each of the others would be a build
        factors.formats = {{Layout::gray_alpha, Depth::u16}, {Layout::rgba, Depth::f32}};
        factors.variants = variants_of(factors.variants[0], Extremes::without);
        factors.groups.resize(1);
        factors.paths = {false};
        std::erase_if(factors.sizes, [](Size size) { return size.width * size.height > 2000; });
    }
    const SweepResult result = sweep(shared_runner(), factors);
    EXPECT_GT(result.runs, 10);
    for (const auto& [point, fault, message] : result.failures)
        ASSERT_EQ(message, "") << point.use.text << " on " << to_string(point.info);
}

TEST_P(CopiedFilter, GivesTheOriginalsPixels) {
    const auto expect_same = [](const ImageInfo& info, bool optimize) {
        const Image input = with_holes(info);
        EXPECT_TRUE(run_chain(copy_of(GetParam()), input, optimize) ==
                    run_chain(parse_chain(GetParam()), input, optimize))
            << to_string(info) << (optimize ? ", optimised" : "");
    };
    for (const auto [layout, depth] : all_pixel_types())
        for (const Alpha alpha : {Alpha::straight, Alpha::premultiplied, Alpha::data})
            expect_same({{37, 21}, layout, depth, alpha}, false);
    expect_same({{37, 21}, Layout::rgba, Depth::u8}, true);
}

TEST_P(CopiedFilter, IsCheckedAndWrittenBackAsAUsersKernel) {
    const Schedule schedule =
        make_schedule(shared_runner_as(DeviceInfo::other), copy_of(GetParam()), {{{37, 21}}}, {});
    ASSERT_FALSE(schedule.stages.at(0).launches.empty());
    for (const WrittenLaunch& launch : schedule.stages[0].launches) {
        EXPECT_FALSE(launch.checked.summary().is_own);
        EXPECT_TRUE(launch.checked.launch().is_written_back);
        EXPECT_TRUE(launch.checked.guards().empty());
        EXPECT_TRUE(launch.checked.report().diagnostics.empty());
    }
}

TEST(CopiedGamma, NeedsWhiteToo) {
    const auto run = [] {
        metadata_of_outputs(copy_of("gamma"), {nullptr}, {{4, 4}, Layout::gray, Depth::f32},
                            {.type = SampleType::i16});
    };
    EXPECT_THAT(run, ThrowsMessage<InputError>(HasSubstr("has no white")));
}

using KitCommands = ProgramTest;

TEST_F(KitCommands, TheProgramLoadsTheCopies) {
    const ProcessResult result = pixvet(
        {"run", "in.png", "-f", "my_saturation=1.8", "-o", "out.png", "--verify", "--plugin", copies_file()});
    EXPECT_TRUE(result.succeeded()) << result.errors;
}

TEST_F(KitCommands, CheckProvesAKernelThatHasOnlyTheKitsHeaders) {
    folder.write("mean.cl", R"(#include <pixvet/alpha.h>
#include <pixvet/border.h>
#include <pixvet/levels.h>

kernel void mean(read_only image2d_t src, write_only image2d_t dst, int2 far, int border, int weighs) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 one = read_bordered(src, p, border, 0), two = read_bordered(src, far, border, 0);
    write_imagef(dst, p, straight(weighed(one, 0.5f, weighs) + weighed(two, 0.5f, weighs), weighs));
}
)");
    EXPECT_THAT(output_of({"check", "--strict", "mean.cl"}), HasSubstr("mean: safe"));
}

}  // namespace
}  // namespace pixvet::testing
