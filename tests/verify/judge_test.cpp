#include "verify/judge.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "image/noise.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::HasSubstr;

Image bytes(const std::vector<std::uint8_t>& values, Layout layout = Layout::gray) {
    const int width = static_cast<int>(values.size()) / channel_count(layout);
    return image_of({{width, 1}, layout, Depth::u8}, values);
}

Image floats(const std::vector<float>& values) {
    return image_of({{static_cast<int>(values.size()), 1}, Layout::gray, Depth::f32}, values);
}

Agreement judged(const char* filter, const Image& input, const Image& output) {
    return Judge().compare(parse_chain(filter).at(0), {&input}, output);
}

TEST(Judge, CountsWrongPixelsAndNamesTheWorstValue) {
    const ImageInfo info{{2, 2}, Layout::gray_alpha, Depth::u8};
    const Image input = image_of<std::uint8_t>(info, {5, 9, 5, 9, 5, 9, 5, 9});
    const Image output = image_of<std::uint8_t>(info, {251, 10, 250, 9, 250, 9, 250, 12});
    EXPECT_EQ(to_text(judged("invert", input, output)),
              "differs from OpenCV by more than 0.6 in 2 pixels: channel 1 at (1, 1) is 12, and should be 9");
}

TEST(Judge, AllowsEitherCodeValueOnlyNearATie) {
    const auto passes = [](std::uint8_t blue, std::uint8_t gray) {
        return judged("gray", bytes({0, 0, blue}, Layout::rgb), bytes({gray})).passed();
    };
    EXPECT_TRUE(passes(4, 0));  // 0.456
    EXPECT_TRUE(passes(4, 1));
    EXPECT_TRUE(passes(3, 0));  // 0.342
    EXPECT_FALSE(passes(3, 1));
}

TEST(Judge, SaturatesTheReferenceOnlyForIntegers) {
    EXPECT_TRUE(judged("sobel=x", bytes({0, 0, 255}), bytes({0, 255, 0})).passed());
    EXPECT_TRUE(judged("sobel=x", floats({0, 0, 1}), floats({0, 4, 0})).passed());
    EXPECT_FALSE(judged("sobel=x", floats({0, 0, 1}), floats({0, 1, 0})).passed());
}

TEST(Judge, AllowsAnExactFilterNotOneUlp) {
    EXPECT_TRUE(judged("erode=1", floats({0.3f}), floats({0.3f})).passed());
    EXPECT_FALSE(judged("erode=1", floats({0.3f}), floats({std::nextafter(0.3f, 1.0f)})).passed());
}

TEST(Judge, ScalesTheToleranceWithTheLargestFiniteInput) {
    const auto allowed = [](const Image& input) { return judged("invert", input, input).allowed; };
    EXPECT_EQ(allowed(floats({0.01f})), 0x1p-23);
    EXPECT_EQ(allowed(floats({-1024, INFINITY})), 0x1p-13);
}

TEST(Judge, AcceptsNanOnlyWhereTheReferenceHasIt) {
    EXPECT_TRUE(judged("invert", floats({NAN, INFINITY}), floats({NAN, -INFINITY})).passed());
    EXPECT_EQ(judged("invert", floats({0, 1}), floats({1, NAN})).max_diff, HUGE_VAL);
    EXPECT_FALSE(judged("invert", floats({NAN}), floats({0})).passed());
}

TEST(Judge, ForgetsItsReferenceWhenTheInputOrAValueChanges) {
    Judge judge;
    const Chain uses = parse_chain("dilate=1,dilate=3,erode=3");
    const auto passes = [&](const FilterUse& use, const Image& input, const Image& output) {
        return judge.compare(use, {&input}, output).passed();
    };
    EXPECT_TRUE(passes(uses[0], bytes({1, 2}), bytes({1, 2})));
    EXPECT_TRUE(passes(uses[0], bytes({1, 3}), bytes({1, 3})));
    EXPECT_TRUE(passes(uses[1], bytes({1, 3}), bytes({3, 3})));
    EXPECT_TRUE(passes(uses[2], bytes({1, 3}), bytes({1, 1})));
}

TEST(Judge, RefusesAReferenceOfAnotherShape) {
    EXPECT_THROW(judged("invert", bytes({1, 2}), bytes({1})), InputError);
}

TEST(Trace, BlamesOnlyTheStageThatIsWrong) {
    const Probe halving(kernel_with("write_imagef(dst, p, read_imagef(src, p) / 2);"));
    const Image input = make_noise({{64, 8}}, 1);
    Pipeline pipeline(shared_runner(), halving.chain("invert,probe,sobel"), input.info(), true);
    Judge judge;
    std::vector<bool> passed;
    for (const StageTrace& stage : trace_run(pipeline, {&input}, &judge))
        passed.push_back(stage.agreement->passed());
    EXPECT_THAT(passed, ::testing::ElementsAre(true, false, true));
}

}  // namespace
}  // namespace pixvet
