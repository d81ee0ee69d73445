// What a plugin's plan declares in place of kernels.

#include <gmock/gmock.h>

#include <pixvet/kit.hpp>

#include "image/convert.hpp"
#include "image/noise.hpp"
#include "runtime/schedule.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Declarer : Filter {
    explicit Declarer(std::function<void(Plan&)> declare) : add_passes(std::move(declare)) {}

    std::function<void(Plan&)> add_passes;
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};

    void plan(Plan& plan) const override { add_passes(plan); }
    void reference(Reference& /*r*/) const override { throw InputError("it has no reference"); }
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

/// A plugin with no kernel files.
Chain declaring(std::function<void(Plan&)> declare) {
    static const KernelFiles none;
    Registry registry;
    registry.add({"mine", "A test", std::make_shared<Declarer>(std::move(declare)), &none, "mine.so"});
    return parse_chain("mine", registry);
}

TEST(DeclaredOperations, GetTheKernelsOfTheBuiltInFilters) {
    const ImageInfo info{{67, 23}, Layout::rgb};
    const Chain mine = declaring([&](Plan& plan) {
        const Temporary eroded = plan.temporary(info);
        plan.reduce(WindowExtreme{3, 3, false}, Border::replicate).bind("dst", eroded);
        plan.reduce(WindowMedian{3}, Border::replicate).bind("src", eroded);
    });
    const Image input = make_noise(info, 1);
    EXPECT_TRUE(run_chain(mine, input, true) == run_chain(parse_chain("erode=3,median=3"), input, false));
    const Schedule schedule = make_schedule(shared_runner(), mine, {info}, {});
    ASSERT_EQ(schedule.stages.at(0).launches.size(), 2U);
    for (const WrittenLaunch& launch : schedule.stages[0].launches) EXPECT_NE(launch.tuned, nullptr);
}

TEST(DeclaredOperations, TakeWindowsThatNoBuiltInFilterHas) {
    const Image input =
        image_of({{4, 2}, Layout::gray}, std::vector<std::uint8_t>{10, 50, 20, 0, 1, 2, 4, 8});
    const auto after = [&](const auto& window, bool optimize) {
        return code_values(run_chain(declaring([&](Plan& plan) { plan.reduce(window, Border::replicate); }),
                                     input, optimize));
    };
    for (const bool optimize : {false, true}) {
        EXPECT_THAT(after(WindowExtreme{3, 1, true}, optimize), ElementsAre(50, 50, 50, 20, 2, 4, 8, 8));
        EXPECT_THAT(after(WindowExtreme{1, 2, false}, optimize), ElementsAre(10, 50, 20, 0, 1, 2, 4, 0));
        EXPECT_THAT(after(WindowSum{{1, -1}, {1}, WindowSum::absolute}, optimize),
                    ElementsAre(0, 40, 30, 20, 0, 1, 2, 4));
        EXPECT_THAT(after(WindowSum{{1, -2, 1}, {1}, WindowSum::absolute}, optimize),
                    ElementsAre(40, 70, 10, 20, 1, 1, 2, 4));
    }
}

TEST(DeclaredOperations, NameWhatIsWrongWithThem) {
    const auto expect_error = [](const std::function<void(Plan&)>& declare, const std::string& words) {
        EXPECT_THAT(
            [&] {
                run_chain(declaring(declare), make_noise({{8, 4}}, 1), true);
            },
            ThrowsMessage<Error>(HasSubstr(words)));
    };
    expect_error([](Plan& plan) { plan.reduce(WindowMedian{4}, Border::wrap); }, "must be odd");
    expect_error(
        [](Plan& plan) {
            plan.reduce(WindowExtreme{0, 3}, Border::wrap);
        },
        "is 0, and must be from 1");
    expect_error(
        [](Plan& plan) {
            plan.reduce(WindowSum{{1}, {}}, Border::wrap);
        },
        "a count of weights is 0");
    expect_error([](Plan& plan) { plan.resample({}, {}); }, "taps need a result");
    expect_error([](Plan& plan) { plan.flip({.transposes = true}); }, "declared operation gives 4x8");
}

}  // namespace
}  // namespace pixvet::testing
