#include <gmock/gmock.h>

#include <cstdlib>
#include <pixvet/error.hpp>

#include "device/catalogue.hpp"
#include "support/process.hpp"

#include "device/several.hpp"

namespace pixvet {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

DeviceInfo fake_device(const char* name, const char* platform, DeviceInfo::Kind kind, int units) {
    return {.name = name, .platform = platform, .kind = kind, .compute_units = units, .megahertz = 1000};
}

DeviceInfo sharing_memory(DeviceInfo info) {
    info.shares_memory = true;
    return info;
}

DeviceInfo without_images(DeviceInfo info) {
    info.unusable = "it does not support images";
    return info;
}

const DeviceInfo pocl = fake_device("pthread-AMD EPYC", "Portable Computing Language", DeviceInfo::cpu, 2);
const DeviceInfo llvmpipe = fake_device("llvmpipe", "rusticl", DeviceInfo::cpu, 64);
const DeviceInfo integrated = sharing_memory(fake_device("Iris Xe", "Intel(R) OpenCL", DeviceInfo::gpu, 96));
const DeviceInfo small_gpu = fake_device("AMD Radeon RX 6600", "AMD APP", DeviceInfo::gpu, 28);
const DeviceInfo large_gpu = fake_device("GeForce RTX 4090", "NVIDIA CUDA", DeviceInfo::gpu, 128);

DeviceInfo chosen(std::vector<DeviceInfo> devices, std::string_view wanted = "") {
    for (int i = 0; i < std::ssize(devices); ++i) devices[i].index = i;
    return choose_device(devices, wanted);
}

class ChooseDevice : public ::testing::Test {
protected:
    ChooseDevice() { set_variable(""); }
    ~ChooseDevice() override { set_variable(outer_.c_str()); }

    static void set_variable(const char* value) { setenv("PIXVET_DEVICE", value, 1); }

private:
    std::string outer_ = environment("PIXVET_DEVICE");
};

TEST_F(ChooseDevice, PrefersTheLargestDiscreteGpuThenAnyGpuThenPocl) {
    EXPECT_EQ(chosen({llvmpipe, pocl, integrated, small_gpu, large_gpu}).name, large_gpu.name);
    EXPECT_EQ(chosen({llvmpipe, pocl, integrated, small_gpu}).name, small_gpu.name);
    EXPECT_EQ(chosen({llvmpipe, pocl, integrated}).name, integrated.name);
    EXPECT_EQ(chosen({llvmpipe, pocl}).name, pocl.name);
    EXPECT_EQ(chosen({llvmpipe}).name, llvmpipe.name);
}

TEST_F(ChooseDevice, TakesTheFirstOfEqualDevices) {
    EXPECT_EQ(chosen({pocl, large_gpu, large_gpu}).index, 1);
}

TEST_F(ChooseDevice, PassesOverADeviceThatCannotBeUsed) {
    EXPECT_EQ(chosen({without_images(large_gpu), pocl}).name, pocl.name);
    EXPECT_EQ(chosen({without_images(large_gpu), small_gpu}, "gpu").name, small_gpu.name);
}

TEST_F(ChooseDevice, GoesByIndexKindOrAPartOfAName) {
    const std::vector all{llvmpipe, pocl, small_gpu, large_gpu};
    EXPECT_EQ(chosen(all, "0").name, llvmpipe.name);
    EXPECT_EQ(chosen(all, "cpu").name, pocl.name);
    EXPECT_EQ(chosen(all, " GPU ").name, large_gpu.name);
    EXPECT_EQ(chosen(all, "radeon").name, small_gpu.name);
    EXPECT_EQ(chosen(all, "rusticl").name, llvmpipe.name);
    EXPECT_EQ(chosen(all, "PoCL").name, pocl.name);
}

TEST_F(ChooseDevice, TakesALongNumberForAModelAndNotAnIndex) {
    EXPECT_EQ(chosen({small_gpu, large_gpu}, "6600").name, small_gpu.name);
}

TEST_F(ChooseDevice, TakesTheBestOfSeveralThatMatch) {
    EXPECT_EQ(chosen({pocl, small_gpu, large_gpu}, "amd").name, small_gpu.name);
}

TEST_F(ChooseDevice, FollowsTheEnvironmentUnlessToldOtherwise) {
    set_variable("cpu");
    EXPECT_EQ(chosen({pocl, large_gpu}).name, pocl.name);
    EXPECT_EQ(chosen({pocl, large_gpu}, "gpu").name, large_gpu.name);
}

TEST_F(ChooseDevice, TakesSeveralFromTheEnvironmentToo) {
    DeviceInfo second = large_gpu;
    second.index = 1;
    for (const char* several : {"all", "0,1"}) {
        set_variable(several);
        EXPECT_EQ(choose_devices({small_gpu, second}, "").size(), 2U) << several;
        EXPECT_EQ(choose_devices({small_gpu, second}, "gpu").size(), 1U);
    }
    set_variable("all");
    EXPECT_EQ(choose_devices({pocl}, "").at(0).name, pocl.name);
}

TEST_F(ChooseDevice, BlamesTheEnvironmentForItsChoice) {
    set_variable("radeon");
    EXPECT_THAT([] { chosen({pocl}); }, ThrowsMessage<InputError>(HasSubstr("PIXVET_DEVICE")));
}

TEST_F(ChooseDevice, ListsTheDevicesWhenNoneMatches) {
    const auto choose = [] { chosen({pocl, large_gpu}, "2"); };
    EXPECT_THAT(choose, ThrowsMessage<InputError>(AllOf(HasSubstr("no OpenCL device matches '2'\n"),
                                                        HasSubstr("device 1 is GeForce RTX 4090 (gpu)"))));
}

TEST_F(ChooseDevice, NeverFallsBackFromAGpuThatWasAskedFor) {
    EXPECT_THAT([] { chosen({pocl}, "gpu"); }, ThrowsMessage<InputError>(HasSubstr("nvidia-opencl-icd")));
    const auto choose = [] { chosen({pocl, without_images(large_gpu)}, "gpu"); };
    EXPECT_THAT(choose,
                ThrowsMessage<InputError>("GeForce RTX 4090 cannot be used: it does not support images"));
}

TEST_F(ChooseDevice, SaysWhatToInstallWhenNoneIsUsable) {
    EXPECT_THAT([] { chosen({}); }, ThrowsMessage<SystemError>(HasSubstr("install pocl-opencl-icd")));
    EXPECT_THAT([] { chosen({without_images(large_gpu)}); },
                ThrowsMessage<SystemError>(AllOf(HasSubstr("but it does not support images"),
                                                 HasSubstr("install pocl-opencl-icd"))));
}

}  // namespace
}  // namespace pixvet
