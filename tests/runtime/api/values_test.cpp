// Parameters that change between runs, and matrices whose numbers are no Depth.

#include <opencv2/imgproc.hpp>

#include "fixture.hpp"

namespace pixvet::testing {
namespace {

TEST(Set, GivesThePixelsOfAChainWithThatValueAndBuildsNothing) {
    const Image input = picture(1);
    PreparedChain chain = engine().prepare("gamma=2.2,gaussian=1:5,gamma=0.5", input.info());
    const int builds = costs_so_far().builds;
    chain.set("1", "value", 1.5);
    chain.set("gaussian", "sigma", "0.8");
    const Image output = chain.run(input);
    EXPECT_EQ(costs_so_far().builds, builds);
    EXPECT_EQ(output, engine().run("gamma=1.5,gaussian=0.8:5,gamma=0.5", input));
}

TEST(Set, AllocatesNoImage) {
    PreparedChain chain = engine().prepare("gamma=2.2", picture(1).info());
    const int allocations = costs_so_far().device_allocations;
    chain.set("gamma", "value", 3);
    EXPECT_EQ(costs_so_far().device_allocations, allocations);
}

TEST(Set, MayChangeTheOutputsSize) {
    const Image input = picture(1);
    PreparedChain chain = engine().prepare("crop=40:4:0:0", input.info());
    chain.set("crop", "width", 20);
    EXPECT_EQ(chain.run(input), engine().run("crop=20:4:0:0", input));
}

TEST(Set, NamesWhatIsWrongAndKeepsTheOldValue) {
    const Image input = picture(1);
    const std::string text = "gamma=2.2,gaussian=1:5,gamma=0.5";
    PreparedChain chain = engine().prepare(text, input.info());
    const auto refuses = [&](const char* filter, const char* parameter, const char* value, const char* why) {
        EXPECT_THAT([&] { chain.set(filter, parameter, value); }, ThrowsMessage<InputError>(HasSubstr(why)));
    };
    refuses("gamma", "value", "1", "by its place: 1 or 3");
    refuses("gausian", "sigma", "1", "did you mean 'gaussian'");
    refuses("4", "sigma", "1", "has 3 filters");
    refuses("gaussian", "sigm", "1", "did you mean 'sigma'");
    refuses("gaussian", "sigma", "-1", "sigma=-1");
    refuses("gaussian", "sigma", "1,invert", "sigma=1,invert");
    EXPECT_EQ(chain.run(input), engine().run(text, input));
}

TEST(Set, ChecksAKernelFilesLaunchAgainWithoutReadingTheFile) {
    const Image input = picture(1);
    std::optional<OwnKernels> kernels(std::in_place);
    const std::string text =
        kernels->kernel("int shift", "write_imagef(dst, p + (int2)(shift, 0), read_imagef(src, s, p));");
    PreparedChain chain = engine().prepare(text + ":shift=0", input.info());
    kernels.reset();
    EXPECT_THAT([&] { chain.set("k", "shift", 1); },
                ThrowsMessage<RefusedError>(HasSubstr("write-out-of-bounds")));
    EXPECT_THAT([&] { chain.set("kernel", "shift", 0.5); },
                ThrowsMessage<InputError>(HasSubstr("shift=0.5")));
    EXPECT_EQ(chain.run(input), input);
}

TEST(SampleTypes, KeepTheirValuesAndTheirType) {
    for (const int depth : {CV_8S, CV_16S, CV_32S, CV_16F}) {
        for (const int channels : {1, 4}) {
            cv::Mat values(9, 70, CV_16SC(channels));
            const int most = depth == CV_8S ? 127 : depth == CV_16F ? 2048 : 30000;
            cv::randu(values, -most, most);
            cv::Mat input;
            values.convertTo(input, depth);
            const cv::Rect part(2, 1, 64, 8);
            const cv::Mat output = run(engine(), "format=alpha=data,dilate=3", input(part), Order::bgr);
            ASSERT_EQ(output.type(), input.type());
            cv::Mat expected;
            cv::dilate(values(part).clone(), expected, {});
            output.convertTo(values, CV_16S);
            EXPECT_EQ(cv::norm(values, expected, cv::NORM_INF), 0) << cv::typeToString(input.type());
        }
    }
}

TEST(SampleTypes, AreRoundedOnlyToTheOutputsType) {
    const cv::Mat input = (cv::Mat_<short>(2, 2) << -3, -4, -4, -4);
    EXPECT_EQ(run(engine(), "resize=1:1:area", input, Order::rgb).at<short>(0, 0), -4);
    EXPECT_EQ(run(engine(), "format=32f,resize=1:1:area", input, Order::rgb).at<float>(0, 0), -3.75F);
}

TEST(SampleTypes, WithoutAWhiteAreRefusedByAFilterThatNeedsOne) {
    EXPECT_THAT([] { run(engine(), "gamma", cv::Mat(8, 8, CV_16S, 5), Order::rgb); },
                ThrowsMessage<InputError>(HasSubstr("int16 has no white")));
    cv::Mat half;
    cv::Mat(8, 8, CV_32F, 0.25).convertTo(half, CV_16F);
    run(engine(), "invert", half, Order::rgb).convertTo(half, CV_32F);
    EXPECT_EQ(half.at<float>(3, 3), 0.75F);
}

TEST(SampleTypes, BeyondAFloatAreMovedExactlyAndOtherwiseRefused) {
    cv::Mat labels(8, 64, CV_32SC3);
    cv::randu(labels.reshape(1), -1e9, 1e9);
    cv::Mat expected;
    cv::flip(labels, expected, 1);
    EXPECT_THAT([&] { run(engine(), "dilate=3", labels, Order::rgb); },
                ThrowsMessage<InputError>(HasSubstr("cannot hold its value")));
    EXPECT_EQ(run(engine(), "format=32f", labels, Order::rgb).type(), CV_32FC3);
    PreparedChain chain = engine().prepare("hflip", info_of(labels));
    run(chain, labels, labels, Order::bgr);
    EXPECT_EQ(cv::countNonZero(labels.reshape(1) != expected.reshape(1)), 0);
}

}  // namespace
}  // namespace pixvet::testing
