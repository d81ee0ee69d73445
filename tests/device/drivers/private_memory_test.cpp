#include <gmock/gmock.h>

#include "device/device.hpp"
#include "image/noise.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

/// It copies by way of a private array of that many ints.
std::string copy_through(std::int64_t count) {
    return kernel_with("if (any(p >= get_image_dim(dst))) return;\n#define N " + std::to_string(count) + R"(
        int cells[N];
        const float4 v = read_imagef(src, p);
        for (int i = 0; i < N; ++i) cells[i] = i;
        const int at = (uint)(p.x * 257) % N;
        write_imagef(dst, p, cells[at] == at ? v : 0);)");
}

TEST(PrivateMemory, ALargeArrayRunsInSmallerGroups) {
    const Probe probe(copy_through(65536));
    const Image input = make_noise({{64, 8}}, 1);
    for (const bool optimize : {false, true}) EXPECT_TRUE(run_chain(probe.chain(), input, optimize) == input);
    EXPECT_TRUE(
        run_once(shared_runner(), probe.chain(), {&input}, {.optimize = false, .group = Size{64, 8}}).at(0) ==
        input);
}

TEST(PrivateMemory, AnArrayThatNoGroupHasRoomForIsRefused) {
    if (test_device().kind != DeviceInfo::cpu) GTEST_SKIP() << "a GPU's driver may refuse it first";
    const Probe probe(copy_through(shared_runner().device().limits().group_private_bytes / 4 + 1));
    const Image input = make_noise({{8, 8}}, 1);
    for (const bool optimize : {false, true})
        EXPECT_THAT(
            [&] { run_chain(probe.chain(), input, optimize); },
            ::testing::ThrowsMessage<RefusedError>(::testing::ContainsRegex("private memory.*device-limit")));
}

}  // namespace
}  // namespace pixvet::testing
