#include <gmock/gmock.h>

#include <opencv2/core.hpp>
#include <pixvet/reference.hpp>

#include "image/convert.hpp"
#include "planned.hpp"
#include "testing/chains.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Lists the columns of a row's bright pixels.
struct Bright : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyArray count{this, "count", array_of<int>()};
    WriteOnlyArray columns{this,
                           "columns",
                           [this](const Stage& stage) { return array_of<float>(stage.info(src).size.width); },
                           {.rows = &count}};
    Kernel kernel{this, "planned.cl"};

    void plan(Plan& plan) const override { plan.launch(kernel).over({1, 1}); }
    void reference(Reference& r) const override {
        r[count] = cv::Mat(1, 1, CV_64F, cv::Scalar(cv::countNonZero(r[src] > 0.5)));
        r[columns] = cv::Mat::zeros(r[src].size(), CV_64F);
        for (int x = 0, found = 0; x < r[src].cols; ++x)
            if (r[src].at<double>(x) > 0.5) r[columns].at<double>(found++) = x;
    }
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

WithFilter bright(const std::string& count_type, const std::string& start) {
    return {std::make_shared<Bright>(),
            "kernel void k(read_only image2d_t src, global " + count_type +
                "* count, global float* columns, int width) { if (get_global_id(0) + get_global_id(1) > 0) "
                "return; int n = 0;"
                "for (int x = " +
                start +
                "; x < width; ++x) if (read_imagef(src, (int2)(x, 0)).x > 0.5f) columns[n++] = x;"
                "*count = n; }"};
}

TEST(PluginArrays, AreValuesWithAsManyRowsAsTheirCountSays) {
    const WithFilter filter = bright("int", "0");
    const Image first = row_of({1, 0, 1, 1});
    const Image second = row_of({0, 0, 0, 1});
    Pipeline pipeline(shared_runner(), filter.chain("planned[n][all]"), first.info(), true);
    pipeline.run({&first});
    EXPECT_THAT(pipeline.download_values().at(1).value.numbers(), ElementsAre(0, 2, 3));
    pipeline.run({&second});
    const std::vector<MeasuredValue> values = pipeline.download_values();
    EXPECT_EQ(values.at(0).name, "n");
    EXPECT_THAT(values.at(1).value.shape, ElementsAre(1));
    EXPECT_THAT(code_values(pipeline.download(1)), ElementsAre(3, 0, 0, 0));
}

TEST(PluginArrays, AreHeldToTheReferenceAndToTheKernelsType) {
    const Image row = row_of({1, 0, 1, 1});
    for (const bool is_right : {true, false}) {
        const WithFilter filter = bright("int", is_right ? "0" : "1");
        Pipeline pipeline(shared_runner(), filter.chain(), row.info(), true);
        Judge judge;
        EXPECT_EQ(trace_run(pipeline, {&row}, &judge).at(0).agreement.value().passed(), is_right);
    }
    EXPECT_THAT(bright("float", "0").complaint(), HasSubstr("[argument-mismatch]"));
}

}  // namespace
}  // namespace pixvet
