#include <future>
#include <opencv2/imgproc.hpp>

#include "fixture.hpp"

namespace pixvet::testing {
namespace {

TEST(Engine, RunsAChainOnce) {
    EXPECT_EQ(engine().run("invert", picture(1)), negative(picture(1)));
}

TEST(Engine, TakesAndGivesMatsInEitherOrderAtEveryDepth) {
    for (const int type : {CV_8UC3, CV_8UC4, CV_16UC3, CV_32FC4}) {
        const ImageInfo info = info_of(cv::Mat(1, 1, type));
        cv::Mat whole(20, 80, type);
        cv::randu(whole, 0, white(info.depth));
        const cv::Mat part = whole(cv::Rect(3, 5, 64, 8));
        for (const Order order : {Order::rgb, Order::bgr}) {
            cv::Mat gray;
            cv::extractChannel(run(engine(), "gray", part, order), gray, 0);
            cv::Mat expected;
            cv::cvtColor(part, expected, order == Order::rgb ? cv::COLOR_RGB2GRAY : cv::COLOR_BGR2GRAY);
            // Each side rounds, and OpenCV's weights for integers have 15 binary places.
            EXPECT_LE(cv::norm(gray, expected, cv::NORM_INF),
                      info.depth == Depth::f32 ? 8 * 0x1p-24 : 1.1 + 3 * white(info.depth) * 0x1p-16);
            EXPECT_EQ(cv::norm(run(engine(), "erode=1", part, order), part, cv::NORM_INF), 0);
        }
    }
}

TEST(Engine, TakesTheSecondOfTwoChannelsForData) {
    const cv::Mat flow(8, 8, CV_32FC2, cv::Scalar(3, 0));
    EXPECT_EQ(run(engine(), "resize=4:4:area", flow, Order::rgb).at<cv::Vec2f>(1, 1), cv::Vec2f(3, 0));
}

TEST(PreparedChain, TakesViewsThatNameNoKindOfAlpha) {
    cv::Mat pair(8, 8, CV_8UC2, cv::Scalar(100, 51));
    PreparedChain chain = engine().prepare("premultiply", {{8, 8}, Layout::gray_alpha});
    EXPECT_EQ(chain.output().alpha, Alpha::premultiplied);
    run(chain, pair, pair, Order::rgb);
    EXPECT_EQ(pair.at<cv::Vec2b>(1, 1), cv::Vec2b(20, 51));
    EXPECT_THAT([&] { chain.run(Image(chain.output())); },
                ThrowsMessage<InputError>(HasSubstr("premultiplied")));
}

TEST(Engine, RefusesAMatThatIsNoImage) {
    EXPECT_THAT([] { info_of(cv::Mat(2, 2, CV_64FC3)); }, ThrowsMessage<InputError>(HasSubstr("CV_64FC3")));
    EXPECT_THAT([] { info_of(cv::Mat()); }, ThrowsMessage<InputError>(HasSubstr("empty")));
}

TEST(PreparedChain, WritesOnlyInsideAPartOfAMatAndMayWorkInPlace) {
    cv::Mat whole(20, 80, CV_8UC3, cv::Scalar(1, 2, 3));
    cv::Mat expected = whole.clone();
    const cv::Rect box(3, 5, 64, 8);
    expected(box) = cv::Scalar(254, 253, 252);
    cv::Mat part = whole(box);
    PreparedChain chain = engine().prepare("invert", info_of(part));
    run(chain, part, part, Order::bgr);
    EXPECT_EQ(cv::norm(whole, expected, cv::NORM_INF), 0);
}

TEST(PreparedChain, TakesRowsThatGoUpwards) {
    const Image input = picture(1);
    const ImageView upwards{input.info(), input.row(7).data(), -std::ssize(input.row(0))};
    const Image output = engine().run("invert", upwards);
    const Image expected = negative(input);
    for (int y = 0; y < 8; ++y) EXPECT_TRUE(std::ranges::equal(output.row(y), expected.row(7 - y))) << y;
}

TEST(PreparedChain, MovesAnImageOfManyStripsWhole) {
    const Image input = picture(1, {1500, 1500});
    EXPECT_TRUE(engine().run("invert", input) == negative(input));
}

TEST(PreparedChain, RunsAgainWithNoBuildAndNoAllocation) {
    const std::string text = "invert,gaussian=1:5,dilate=3";
    const std::array frames{picture(1, {203, 101}), picture(2, {203, 101})};
    const Costs unprepared = costs_so_far();
    PreparedChain chain = Engine().prepare(text, frames[0].info());
    Image output(chain.output());
    chain.run(frames[0], output);
    const Costs before = costs_so_far();
    chain.run(frames[1], output);
    const Costs after = costs_so_far();

    EXPECT_GT(before.builds, unprepared.builds);
    EXPECT_GT(before.device_allocations, unprepared.device_allocations);
    EXPECT_GT(before.large_host_allocations, unprepared.large_host_allocations);
    EXPECT_EQ(after.builds, before.builds);
    EXPECT_EQ(after.device_allocations, before.device_allocations);
    EXPECT_EQ(after.large_host_allocations, before.large_host_allocations);
    EXPECT_TRUE(output == engine().run(text, frames[1]));
}

TEST(PreparedChain, RefusesAViewThatIsNotAsPreparedAndRunsAgain) {
    const Image input = picture(1);
    PreparedChain chain = engine().prepare("invert", input.info());
    const auto refuses = [&](const ImageView& view, const char* why) {
        EXPECT_THAT([&] { chain.run(view); }, ThrowsMessage<InputError>(HasSubstr(why)));
    };
    refuses(picture(1, {8, 64}), "[in] is 8x64 rgb8");
    refuses({input.info(), nullptr, 192}, "points to nothing");
    refuses({input.info(), input.bytes().data(), 64}, "a stride of 64 bytes, but a row takes 192");
    EXPECT_EQ(chain.run(input), negative(input));
}

TEST(PreparedChain, FindsEachEndByItsLabel) {
    const std::array inputs{picture(1), picture(2)};
    const ImageInfo info = inputs[0].info();
    const std::string text = "[b]invert[y];[a]invert,invert[x]";
    PreparedChain chain = engine().prepare_graph(text, {{"a", info}, {"b", info}});
    Image x(chain.outputs().at("x"));
    Image y(chain.outputs().at("y"));
    chain.run({{"a", inputs[0]}, {"b", inputs[1]}}, {{"x", x}, {"y", y}});
    EXPECT_EQ(x, inputs[0]);
    EXPECT_EQ(y, negative(inputs[1]));
    EXPECT_THAT([&] { engine().prepare(text, info); },
                ThrowsMessage<InputError>(HasSubstr("the inputs b and a")));
    const ByLabel<ImageInfo> too_few{{"a", info}};
    EXPECT_THAT([&] { engine().prepare_graph(text, too_few); },
                ThrowsMessage<InputError>(HasSubstr("input [b]")));
}

TEST(PreparedChain, MayBeCalledFromSeveralThreads) {
    PreparedChain chain = engine().prepare("invert", picture(0).info());
    std::array<std::future<bool>, 4> threads;
    unsigned seed = 0;
    for (std::future<bool>& thread : threads)
        thread = std::async(std::launch::async, [&, input = picture(seed++)] {
            bool is_right = true;
            for (int i = 0; i < 20; ++i)
                is_right = is_right &&
                           (i % 4 == 0 ? engine().run("invert", input) : chain.run(input)) == negative(input);
            return is_right;
        });
    for (std::future<bool>& thread : threads) EXPECT_TRUE(thread.get());
}

}  // namespace
}  // namespace pixvet::testing
