#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include "device/opencl.hpp"
#include "fixture.hpp"
#include "image/names.hpp"

namespace pixvet::testing {
namespace {

class OwnContext : public ::testing::Test {
protected:
    cl::Buffer buffer_of(const Image& image) const {
        return {context, CL_MEM_COPY_HOST_PTR, image.bytes().size(),
                const_cast<std::byte*>(image.bytes().data())};
    }

    Image read(const cl::Buffer& buffer, const ImageInfo& info) const {
        Image image(info);
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, image.bytes().size(), image.bytes().data());
        return image;
    }

    cl::Device device{test_device().id, true};
    cl::Context context{device};
    cl::CommandQueue queue{context, device};
    OwnKernels kernels;
};

TEST_F(OwnContext, RunsOnTheApplicationsImagesAfterItsCommands) {
    const Image input = make_noise({{61, 8}}, 1);
    for (const auto& [text, optimize] :
         {std::pair{"gray,format=rgba", false}, {"gray,format=rgba", true}, {"gaussian=1:5", true}}) {
        PreparedChain chain = Engine(context, queue, {.optimize = optimize}).prepare(text, input.info());
        for (const Order order : {Order::rgb, Order::bgr}) {
            const cl::ImageFormat format(order == Order::rgb ? CL_RGBA : CL_BGRA, CL_UNORM_INT8);
            const cl::Image2D from(context, CL_MEM_READ_ONLY, format, 61, 8);
            const cl::Image2D to(context, CL_MEM_WRITE_ONLY, format, 61, 8);
            queue.enqueueWriteImage(from, CL_FALSE, {0, 0, 0}, {61, 8, 1}, 0, 0, input.bytes().data());
            chain.run(from(), to());
            Image output(input.info());
            queue.enqueueReadImage(to, CL_TRUE, {0, 0, 0}, {61, 8, 1}, 0, 0, output.bytes().data());

            Image expected = input;
            MutableView view = expected;
            view.order = order;
            chain.run(view, view);
            EXPECT_EQ(output, expected) << text;

            const cl::Image2D small(context, CL_MEM_READ_WRITE, format, 8, 8);
            EXPECT_THAT([&] { chain.run(from(), small()); },
                        ThrowsMessage<InputError>(HasSubstr("61x8 rgba8")));
        }
    }
}

TEST_F(OwnContext, TakesAnImageOfFourChannelsForRgb) {
    const Image input = picture(1);
    const Image opaque = engine().run("format=rgba", input);
    const cl::Image2D image(context, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNORM_INT8}, 64, 8, 0,
                            const_cast<std::byte*>(opaque.bytes().data()));
    const cl::Buffer result = buffer_of(input);
    Engine(context, queue).prepare("invert", input.info()).run(image(), result());
    EXPECT_EQ(read(result, input.info()), negative(input));
}

TEST_F(OwnContext, RunsOnAPartOfABufferOfAnyLayoutInEitherOrder) {
    const Engine own(context, queue);
    for (const auto& [layout, depth] : {std::pair{Layout::gray, Depth::f32},
                                        {Layout::gray_alpha, Depth::u8},
                                        {Layout::rgb, Depth::u16},
                                        {Layout::rgba, Depth::u8}}) {
        const Image whole = make_noise({{50, 9}, layout, depth}, 1);
        const ImageInfo part{{41, 6}, layout, depth};
        const std::size_t stride = whole.info().row_bytes();
        const std::size_t offset = 2 * stride + stride / 50 * 3;
        PreparedChain chain = own.prepare(has_colour(layout) ? "saturation=0.3" : "invert", part);
        for (const Order order : {Order::rgb, Order::bgr}) {
            Image expected = whole;
            const MutableView on_host{part, &expected.bytes()[offset], static_cast<std::ptrdiff_t>(stride),
                                      order};
            chain.run(on_host, on_host);
            const cl::Buffer buffer = buffer_of(whole);
            const DeviceView on_device(buffer(), order, stride, offset);
            chain.run(on_device, on_device);
            EXPECT_EQ(read(buffer, whole.info()), expected) << to_string(part);
        }
    }
}

TEST_F(OwnContext, RefusesABufferThatDoesNotHoldTheImage) {
    const Image input = make_noise({{64, 8}, Layout::gray, Depth::u16}, 1);
    PreparedChain chain = Engine(context, queue).prepare("invert", input.info());
    const cl::Buffer buffer = buffer_of(input);
    const auto refuses = [&](const DeviceView& view, const char* why) {
        EXPECT_THAT([&] { chain.submit(view, buffer()); }, ThrowsMessage<InputError>(HasSubstr(why)));
    };
    refuses({buffer(), Order::rgb, 0, 2}, "has 1024 bytes, which is too few");
    refuses({buffer(), Order::rgb, SIZE_MAX - 1}, "too few");
    refuses({buffer(), Order::rgb, 64}, "a stride of 64 bytes, but a row takes 128");
    refuses({buffer(), Order::rgb, 129}, "multiples of 2 bytes");
    refuses(nullptr, "of the engine's context");
    const cl::Buffer foreign(cl::Context(device), CL_MEM_READ_WRITE, 1024);
    refuses(foreign(), "of the engine's context");
}

TEST_F(OwnContext, FindsEachBufferByItsLabel) {
    const std::array inputs{picture(1), picture(2)};
    const ImageInfo info = inputs[0].info();
    PreparedChain chain =
        Engine(context, queue).prepare_graph("[b]invert[y];[a]invert,invert[x]", {{"a", info}, {"b", info}});
    const std::array buffers{buffer_of(inputs[0]), buffer_of(inputs[1])};
    chain.submit({{"a", buffers[0]()}, {"b", buffers[1]()}}, {{"x", buffers[1]()}, {"y", buffers[0]()}});
    EXPECT_EQ(read(buffers[1], info), inputs[0]);
    EXPECT_EQ(read(buffers[0], info), negative(inputs[1]));
}

TEST_F(OwnContext, SubmitsBehindAnEventAndAheadOfLaterCommandsWithoutWaiting) {
    const Image input = darkened(picture(1));
    for (const std::string& text : {std::string("invert"), guarded_copy_of_dark_red(kernels) + ",invert"}) {
        PreparedChain chain = Engine(context, queue).prepare(text, input.info());
        std::vector<cl::Buffer> results;
        std::vector<Pending> runs;
        const cl::Buffer from = buffer_of(Image(input.info()));
        cl::UserEvent start(context);
        const std::vector<cl::Event> gate{start};
        const cl::CommandQueue other(context, device);
        cl::Event written;
        other.enqueueWriteBuffer(from, CL_FALSE, 0, input.bytes().size(), input.bytes().data(), &gate,
                                 &written);
        other.flush();
        runs.reserve(5);
        for (int i = 0; i < 5; ++i)
            runs.push_back(
                chain.submit(from(), results.emplace_back(buffer_of(input))(), std::array{written()}));
        EXPECT_FALSE(runs[0].is_done());
        start.setStatus(CL_COMPLETE);
        for (const cl::Buffer& result : results)
            EXPECT_EQ(read(result, input.info()), negative(input)) << text;
        EXPECT_EQ(cl::Event(runs.back().event(), true).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(),
                  CL_COMPLETE);
        for (const Pending& run : runs) run.wait();
    }
}

TEST_F(OwnContext, ASubmittedRunThatAGuardStopsTouchesNoOutputAndLetsTheQueueGoOn) {
    const Image input = picture(1);
    PreparedChain chain = Engine(context, queue).prepare(guarded_copy_of_dark_red(kernels), input.info());
    const cl::Buffer to = buffer_of(picture(2));
    const Pending run = chain.submit(buffer_of(input)(), to());
    EXPECT_EQ(read(to, input.info()), picture(2));
    EXPECT_THAT([&] { run.wait(); }, ThrowsMessage<RefusedError>(HasSubstr("a guard stopped")));
}

TEST_F(OwnContext, ARunOnHostMemoryFollowsTheApplicationsCommands) {
    const Image input = picture(1);
    PreparedChain chain = Engine(context, queue).prepare("invert", input.info());
    cl::UserEvent start(context);
    const std::vector<cl::Event> gate{start};
    const cl::Buffer buffer = buffer_of(input);
    Image fetched(input.info());
    Image output(input.info());
    queue.enqueueReadBuffer(buffer, CL_FALSE, 0, input.bytes().size(), fetched.bytes().data(), &gate);
    const Pending run = chain.submit(fetched, output);
    start.setStatus(CL_COMPLETE);
    run.wait();
    EXPECT_EQ(output, negative(input));
}

TEST_F(OwnContext, RefusesAQueueThatDoesNotSuit) {
    EXPECT_THAT([&] { Engine(cl::Context(device), queue); },
                ThrowsMessage<InputError>(HasSubstr("another context")));
    EXPECT_THAT([&] { Engine(context, cl::CommandQueue()); }, ThrowsMessage<InputError>(HasSubstr("null")));
    if ((device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) return;
    const cl::CommandQueue unordered(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    EXPECT_THAT([&] { Engine(context, unordered); }, ThrowsMessage<InputError>(HasSubstr("out of order")));
}

TEST(UMat, StaysOnTheDeviceOfOpenCvsOwnContext) {
    setenv("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1", 0);
    setenv("OPENCV_OPENCL_DEVICE", test_device().kind == DeviceInfo::gpu ? ":GPU:" : ":CPU:", 0);
    if (!cv::ocl::useOpenCL()) GTEST_SKIP() << "OpenCV does not take this device";
    const Engine shared(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()),
                        static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr()));
    cv::Mat picture(20, 80, CV_8UC3);
    cv::randu(picture, 0, 256);
    cv::UMat whole;
    picture.copyTo(whole);
    const cv::Rect box(3, 5, 64, 8);
    PreparedChain chain = shared.prepare("gray", info_of(whole(box)));
    cv::UMat gray;
    run(chain, whole(box), gray, Order::bgr);
    EXPECT_EQ(
        cv::norm(gray.getMat(cv::ACCESS_READ), run(engine(), "gray", picture(box), Order::bgr), cv::NORM_INF),
        0);
    EXPECT_THAT([&] { run(chain, whole, gray, Order::bgr); },
                ThrowsMessage<InputError>(HasSubstr("is 80x20 rgb8")));
}

}  // namespace
}  // namespace pixvet::testing
