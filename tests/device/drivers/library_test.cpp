#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "compiler/client/failure.hpp"
#include "image/noise.hpp"
#include "mock.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"
#include "testing/own_kernels.hpp"
#include "testing/places.hpp"

namespace pixvet::testing {
namespace {

constexpr int own_status = 42;

/// What a library user's main() would do, up to its return. It ends with `own_status` only if the launch
/// times out, later use throws, and neither a destructor nor the exit hangs.
[[noreturn]] void outlive(const DeviceInfo& device, const Chain& chain) {
    alarm(120);
    int errors = 0;
    {
        Runner runner(device);
        const Image input(ImageInfo{{16, 8}});
        Pipeline pipeline(runner, chain, input.info(), false);
        pipeline.upload(input);
        runner.set_timeout(Seconds(3));
        try {
            pipeline.enqueue();
            pipeline.download();
        } catch (const ToolFailure& failure) {
            std::fputs(failure.what(), stderr);
            ++errors;
        }
        try {
            pipeline.enqueue();
        } catch (const SystemError& error) {
            std::fputs(error.what(), stderr);
            ++errors;
        }
    }
    std::exit(errors == 2 ? own_status : 0);
}

class LibraryDeathTest : public ::testing::Test {
protected:
    // The child is a new process, in which the loader has not yet read its variables.
    LibraryDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

void outlive_mock() {
    for (const auto& [name, value] : mock_environment(program_folder()))
        setenv(name.c_str(), value.c_str(), 1);
    setenv("MOCK_FAULT", "hang:run", 1);
    outlive(choose_device(list_devices(), "mock device"), parse_chain("invert"));
}

TEST_F(LibraryDeathTest, AProgramOutlivesADriverThatHangsEvenAtExit) {
    EXPECT_EXIT(outlive_mock(), ::testing::ExitedWithCode(own_status),
                "kernel 'invert' did not finish.*cannot be used again");
}

/// Ends with `own_status` only if the download times out and, when the driver gets to it after all, the image
/// is left alone.
[[noreturn]] void outlive_download(const char* own_memory) {
    alarm(120);
    for (const auto& [name, value] : mock_environment(program_folder()))
        setenv(name.c_str(), value.c_str(), 1);
    setenv("MOCK_FAULT", "stall:download", 1);
    setenv("MOCK_OWN_MEMORY", own_memory, 1);
    const Image black(ImageInfo{{16, 8}});
    Image output = black;
    try {
        Runner runner(choose_device(list_devices(), "mock device"));
        Pipeline pipeline(runner, parse_chain("invert"), black.info(), false);
        pipeline.run({&black});
        runner.set_timeout(Seconds(0.5));
        pipeline.download(output);
    } catch (const ToolFailure& failure) {
        std::fputs(failure.what(), stderr);
    }
    list_devices();  // the mock lets nothing pass a call that stalls
    sleep(1);
    std::exit(output == black ? own_status : 0);
}

TEST_F(LibraryDeathTest, ADownloadThatIsGivenUpOnNeverReachesTheCallersImage) {
    for (const char* own_memory : {"", "1"})
        EXPECT_EXIT(outlive_download(own_memory), ::testing::ExitedWithCode(own_status),
                    "a download did not finish");
}

TEST_F(LibraryDeathTest, AProgramOutlivesAnEndlessKernelOnPocl) {
    const std::vector<DeviceInfo> devices = list_devices();
    const auto pocl = std::ranges::find_if(devices, [](const DeviceInfo& device) {
        return device.platform == "Portable Computing Language" && device.kind == DeviceInfo::cpu;
    });
    if (pocl == devices.end()) GTEST_SKIP() << "only PoCL's CPU device may be given an endless kernel";
    const Probe endless(kernel_with(
        "volatile float v = read_imagef(src, p).x; while (v < 2) v *= 0.5f; write_imagef(dst, p, v);"));
    EXPECT_EXIT(outlive(*pocl, endless.chain()), ::testing::ExitedWithCode(own_status),
                "kernel 'probe' did not finish.*cannot be used again");
}

/// Ends with `own_status` only if the launch times out, and its output is as it was once the launch has
/// ended.
[[noreturn]] void outlast_timeout(const std::string& chain, bool submits) {
    alarm(120);
    const Image input = make_noise({{64, 8}, Layout::rgb}, 1);
    const Image black(input.info());
    Image output = black;
    const Engine engine({.device = "Portable Computing Language", .timeout_seconds = 0.2});
    PreparedChain slow = engine.prepare(chain, input.info());
    int errors = 0;
    for (int run = 0; run < 2; ++run) {
        try {
            submits&& run == 0 ? slow.submit(input, output).wait() : slow.run(input, output);
        } catch (const SystemError& error) {
            std::fputs(error.what(), stderr);
            ++errors;
        }
    }
    // A kernel that is still running keeps a core busy.
    for (std::clock_t before = 0; std::clock() - before > CLOCKS_PER_SEC / 50; usleep(300'000))
        before = std::clock();
    std::_Exit(errors == 2 && output == black ? own_status : 0);
}

TEST_F(LibraryDeathTest, ALaunchThatEndsAfterTheTimeoutTouchesNoOutput) {
    if (test_device().kind != DeviceInfo::cpu || !is_pocl(test_device()))
        GTEST_SKIP() << "it is for PoCL's CPU device";
    OwnKernels kernels;
    const std::string chain = kernels.kernel("", R"(
        float4 v = read_imagef(src, s, p);
        for (int i = 0; i < 3000000; ++i) v.x = v.x * 0.5f + v.y / (2 + v.x);
        write_imagef(dst, p, v + 0.5f);)");
    for (const bool submits : {false, true})
        EXPECT_EXIT(outlast_timeout(chain, submits), ::testing::ExitedWithCode(own_status),
                    "did not finish.*cannot be used again");
}

TEST(Library, AKernelWhoseHelperReturnsAStructRuns) {
    const Probe probe(
        "typedef struct { float3 colour; float alpha; } Pixel;\n"
        "Pixel split(float4 v) { Pixel pixel = {v.xyz, v.w}; return pixel; }\n" +
        kernel_with("const Pixel pixel = split(read_imagef(src, p));"
                    "write_imagef(dst, p, (float4)(pixel.colour, pixel.alpha));"));
    const Image input = make_noise({{31, 17}}, 1);
    EXPECT_TRUE(run_chain(probe.chain(), input, false) == input);
}

/// Its helper hangs as often as it is told to, and then works.
class SlowAnalysis : public ::testing::Test {
protected:
    SlowAnalysis() {
        setenv("PIXVET_HELPER_SECONDS", "3", 1);
        setenv("TMPDIR", folder.path().c_str(), 1);
    }
    ~SlowAnalysis() override {
        unsetenv("PIXVET_HELPER_SECONDS");
        setenv("TMPDIR", folder.path().parent_path().c_str(), 1);
    }

    Report check(int hangs) const {
        const auto helper = folder / "helper";
        if (!std::filesystem::exists(helper))
            folder.write("helper", "#!/bin/sh\necho >> \"$0.runs\"\n[ $(wc -l < \"$0.runs\") -le " +
                                       std::to_string(hangs) + " ] && exec sleep 60\nexec '" +
                                       (program_folder() / "pixvet-helper").string() + "' \"$@\"\n");
        std::filesystem::permissions(helper, std::filesystem::perms::owner_all);
        Analyser analyser(Cache(folder / "cache"), helper);
        const auto program = analyser.analyse({"k.cl", "kernel void k() {}"});
        return Checker(program, program->kernel("k"), analyser.solver()).check({});
    }

    ScratchFolder folder;
};

TEST_F(SlowAnalysis, IsUnprovenAndIsTriedAgain) {
    const Report report = check(1);
    EXPECT_EQ(report.verdict(), Verdict::unproven);
    EXPECT_THAT(report.diagnostics.at(0).message, ::testing::HasSubstr("more than 3 s to analyse"));
    EXPECT_EQ(check(1).verdict(), Verdict::safe);
}

TEST_F(SlowAnalysis, IsATimeoutIfClangHangsByItself) {
    EXPECT_THAT([&] { check(2); }, ::testing::ThrowsMessage<ToolFailure>(::testing::HasSubstr("[timeout]")));
}

}  // namespace
}  // namespace pixvet::testing
