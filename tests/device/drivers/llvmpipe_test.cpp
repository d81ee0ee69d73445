#include "command.hpp"
#include "image/noise.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Llvmpipe : public ::testing::Test {
protected:
    void SetUp() override {
        if (pixvet({"devices"}).output.find("llvmpipe") == std::string::npos)
            GTEST_SKIP() << "Mesa's OpenCL driver is not installed";
        // It copies, but only if its loop runs to the end: `count` times for white, and never for black.
        folder.write("k.cl", R"(
            kernel void k(read_only image2d_t src, write_only image2d_t dst, int count) {
                const int2 p = (int2)(get_global_id(0), get_global_id(1));
                if (any(p >= get_image_dim(dst))) return;
                const float4 v = read_imagef(src, p);
                const int rounds = v.x * count;
                uint odd = 1;
                int done = 0;
                for (; done < rounds && odd != 0; ++done) odd *= 3;
                write_imagef(dst, p, done == rounds ? v : 0);
            })");
        save_image(folder / "in.png", input);
    }

    ProcessResult pixvet(const Words& arguments) const {
        Words command{"env",
                      "-C",
                      folder.path(),
                      "LP_CL=1",
                      "RUSTICL_ENABLE=llvmpipe",
                      "PIXVET_DEVICE=llvmpipe",
                      "PIXVET_CACHE_DIR=cache",
                      program_folder() / "pixvet"};
        command.insert(command.end(), arguments.begin(), arguments.end());
        return run_process(command, "", std::chrono::minutes(5));
    }

    ProcessResult run(int count, Words flags) const {
        std::filesystem::remove(folder / "out.png");
        flags.insert(flags.begin(), {"run", "in.png", "-o", "out.png", "-f",
                                     "kernel=file=k.cl:count=" + std::to_string(count)});
        return pixvet(flags);
    }

    ScratchFolder folder;
    Image input = make_noise({{512, 16}, Layout::gray}, 1);
};

TEST_F(Llvmpipe, GivesTheRightPictureOrRefusesALoopThatDependsOnData) {
    for (const Words& flags : {Words{}, Words{"--no-optimize"}}) {
        const ProcessResult fitting = run(2000, flags);
        ASSERT_EQ(fitting.status, 0) << fitting.errors;
        EXPECT_TRUE(load_image(folder / "out.png") == input);

        const ProcessResult endless = run(70'000, flags);
        if (endless.status == 0) {  // a Mesa without the limit
            EXPECT_TRUE(load_image(folder / "out.png") == input);
            continue;
        }
        EXPECT_EQ(endless.status, 1);
        EXPECT_THAT(endless.errors, AllOf(HasSubstr("[device-limit]"), HasSubstr("65535 iterations")));
        EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
    }
}

}  // namespace
}  // namespace pixvet::testing
