#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "fixture.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "testing/generator.hpp"
#include "testing/sample.hpp"

namespace pixvet::testing {
namespace {

using Generations = LoweringTest;
PIXVET_FOR_CPU_AND_GPU(Generations);

/// A build takes seconds, so the forms for a CPU and for a GPU share the turns out, and swap for the next
/// seed.
std::vector<int> turns_for(DeviceInfo::Kind kind, int count) {
    const int seed = sample_seed() - 1;
    std::vector<int> turns(count);
    std::iota(turns.begin(), turns.end(),
              count * (2 * seed + (seed + (kind == DeviceInfo::gpu ? 1 : 0)) % 2));
    return turns;
}

/// Twelve turns in a row have every format.
ImageInfo format_for(int turn) {
    return {{}, static_cast<Layout>(turn % 4), static_cast<Depth>((turn + turn / 4) % 3)};
}

constexpr std::array<Size, 7> sizes{{{1, 1}, {3, 2}, {16, 4}, {15, 17}, {67, 29}, {300, 7}, {2, 131}}};

/// A texture unit has weights of 8 bits, on each of two axes. A kernel passes that on at most in full.
double bound_for(const Generated& kernel, Depth depth) {
    if (kernel.is_exact) return 0;
    return 1 + (kernel.interpolates ? 2 * white(depth == Depth::u8 ? depth : Depth::u16) / 256 : 0);
}

TEST_P(Generations, AKernelGivesThePixelsThatItGivesAsWritten) {
    for (const int turn : turns_for(GetParam(), case_count(3, 12))) {
        std::mt19937 random(turn);
        ImageInfo info = format_for(turn);
        const Generated generated = generate_kernel(random, turn, Reach::anywhere, info.depth);
        const std::string chain = "[in][in]" + file_with(generated.source) + generated.options;
        SCOPED_TRACE(fmt::format("turn {}, {}\n{}", turn, generated.options, generated.source));
        for (const Size size : sizes) {
            info.size = size;
            const Schedule schedule = schedule_of(chain, info);
            for (const WrittenLaunch& launch : schedule.stages[0].launches)
                ASSERT_TRUE(launch.obstacle.empty() ||
                            (generated.interpolates && GetParam() == DeviceInfo::gpu))
                    << launch.obstacle;
            EXPECT_LE(distance_of(chain, make_noise(info, turn)),
                      bound_for(generated, schedule.outputs[0].info.depth))
                << to_string(info);
        }
    }
}

TEST_P(Generations, AChainGivesTheSamePixelsFusedAsApart) {
    const std::vector<int> turns = turns_for(GetParam(), case_count(1, 4));
    std::ptrdiff_t fused = 0;
    for (const int turn : turns) {
        std::mt19937 random(~turn);
        ImageInfo info = format_for(turn * 5);
        std::string chain = "invert";
        std::string sources;
        double bound = 0;
        for (const int place : {0, 1}) {
            // The second may get any depth, and so works in floats.
            const Generated generated =
                generate_kernel(random, turn + place, place == turn % 2 ? Reach::anywhere : Reach::own_pixel,
                                place == 0 ? info.depth : Depth::f32);
            chain +=
                fmt::format("[a{0}];[a{0}][a{0}]", place) + file_with(generated.source) + generated.options;
            sources += generated.source;
            bound = std::max({bound, bound_for(generated, Depth::u16), 1.0});
        }
        chain += turn % 2 == 0 ? ",gray" : ",invert";
        SCOPED_TRACE(fmt::format("turn {}, {}\n{}", turn, chain, sources));
        for (const Size size : sizes) {
            info.size = size;
            const Image input = make_noise(info, turn);
            EXPECT_TRUE(result_of(chain, input) == result_of(chain, input, {.keeps_stages = true}))
                << to_string(info);
            EXPECT_LE(distance_of(chain, input), bound) << to_string(info);
        }
        fused += std::ranges::count(fates_of(schedule_of(chain, info)), 'f');
    }
    EXPECT_GE(fused, std::ssize(turns));
}

}  // namespace
}  // namespace pixvet::testing
