// By default the driver gets text that is written back from the IR, in which nothing is undefined.

#include <gmock/gmock.h>

#include "image/noise.hpp"
#include "lookup.hpp"
#include "runtime/notices.hpp"
#include "testing/chains.hpp"
#include "testing/own_kernels.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class WrittenBack : public ::testing::Test {
protected:
    static constexpr Size size{64, 48};

    static std::string from_case(const std::string& name) {
        return "kernel=file=tests/cases/undefined/" + name + ".cl";
    }

    Image filtered(const std::string& chain, bool optimize = true) const {
        return run_chain(parse_chain(chain), input, optimize);
    }

    static Schedule scheduled(const std::string& chain, bool optimize) {
        return make_schedule(shared_runner(), parse_chain(chain), {ImageInfo{size}}, {optimize});
    }

    static std::string text_for_driver(const std::string& chain, bool optimize) {
        const Schedule schedule = scheduled(chain, optimize);
        return shared_runner().program_for(schedule.stages.at(0).launches.at(0).checked).resolved;
    }

    /// The number of pixels whose red differs from what `expected` gives for their place.
    static int wrong_reds(const Image& image, const std::function<int(int, int)>& expected) {
        int wrong = 0;
        for (int y = 0; y < size.height; ++y)
            for (int x = 0; x < size.width; ++x) wrong += channel(image, x, y, 0) != expected(x, y) ? 1 : 0;
        return wrong;
    }

    static int channel(const Image& image, int x, int y, int index) {
        return std::to_integer<int>(image.row(y)[4 * x + index]);
    }

    const Image input = make_noise({size}, 1);
    OwnKernels own;
};

TEST_F(WrittenBack, OverflowWrapsWhetherOrNotTheRunIsOptimised) {
    const auto label = [&](int x, int y) {
        const auto of = [&](int index) {
            return static_cast<std::uint32_t>(channel(input, x & ~1, y & ~1, index));
        };
        const auto hash = static_cast<std::int32_t>(of(0) * 73856093 + of(1) * 19349663 + of(2) * 83492791);
        return std::array{0, 51, 255}[(hash % 3 + 3) % 3];
    };
    for (const bool optimize : {true, false})
        EXPECT_EQ(
            wrong_reds(filtered(from_case("hash_overflow") + ":palette=0|0.2|1:n=3:group=16x16", optimize),
                       label),
            0);
}

TEST_F(WrittenBack, WarnsOfAnOverflowOnlyWhereTheAuthorsTextWasAskedFor) {
    const std::string chain = from_case("hash_overflow") + ":palette=0|0.2|1:n=3:group=16x16";
    EXPECT_TRUE(notices_of(scheduled(chain, true)).empty());
    EXPECT_THAT(to_text(notices_of(scheduled(chain, false)).at(0).note), HasSubstr("[signed-overflow]"));
}

TEST_F(WrittenBack, LocalMemoryStartsAsZeroInEveryGroupAndRun) {
    const auto in_bin = [&](int x, int y) {
        const auto bin = [&](int u, int v) { return static_cast<int>(channel(input, u, v, 1) / 17); };
        int count = 0;
        for (int i = 0; i < 256; ++i)
            count += bin(x / 16 * 16 + i % 16, y / 16 * 16 + i / 16) == bin(x, y) ? 1 : 0;
        return count;
    };
    const std::string chain = own.file_with(R"(
        kernel void k(read_only image2d_t src, write_only image2d_t dst, local int* more, local uchar* odd) {
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            local int count[16];
            const int bin = convert_uchar_sat_rte(read_imagef(src, p).y * 255) / 17;
            atomic_inc(p.x & 1 ? &count[bin] : &more[bin]);
            barrier(CLK_LOCAL_MEM_FENCE);
            write_imagef(dst, p, (count[bin] + more[bin] + odd[p.x % 3]) / 255.0f);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (get_local_id(0) + get_local_id(1) == 0) odd[2] = 9;
        })") + ":group=16x16:more=16:odd=3";
    for (int run = 0; run < 2; ++run) EXPECT_EQ(wrong_reds(filtered(chain), in_bin), 0);
}

TEST_F(WrittenBack, UnsetVariablesAreZeroAndAZeroDivisorIsOne) {
    const std::string body = R"(
        int few[5], one;
        if (p.x < 5) few[p.x] = one = 3;
        const int divisor = read_imagef(src, p).x > 2 ? 5 : 0;
        write_imagef(dst, p, (few[p.y % 5] + one + 7 / divisor + (INT_MIN + divisor) % (divisor - 1)) / 255.0f);)";
    const auto expected = [](int x, int y) { return 7 + (x < 5 ? 3 : 0) + (x == y % 5 ? 3 : 0); };
    EXPECT_EQ(wrong_reds(filtered(own.kernel("", body)), expected), 0);
    // The local id keeps this one from being lowered.
    EXPECT_EQ(wrong_reds(filtered(own.kernel("", "if (get_local_id(0) > 999) return;" + body)), expected), 0);
}

TEST_F(WrittenBack, ATableOfStructsWithThreeLanesIsRight) {
    const std::string chain = own.file_with(R"(
        typedef struct { float3 colour; uchar alpha; } Entry;
        constant Entry table[3] = {{(float3)(0, 0, 0), 5}, {(float3)(0, 0.2f, 0), 6}, {(float3)(1, 0.4f, 1), 7}};
        kernel void k(read_only image2d_t src, write_only image2d_t dst) {
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            const int i = (p.x + get_local_id(0) / 999) % 3;
            write_imagef(dst, p, table[i].colour.y + table[i].alpha / 255.0f);
        })");
    for (const bool optimize : {true, false})
        EXPECT_EQ(wrong_reds(filtered(chain, optimize), [](int x, int) { return 5 + x % 3 * 52; }), 0);
}

TEST_F(WrittenBack, OnlyARunThatIsNotOptimisedGetsTheAuthorsText) {
    const std::string chain =
        own.kernel("", "const float mine = get_local_id(0); write_imagef(dst, p, mine);");
    EXPECT_THAT(text_for_driver(chain, true), Not(HasSubstr("mine")));
    EXPECT_THAT(text_for_driver(chain, false), HasSubstr("mine"));
}

TEST_F(WrittenBack, AKernelThatCannotBeWrittenIsHeldToTheRulesForItsOwnText) {
    const auto chain = [&](const std::string& type) {
        return own.kernel("", R"(
            typedef int Many __attribute__((vector_size(128)));
            Many mine;
            mine[3] = get_local_id(0);
            const float table[3] = {0, 0.5f, 1};
            const )" + type + R"( red = convert_uchar_sat(read_imagef(src, p).x * 255);
            write_imagef(dst, p, table[(uint)(red * 73856093) % 3] + mine[3]);)");
    };
    EXPECT_THAT(text_for_driver(chain("uint"), true), HasSubstr("mine"));
    EXPECT_THAT(refusal_from([&] { scheduled(chain("int"), true); }),
                AllOf(HasSubstr("[signed-overflow]"), HasSubstr("cannot write a value")));
}

}  // namespace
}  // namespace pixvet::testing
