// The measuring filters, on inputs that a sweep does not make: masks of many regions, and a small template.

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "image/noise.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"
#include "verify/mats.hpp"

namespace pixvet {
namespace {

using namespace testing;

TEST(Measuring, AgreesOnMasksOfEveryDensity) {
    for (const int level : {3, 100, 150, 252}) {
        Image mask = make_noise({{203, 91}, Layout::gray}, level);
        cv::threshold(view_of(mask), view_of(mask), level, 255, cv::THRESH_BINARY);
        for (const char* chain : {"label", "label=4", "distance"})
            EXPECT_EQ(disagreements(shared_runner(), parse_chain(chain), mask, true), "")
                << chain << " above " << level;
    }
}

TEST(Measuring, FindsATemplateWhereItWasCutOut) {
    const Image picture = make_noise({{83, 301}, Layout::gray}, 1);
    for (const bool optimize : {false, true}) {
        const Chain chain = parse_chain("[in]crop=19:7:50:280[part]; [in][part]match[out][position]");
        EXPECT_EQ(disagreements(shared_runner(), chain, picture, optimize), "");
        EXPECT_THAT(code_values(run_once(shared_runner(), chain, {&picture}, {.optimize = optimize}).at(1)),
                    ::testing::ElementsAre(50, 280));
    }
}

TEST(Measuring, KeepsTheDetailOfFloatsThatAreFarFromWhite) {
    std::vector<float> values;
    for (const double code : code_values(make_noise({{31, 17}, Layout::gray}, 1)))
        values.push_back(static_cast<float>(code - 99));
    const Image wide = image_of({{31, 17}, Layout::gray, Depth::f32}, values);
    const Chain chain = parse_chain("[in]crop=6:5:9:4[part]; [in][part]match[out][position]");
    EXPECT_THAT(code_values(run_once(shared_runner(), chain, {&wide}, {}).at(1)),
                ::testing::ElementsAre(9, 4));

    for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % 2 == 0 ? 1e6F : 1e6F + 0.125F;
    const Image close = image_of({{31, 16}, Layout::gray, Depth::f32}, values);
    EXPECT_FLOAT_EQ(
        code_values(run_once(shared_runner(), parse_chain("stats[out][a][b][c][d]"), {&close}, {}).at(4))
            .at(0),
        0.0625);
}

}  // namespace
}  // namespace pixvet
