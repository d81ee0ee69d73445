// The real device, with faults put in between it and the library.

#include <gmock/gmock.h>

#include <atomic>
#include <pixvet/engine.hpp>

#include "device/loop_limit.hpp"
#include "image/noise.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"
#include "testing/interpose.hpp"

namespace pixvet::testing {
namespace {

std::atomic<std::size_t> room_at_creation = SIZE_MAX;
std::atomic<std::size_t> room_at_launch = SIZE_MAX;
std::atomic<std::size_t> last_buffer_bytes = 0;
std::atomic<int> refusals = 0;
std::atomic<bool> cuts_next_loop = false;

}  // namespace
}  // namespace pixvet::testing

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                                 cl_int* status) {
    using namespace pixvet::testing;
    last_buffer_bytes = bytes;
    if (bytes <= room_at_creation) return LOADERS(clCreateBuffer)(context, flags, bytes, host, status);
    ++refusals;
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
}

extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, const size_t* local,
                                         cl_uint count, const cl_event* waits, cl_event* done) {
    using namespace pixvet::testing;
    if (last_buffer_bytes <= room_at_launch)
        return LOADERS(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count, waits,
                                               done);
    ++refusals;
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

extern "C" cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                      size_t bytes, void* to, cl_uint count, const cl_event* waits,
                                      cl_event* done) {
    const cl_int status =
        LOADERS(clEnqueueReadBuffer)(queue, buffer, blocks, offset, bytes, to, count, waits, done);
    if (bytes == sizeof(pixvet::LoopRecord) && pixvet::testing::cuts_next_loop.exchange(false))
        static_cast<pixvet::LoopRecord*>(to)->cut = 1;
    return status;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

namespace pixvet::testing {
namespace {

TEST(Library, GivesTheSamePixelsFromTilesAfterAnAllocationFailsEarlyOrLate) {
    const Image input = make_noise({{300, 200}}, 1);
    const Engine engine;
    const Image expected = engine.run("invert", input);
    for (std::atomic<std::size_t>* room : {&room_at_creation, &room_at_launch}) {
        refusals = 0;
        *room = 100'000;
        PreparedChain chain = engine.prepare("invert", input.info());
        Image image = input;
        chain.run(image, image);
        EXPECT_TRUE(image == expected);
        const int at_first = refusals;
        EXPECT_GT(at_first, 0);
        EXPECT_TRUE(chain.run(input) == expected);
        EXPECT_EQ(refusals, at_first) << "it keeps its tiles";
        *room = SIZE_MAX;
    }
}

TEST(Library, StreamsOnFromTheRowsThatItHasReadAfterALaunchFindsNoRoom) {
    const Image input = make_noise({{300, 400}}, 1);
    const Chain chain = parse_chain("dilate=3");
    Pipeline pipeline(shared_runner(), chain, {input.info()}, {},
                      {.capacity = Capacity{input.info().size, 1 << 20, 800'000}});
    const Image expected = run_once(shared_runner(), chain, {&input}, {}).at(0);
    const std::int64_t bytes = pipeline.tiling()->device_bytes;
    room_at_launch = last_buffer_bytes = bytes / 4;
    ++last_buffer_bytes;
    Image output(input.info());
    pipeline.stream({[left = input.bytes()](std::span<std::byte> rows) mutable {
                        std::ranges::copy(left.first(rows.size()), rows.begin());
                        left = left.subspan(rows.size());
                    }},
                    {[to = output.bytes().begin()](std::span<const std::byte> rows) mutable {
                        to = std::ranges::copy(rows, to).out;
                    }});
    room_at_launch = SIZE_MAX;
    EXPECT_LT(pipeline.tiling()->device_bytes, bytes);
    EXPECT_TRUE(output == expected);
}

TEST(LoopProbes, ChangeNoPixelAndRefuseOnlyTheRunInWhichALoopWasCut) {
    DeviceInfo device = test_device();
    if (device.kind == DeviceInfo::gpu)
        GTEST_SKIP() << "a probe needs a recent Clang, which a GPU's driver may lack";
    device.cuts_loops = true;
    QuickRunner runner(device);
    const Probe probe(
        kernel_with("if (all(p < get_image_dim(dst))) write_imagef(dst, p, read_imagef(src, p));"));
    const Image input = make_noise({{31, 17}}, 1);
    Pipeline pipeline(runner, probe.chain(), input.info(), false);
    cuts_next_loop = true;
    const auto is_refused =
        ::testing::ThrowsMessage<RefusedError>(::testing::ContainsRegex("cut 'probe' short.*device-limit"));
    EXPECT_THAT([&] { pipeline.run({&input}); }, is_refused);
    EXPECT_THAT([&] { pipeline.download(); }, is_refused);
    pipeline.run({&input});
    EXPECT_TRUE(pipeline.download() == input);
}

}  // namespace
}  // namespace pixvet::testing
