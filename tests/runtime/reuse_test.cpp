// What the runner does only once: analyses, builds and allocations.

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "image/names.hpp"
#include "image/noise.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"
#include "testing/places.hpp"
#include "testing/sample.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

using namespace testing;

const std::array chains{"gray,gaussian=sigma=2,sobel", "gaussian=1:5,invert,gaussian=3:19",
                        "median=3,median=7,erode=5,dilate=4", "bilateral,rotate=17"};

std::vector<Size> hundred_sizes() {
    std::set<std::pair<int, int>> sides{{1, 1},    {1, 300},  {300, 1},  {64, 8},
                                        {4099, 3}, {3, 4099}, {257, 129}};
    std::minstd_rand random(1);
    while (sides.size() < 100) sides.insert({1 + random() % 150, 1 + random() % 50});
    std::vector<Size> sizes;
    sizes.reserve(sides.size());
    for (const auto& [width, height] : sides) sizes.push_back({width, height});
    return sizes;
}

std::ptrdiff_t images_for(const std::string& text, bool optimize) {
    const Schedule schedule =
        make_schedule(shared_runner(), parse_chain(text), {ImageInfo{{101, 67}}}, {optimize});
    return std::ranges::count_if(schedule.memory,
                                 [](const auto& memory) { return std::holds_alternative<Storage>(memory); });
}

std::string repeated(const std::string& chain, int times) {
    std::string text = chain;
    for (int i = 1; i < times; ++i) text += "," + chain;
    return text;
}

void expect_no_work_for_new_sizes(const DeviceInfo& device, const char* text, bool optimize) {
    SCOPED_TRACE(text);
    const ScratchFolder cache;
    QuickRunner runner(device, Analyser(Cache(cache.path())));
    const Chain chain = parse_chain(text);
    // Gives how many runs of the helper and how many builds the others took.
    const auto serve = [&](Size first, const std::vector<Size>& others) {
        const Pipeline pipeline(runner, chain, {first}, optimize);
        const int helper_runs = runner.helper_runs();
        const int builds = runner.builds();
        for (const Size size : others)
            EXPECT_EQ(disagreements(runner, chain, make_slopes({size}, 1), optimize), "");
        return std::pair(runner.helper_runs() - helper_runs, runner.builds() - builds);
    };
    // A GPU's tuned kernels leave an image that is no wider or taller than their radius to the plain ones.
    // Those have their halos built in, and an image that is thinner than a window cuts its halo short: there
    // is a build for each halo.
    constexpr int largest_radius = 9;
    std::vector<Size> usual;
    std::vector<Size> thin;
    for (const Size size : hundred_sizes()) {
        const bool is_thin = std::min(size.width, size.height) <= 2 * largest_radius;
        (is_thin && optimize && device.kind == DeviceInfo::gpu ? thin : usual).push_back(size);
    }
    EXPECT_EQ(serve({640, 480}, usual), std::pair(0, 0));
    EXPECT_LE(serve({1, 1}, thin).second, std::ssize(thin) / 2);
}

/// The parameter says whether to optimize.
class EitherPath : public ::testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(, EitherPath, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "optimized" : "plain"; });

TEST_P(EitherPath, AnalysesAndBuildsEachKernelOnceForAHundredSizes) {
    for (const char* text : sample_of<const char*>({chains.begin(), chains.end()}, 2))
        expect_no_work_for_new_sizes(test_device(), text, GetParam());
}

TEST(GpuKernels, AreAnalysedAndBuiltOnceForAHundredSizes) {
    if (test_device().kind == DeviceInfo::gpu) GTEST_SKIP() << "on a GPU, that is the optimized path";
    if (!runs_full_sweeps()) GTEST_SKIP() << "each thin size is a build";
    expect_no_work_for_new_sizes(test_device_as(DeviceInfo::gpu), chains[0], true);
}

TEST_P(EitherPath, StartsNoHelperOnceTheCacheIsWarm) {
    const ScratchFolder cache;
    const auto helper_runs = [&](Size size) {
        Runner runner(test_device(), Analyser(Cache(cache.path())));
        EXPECT_EQ(disagreements(runner, parse_chain(chains[0]), make_noise({size}, 1), GetParam()), "");
        return runner.helper_runs();
    };
    EXPECT_GT(helper_runs({64, 48}), 0);
    EXPECT_EQ(helper_runs({101, 67}), 0);
}

TEST_P(EitherPath, NeedsNoMoreMemoryForALongerChain) {
    EXPECT_EQ(images_for(repeated("invert", 36), GetParam()), 3);  // the input, and two that take turns
    const std::string mixed = "gaussian=2,erode=3,sobel";
    EXPECT_EQ(images_for(repeated(mixed, 10), GetParam()), images_for(repeated(mixed, 3), GetParam()));
}

TEST_P(EitherPath, GivesTheSamePixelsAsOneStageAtATime) {
    const Chain chain = parse_chain("gaussian,erode=2,gaussian,gaussian,invert,gray,gaussian,dilate,sobel");
    const Image input = make_slopes({{101, 67}}, 1);
    Image expected = input;
    for (const FilterUse& use : chain) expected = run_chain({with_own_labels(use)}, expected, GetParam());
    EXPECT_TRUE(run_chain(chain, input, GetParam()) == expected);
}

TEST_P(EitherPath, KeepsItsInputUntilAnotherIsUploaded) {
    const Chain chain = parse_chain("gaussian,invert,invert,sobel");
    Pipeline pipeline(shared_runner(), chain, {{101, 67}}, GetParam());
    for (const unsigned seed : {1, 2}) {
        const Image input = make_noise({{101, 67}}, seed);
        pipeline.upload(input);
        pipeline.enqueue();
        pipeline.enqueue();
        EXPECT_TRUE(pipeline.download() == run_chain(chain, input, GetParam()));
    }
}

TEST(Runner, DoesNotTakeAnEditedKernelForTheOneThatItKnows) {
    const Image input = make_noise({{64, 8}}, 1);
    const auto output = [&](const char* body) {
        return run_chain(Probe(kernel_with(body)).chain(), input, false);
    };
    EXPECT_TRUE(output("write_imagef(dst, p, read_imagef(src, p));") == input);
    EXPECT_TRUE(output("write_imagef(dst, p, 0);") == Image(input.info()));
}

TEST(Pipeline, RefusesAnImageOfAnotherSizeOrFormat) {
    Pipeline pipeline(shared_runner(), parse_chain("invert"), {{8, 8}}, true);
    EXPECT_THROW(pipeline.upload(Image(ImageInfo{{8, 9}})), InputError);
    EXPECT_THROW(pipeline.upload(Image({{8, 8}, Layout::rgba, Depth::u16})), InputError);
}

}  // namespace
}  // namespace pixvet
