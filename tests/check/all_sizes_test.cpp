#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Report for_all_sizes(const std::string& source, const Launch& given = {}) {
    return Subject(source).checker().check_all_sizes(given);
}

std::string guarded_by(const std::string& width, const std::string& height) {
    return filter("    if (p.x >= " + width + " || p.y >= " + height + ") return;\n" + std::string(copy),
                  "int " + width + ", int " + height);
}

TEST(AllSizes, AGuardedKernelTakesAnyRoundedUpRange) {
    const Report report = for_all_sizes(guarded_copy());
    EXPECT_EQ(text_of(report), "");
    EXPECT_EQ(report.needs, RangeNeed::any_rounded_up);
    EXPECT_THAT(report.assumptions, Contains("'src' has the size of 'dst'"));
}

TEST(AllSizes, AnUnguardedKernelIsSafeButNeedsAnExactRange) {
    const Report report = for_all_sizes(filter(copy));
    EXPECT_EQ(report.verdict(), Verdict::safe);
    EXPECT_EQ(report.needs, RangeNeed::exact_size);
    ASSERT_TRUE(report.has(Rule::missing_guard));
    EXPECT_THAT(text_of(report),
                HasSubstr("for example, the read of 'src' at (100, 0) is outside the 100x70 image"));
}

TEST(AllSizes, AZeroDivisorOfSomeWorkItemIsADoubt) {
    const auto dividing = [](const std::string& by) {
        return for_all_sizes("kernel void k(global int* o) { int i = get_global_id(0); o[i] = 100 / (" + by +
                             "); }");
    };
    EXPECT_EQ(dividing("i - 5").verdict(), Verdict::unproven);
    EXPECT_TRUE(dividing("i - 5").has(Rule::division_by_zero));
    EXPECT_EQ(dividing("i + 5").verdict(), Verdict::safe);
}

TEST(AllSizes, FindsTheElementThatARequiredGroupLeavesUnset) {
    const Report report = for_all_sizes(R"(
        __attribute__((reqd_work_group_size(16, 1, 1))) kernel void k(global int* o) {
            local int t[17];
            int l = get_local_id(0);
            t[l] = l;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (t[l + 1]) o[get_global_id(0)] = 1;
        })");
    EXPECT_TRUE(report.has(Rule::uninitialized_value)) << text_of(report);
}

TEST(AllSizes, PrintfIsSafeOnlyIfEachStringIsALiteral) {
    const auto verdict = [](const std::string& arguments) {
        return for_all_sizes("kernel void k(global char* p, int i) { printf(" + arguments + "); }").verdict();
    };
    for (const char* right :
         {R"("%d%% %5.2f %v2hld %s", i, 1.0f, (int2)i, "a")", R"("%%s %d", get_global_id(0))"})
        EXPECT_EQ(verdict(right), Verdict::safe) << right;
    for (const char* wrong :
         {R"("%s", i)", R"("%-8s", p)", R"("%s")", R"("%f %s", i, "a")", R"("%v4hld %s", i, "a")"})
        EXPECT_NE(verdict(wrong), Verdict::safe) << wrong;
}

TEST(AllSizes, AGuardThatIsOneOffCountsAsMissing) {
    const Report report =
        for_all_sizes(filter("    if (any(p > get_image_dim(dst))) return;\n" + std::string(copy)));
    EXPECT_TRUE(report.has(Rule::missing_guard));
}

TEST(AllSizes, AKernelThatAsksForTheRangeNeedsAnExactOne) {
    const Report report = for_all_sizes(
        filter(std::string(guard) + "write_imagef(dst, p, read_imagef(src, p) / get_global_size(0));"));
    EXPECT_EQ(text_of(report), "");
    EXPECT_EQ(report.needs, RangeNeed::exact_size);
}

TEST(AllSizes, ArgumentsNamedAsTheOutputsSizeAreTakenForIt) {
    for (const auto& [width, height] : {std::pair{"width", "height"},
                                        {"w", "h"},
                                        {"cols", "rows"},
                                        {"dstWidth", "dstHeight"},
                                        {"width_out", "height_out"}}) {
        const Report report = for_all_sizes(guarded_by(width, height));
        EXPECT_EQ(text_of(report), "") << width;
        EXPECT_THAT(report.assumptions,
                    Contains(std::string("'") + width + "' and '" + height + "' are the size of 'dst'"));
    }
}

TEST(AllSizes, OtherArgumentsAreNotTakenForTheOutputsSize) {
    EXPECT_THAT(for_all_sizes(guarded_by("tile_width", "tile_height")).requirements,
                Contains("get_image_width(dst) >= tile_width"));
    EXPECT_TRUE(for_all_sizes(guarded_by("src_width", "src_height")).has(Rule::missing_guard));
}

TEST(AllSizes, ABareWidthIsTheInputsIfTheOutputHasItsOwn) {
    const std::string resize =
        filter("if (p.x >= W || p.y >= H) return;\n" + std::string(fill) +
                   "read_imagef(src, (int2)(0)); (void)(width + height + out_width + out_height);",
               "int width, int height, int out_width, int out_height");
    EXPECT_EQ(text_of(for_all_sizes(replaced(replaced(resize, "W", "out_width"), "H", "out_height"))), "");
    EXPECT_TRUE(
        for_all_sizes(replaced(replaced(resize, "W", "width"), "H", "height")).has(Rule::missing_guard));
}

TEST(AllSizes, NoFormatIsAssumedToSuitTwoKindsOfBuiltIn) {
    EXPECT_EQ(
        for_all_sizes(filter(std::string(guard) + std::string(copy) + "write_imageui(dst, p, 0);")).verdict(),
        Verdict::unproven);
}

TEST(AllSizes, ARaceThatRestsOnAnAssumptionIsNoError) {
    const auto racing = [](const std::string& when) {
        return for_all_sizes(
            "__attribute__((reqd_work_group_size(8, 8, 1)))\n" +
            filter("local int t[1]; if (" + when + ") t[0] = p.x;\n" + std::string(guard) + std::string(copy),
                   "int width, int height"));
    };
    EXPECT_EQ(racing("width == get_image_width(dst)").verdict(), Verdict::unproven);
    EXPECT_EQ(racing("width > 0").verdict(), Verdict::unsafe);
}

TEST(AllSizes, NothingIsAssumedOfAnArgumentThatIsGiven) {
    const Report report =
        for_all_sizes(guarded_by("width", "height"), {.arguments = {{"width", int_argument(50)}}});
    EXPECT_THAT(report.requirements, Contains("get_image_width(dst) >= 50"));
}

TEST(AllSizes, AnInputWithASizeOfItsOwnMayBeSmallerThanTheOutput) {
    EXPECT_THAT(for_all_sizes(guarded_copy("int in_width, int in_height")).requirements,
                Contains("get_image_width(src) >= get_image_width(dst)"));
}

TEST(AllSizes, AFaultThatNoLaunchAvoidsIsAnErrorEvenBehindAGuard) {
    const Report report = for_all_sizes(replaced(guarded_by("width", "height"), "(src, p)", "(src, p - 1)"));
    EXPECT_EQ(only(report, Rule::read_out_of_bounds).witness->coord, (std::vector<double>{-1, -1}));
}

TEST(AllSizes, AFaultThatALargerInputAvoidsIsNoError) {
    for (const std::string at : {"p + 1", "get_image_dim(dst)"}) {
        const Report report = for_all_sizes(replaced(guarded_copy(), "(src, p)", "(src, " + at + ")"));
        EXPECT_THAT(errors(report), IsEmpty());
        EXPECT_THAT(only(report, Rule::unproven_access).message, HasSubstr("is outside the 100x70 image"));
    }
}

TEST(AllSizes, AFaultAtSomeSizesOnlyIsNotSafe) {
    const std::string odd = "if (get_image_width(dst) == 4099) write_imagef(dst, (int2)(-1), 0);\n";
    EXPECT_EQ(for_all_sizes(filter(std::string(guard) + odd + std::string(copy))).verdict(),
              Verdict::unproven);
    EXPECT_EQ(for_all_sizes(replaced(guarded_copy(), "(src, p)", "(src, p | 1)")).verdict(),
              Verdict::unproven);
}

TEST(AllSizes, AWrongSamplerIsAnError) {
    EXPECT_TRUE(for_all_sizes(replaced(guarded_by("w", "h"), "(src, p)",
                                       "(src, CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP, p)"))
                    .has(Rule::sampler_integer_coords));
}

TEST(AllSizes, AFormatIsAssumedToSuitOnlyIfItIsNotGiven) {
    const ImageArgument integers{.format = parse_pixel_format("rgba8ui")};
    EXPECT_TRUE(for_all_sizes(guarded_copy(), {.arguments = {{"src", integers}, {"dst", integers}}})
                    .has(Rule::channel_type_mismatch));
}

TEST(AllSizes, AGuardIsMissedEvenIfTheBuffersSizeIsDerived) {
    const std::string guarded = R"(kernel void k(global float* b, int width, int height) {
        int x = get_global_id(0), y = get_global_id(1);
        if (x >= width || y >= height) return;
        b[y * width + x] += 1;
        b[y * width + x] *= 2;
    })";
    const Report report = for_all_sizes(guarded);
    EXPECT_EQ(report.verdict(), Verdict::safe);
    EXPECT_FALSE(report.has(Rule::missing_guard));
    EXPECT_TRUE(for_all_sizes(replaced(guarded, "return;", ";")).has(Rule::missing_guard));
}

TEST(Fixes, RepeatACoordinateOnlyIfThatIsHarmless) {
    const auto help = [](const std::string& body) {
        return only(Subject(filter(body)).check(launch_over({100, 70})), Rule::write_out_of_bounds).help;
    };
    EXPECT_THAT(help("write_imagef(dst, (int2)(p.x), 0);"),
                HasSubstr("any((int2)(p.x) >= get_image_dim(dst))"));
    for (const std::string body : {"int x = p.x; write_imagef(dst, (int2)(x++, 0), 0);",
                                   "write_imagef(dst, (int2)(p.x, // why\n0), 0);"})
        EXPECT_EQ(help(body), "write only if the coordinate is from 0 to below get_image_dim(dst)");
}

}  // namespace
}  // namespace pixvet::testing
