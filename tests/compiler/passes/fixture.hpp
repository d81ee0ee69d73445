#pragma once

#include <gtest/gtest.h>

#include "runtime/pipeline.hpp"
#include "testing/own_kernels.hpp"

namespace pixvet::testing {

/// Each test runs on the test device twice: with the kernels of a CPU, and with those of a GPU.
class LoweringTest : public ::testing::TestWithParam<DeviceInfo::Kind>, protected OwnKernels {
protected:
    /// One for each kind.
    static Runner& runner();

    static Schedule schedule_of(const std::string& chain, const ImageInfo& input = {{67, 23}});
    static Image result_of(const std::string& chain, const Image& input, const RunSettings& settings = {});

    /// The largest distance_from_written() of the chain's stages.
    static double distance_of(const std::string& chain, const Image& input);

    /// A letter for each launch: w if it runs as written, l if it is lowered and f if it is fused.
    static std::string fates_of(const Schedule& schedule);
};

/// The test device, posing as a CPU whose vectors hold 8 or 16 pixels, whatever its own do.
Runner& runner_with_lanes(int lanes);

#define PIXVET_FOR_CPU_AND_GPU(Suite)                                                      \
    INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values(DeviceInfo::cpu, DeviceInfo::gpu), \
                             [](const auto& kind) { return std::string(to_string(kind.param)); })

}  // namespace pixvet::testing
