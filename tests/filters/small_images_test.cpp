// Few enough pixels for a simulator. CTest runs these under Oclgrind too.

#include <gtest/gtest.h>

#include "image/names.hpp"
#include "image/noise.hpp"
#include "testing/chains.hpp"
#include "testing/sample.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

const std::vector<ImageInfo> small_images{{{67, 3}, Layout::gray, Depth::u8},
                                          {{5, 3}, Layout::rgba, Depth::u16},
                                          {{1, 1}, Layout::rgb, Depth::f32}};

void expect_agreement_on(Runner& runner, const std::string& text, const ImageInfo& info, bool optimize) {
    const Chain chain = parse_chain(text);
    Pipeline pipeline(runner, chain, info, optimize);
    const Image input = make_noise(info, 1);
    Judge judge;
    for (const StageTrace& trace : trace_run(pipeline, std::vector(inputs_of(chain).size(), &input), &judge))
        EXPECT_TRUE(trace.agreement->passed())
            << text << " on " << to_string(info) << " " << to_text(*trace.agreement);
}

/// Each tuned family, and each form of a lowered kernel.
void expect_optimised_kernels_to_agree(DeviceInfo::Kind kind) {
    testing::QuickRunner runner(testing::test_device_as(kind));
    std::vector images = testing::sample_of<ImageInfo>({small_images[1], small_images[2]}, 2);
    images.push_back(small_images[0]);  // the widest, where work-items could race
    for (const char* text : {"gaussian=1:5:wrap", "sobel=border=reflect", "dilate=4", "median=3"})
        for (const ImageInfo& info : images) expect_agreement_on(runner, text, info, true);
    for (const char* text : {"invert", "roberts", "rotate=17", "clahe=2:2", "resize=20:2", "box=15"})
        expect_agreement_on(runner, text, small_images[0], true);
}

class SmallImages : public ::testing::Test {
protected:
    void SetUp() override {
        if (!testing::runs_full_sweeps() && is_pocl(choose_device(list_devices(), "")))
            GTEST_SKIP() << "the sample has them only under Oclgrind";
    }
};

TEST_F(SmallImages, AgreeWithOpenCvOnThePlainPath) {
    testing::QuickRunner runner(choose_device(list_devices(), ""));
    for (const std::string& name : Registry::global().names()) {
        const std::vector<std::string>& examples = members_of(*Registry::global().at(name).filter).examples;
        const std::string text = name == "split"    ? "null"
                                 : examples.empty() ? name
                                                    : name + "=" + examples[0];
        // A histogram of 16 bits would take a simulator long.
        const bool counts = name == "clahe" || name == "equalize" || name == "otsu" || name == "histogram";
        for (const ImageInfo& info : std::span(small_images).first(counts ? 1 : 3))
            expect_agreement_on(runner, text, info, false);
    }
}

TEST_F(SmallImages, AgreeWithOpenCvOnTheCpuPath) {
    expect_optimised_kernels_to_agree(DeviceInfo::cpu);
}

TEST_F(SmallImages, AgreeWithOpenCvOnTheGpuPath) {
    expect_optimised_kernels_to_agree(DeviceInfo::gpu);
}

}  // namespace
}  // namespace pixvet
