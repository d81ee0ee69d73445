#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAreArray;

Report with_no_launch(const std::string& source) {
    return Subject(source).checker().check_all_sizes({});
}

/// A kernel whose ids are `x` and `y`.
std::string planar(const std::string& parameters, const std::string& body) {
    return "kernel void k(" + parameters +
           ") {\n    const int x = get_global_id(0), y = get_global_id(1);\n" + body + "\n}";
}

std::string linear(const std::string& parameters, const std::string& body) {
    return "kernel void k(" + parameters + ") {\n    const int i = get_global_id(0);\n" + body + "\n}";
}

/// As contracts, they leave nothing to derive.
void expect_to_require(const std::string& source, const std::vector<std::string>& requirements) {
    const Report report = with_no_launch(source);
    EXPECT_EQ(report.verdict(), Verdict::safe) << source << '\n' << text_of(report);
    EXPECT_THAT(report.requirements, UnorderedElementsAreArray(requirements)) << source;
    std::string contracts;
    for (const std::string& requirement : report.requirements)
        contracts += "// pixvet: require " + requirement + '\n';
    const Report stated = with_no_launch(contracts + source);
    EXPECT_EQ(stated.verdict(), Verdict::safe) << contracts << source << '\n' << text_of(stated);
    EXPECT_EQ(stated.requirements, std::vector<std::string>{}) << contracts << source;
}

void expect_a_doubt(const std::string& source) {
    EXPECT_NE(with_no_launch(source).verdict(), Verdict::safe) << source;
}

TEST(Requires, TheSizesOfBuffers) {
    expect_to_require(planar("global float4* out, int width, int height",
                             "if (x < width && y < height) out[y * width + x] = 0;"),
                      {"bytes(out) >= 16 * width * height"});
    expect_to_require(linear("global int* out", "out[i] = i;"), {"bytes(out) >= 4 * get_global_size(0)"});
    expect_to_require(linear("global int* out, int n", "if (i <= n) out[i] = i;"),
                      {"bytes(out) >= 4 * (n + 1)"});
    expect_to_require(
        linear("global int* out, int n", "for (int j = i; j < n; j += get_global_size(0)) out[j] = j;"),
        {"bytes(out) >= 4 * n"});
    expect_to_require(linear("global char* out, int n", "if (2 * i < n) out[i] = i;"),
                      {"bytes(out) >= (n - 1) / 2 + 1"});
}

TEST(Requires, ASignedCountThatIsComparedWithoutItsSignNotToBeNegative) {
    expect_to_require(
        "kernel void k(global int* out, int n) { if (get_global_id(0) < n) out[get_global_id(0)] = 0; }",
        {"n >= 0", "bytes(out) >= 4 * n"});
}

TEST(Requires, AStrideThatKeepsRowsApartAndAligned) {
    expect_to_require(planar("global uchar* out, int step, int cols, int rows",
                             "if (x < cols && y < rows) *(global int*)(out + mad24(y, step, 4 * x)) = x;"),
                      {"step % 4 == 0", "step >= 4 * cols", "bytes(out) >= step * rows + 4 * cols - step"});
}

TEST(Requires, TheRangeOfAnArgumentThatIndexesAnArray) {
    expect_to_require(
        linear("global int* out, int n", "int a[8]; for (int j = 0; j < n; ++j) a[j] = j; out[i] = 0;"),
        {"n <= 8", "bytes(out) >= 4 * get_global_size(0)"});
}

TEST(Requires, ABufferOnlyInTheModeThatUsesIt) {
    expect_to_require(linear("global int* out, global const int* mask, int masked, int n",
                             "if (i >= n) return; out[i] = 0; if (masked) out[i] = mask[i];"),
                      {"bytes(out) >= 4 * n", "masked == 0 || bytes(mask) >= 4 * n"});
}

TEST(Requires, LocalMemoryForAGroupAndAGroupForLocalMemory) {
    const std::string reduction = R"(
        const int l = get_local_id(0);
        t[l] = in[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
            if (l < s) t[l] += t[l + s];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        if (l == 0) out[get_group_id(0)] = t[0];)";
    const std::string buffers = "global const int* in, global int* out";
    const std::vector<std::string> both{"bytes(in) >= 4 * get_global_size(0)",
                                        "bytes(out) >= 4 * get_num_groups(0)"};
    expect_to_require(linear(buffers + ", local int* t", reduction),
                      {both[0], both[1], "bytes(t) >= 4 * get_local_size(0)"});
    expect_to_require(linear(buffers, "local int t[256];" + reduction),
                      {both[0], both[1], "get_local_size(0) <= 256"});
    expect_a_doubt(linear(buffers + ", local int* t",
                          replaced(reduction, "];\n            barrier(CLK_LOCAL_MEM_FENCE);", "];")));
    expect_a_doubt(linear(buffers + ", local int* t", replaced(reduction, "l < s", "l <= s")));
}

TEST(Requires, ARangeThatIsAFractionOfTheImage) {
    expect_to_require(
        planar("write_only image2d_t dst",
               "for (int j = 0; j < 4; ++j) write_imagef(dst, (int2)(4 * x + j, y), 0);"),
        {"get_image_width(dst) >= 4 * get_global_size(0)", "get_image_height(dst) >= get_global_size(1)"});
}

TEST(Requires, AFormatWhoseValuesFitATable) {
    expect_to_require(filter(std::string(guard) + "write_imagef(dst, p, table[read_imageui(src, p).x]);",
                             "constant float* table"),
                      {"get_image_channel_data_type(src) == CLK_UNSIGNED_INT8", "bytes(table) >= 1024"});
}

TEST(Requires, MembersOfAStruct) {
    const Report report = with_no_launch("typedef struct { float gain; int2 size; } S;\n" +
                                         linear("S s, global int* out", "if (i < s.size.y) out[i] = 0;"));
    EXPECT_EQ(report.requirements, std::vector<std::string>{"bytes(out) >= 4 * s.size.y"});
}

TEST(Requires, NothingThatOnlyAnEmptyLaunchMeets) {
    expect_a_doubt(linear("global int* out", "out[0] = i;"));
    expect_a_doubt(linear("global int* out, int radius", "out[i - radius * radius] = 0;"));
    expect_a_doubt(linear("global int* out, global const int* at", "out[at[i]] = 0;"));
    expect_a_doubt(planar("global int* out, int width, int height",
                          "if (x <= width && y < height) out[y * width + x] = x;"));
    expect_a_doubt(linear("global int* out", "out[i * 2654435761u] = i;"));
}

TEST(Requires, NothingThatHidesARaceAcrossIterationsWithoutABarrier) {
    for (const std::string body : {"t[(k + 1) * s + l] = k; if (k & 1) continue; v += t[k * s + s - 1 - l]; "
                                   "barrier(CLK_LOCAL_MEM_FENCE);",
                                   "if (k % 4 == 0) { barrier(CLK_LOCAL_MEM_FENCE); t[(k + 1) * s + l] = k; "
                                   "} v += t[k * s + s - 1 - l];"})
        expect_a_doubt(linear("global int* out, local int* t, int n",
                              "int l = get_local_id(0), s = get_local_size(0), v = 0;"
                              "for (int k = 0; k < n; ++k) {" +
                                  body + "} out[i] = v;"));
}

TEST(Requires, NothingOfAValueThatEachWorkItemReadsFromItsOwnBuffer) {
    expect_a_doubt(linear("global int* out, global const uchar* p, global const uchar* q",
                          "out[i + (i & 1 ? p : q)[0]] = i;"));
}

TEST(Requires, NoEndToAnOverflowThatTheArgumentsDoNotCause) {
    for (const std::string test : {"k < 200000", "k < d[0]", "k * k / 9 != d[0]", "k / 3 != 70000"})
        expect_a_doubt(linear("global int* out, global const uint* d, int n",
                              "for (uint k = 0; " + test +
                                  "; ++k) if ((int)(k * 32768) < n) atomic_inc(out + (int)(k * 32768));"));
}

TEST(Requires, NoDivisorOfOneForANegativeRemainder) {
    expect_a_doubt(linear("global int* out, global const int* d, int n", "atomic_inc(out + d[i] % n);"));
}

TEST(Contracts, AreHeldAgainstALaunch) {
    const Subject subject("// pixvet: require n % 4 == 0 && gain > 0.5f\n" +
                          linear("int n, float gain", "(void)n; (void)gain;"));
    const auto report = [&](int n) {
        return subject.check(
            {.arguments = {{"n", int_argument(n)}, {"gain", NumberArgument{{float32}, {0x3F800000}}}},
             .range = NDRange{}});
    };
    EXPECT_EQ(text_of(report(8)), "");
    EXPECT_THAT(to_text(only(report(6), Rule::contract_violation)),
                AllOf(HasSubstr("k.cl:1:"), HasSubstr("n is 6")));
}

TEST(Contracts, ComputeWithoutOverflow) {
    const Subject subject("// pixvet: require bytes(out) >= 16 * n * n\n" +
                          linear("global int* out, int n", "(void)n;"));
    EXPECT_TRUE(subject
                    .check({.arguments = {{"n", int_argument(1 << 14)}, {"out", BufferArgument{64}}},
                            .range = NDRange{}})
                    .has(Rule::contract_violation));
}

TEST(Contracts, ThatNoLaunchMeetsProveNothing) {
    EXPECT_TRUE(with_no_launch("// pixvet: require n > 4 && n < 2\n" +
                               linear("global int* out, int n", "out[i - n] = 0;"))
                    .has(Rule::contract_violation));
}

TEST(Contracts, ReplaceTheAssumptionThatImagesAreAlike) {
    const Report report = with_no_launch(
        "// pixvet: require 2 * get_image_width(src) == get_image_width(dst)\n" + guarded_copy());
    EXPECT_NE(report.verdict(), Verdict::safe);
}

TEST(Contracts, ThatCannotBeReadAreErrorsOnTheirOwnLine) {
    for (const auto& [text, message] : {std::pair{"m > 0", "undeclared identifier 'm'"},
                                        {"out[0] > 0", "cannot use 'out'"},
                                        {"n >", "expected expression"}}) {
        const Diagnostic error = only(with_no_launch(std::string("\n// pixvet: require ") + text + '\n' +
                                                     linear("global int* out, int n", "out[i] = n;")),
                                      Rule::compile_error);
        EXPECT_THAT(error.message, HasSubstr(message));
        EXPECT_EQ(error.where.line, 2);
    }
    EXPECT_THAT(text_of(with_no_launch(linear("", "") + "\n// pixvet: require 1\n")),
                HasSubstr("no kernel follows this contract"));
}

TEST(Causes, AreEachReportedOnce) {
    const Report sampled = with_no_launch(filter(
        std::string(guard) + "write_imagef(dst, p, read_imagef(src, s, p) +\n read_imagef(src, s, p + 1));",
        "sampler_t s"));
    EXPECT_THAT(to_text(only(sampled, Rule::unproven_access)),
                AllOf(HasSubstr("--sampler s="), HasSubstr("leaves line 5 in doubt")));
    const Report indexed = with_no_launch(linear("global const int* at, global int* a, global int* b",
                                                 "int j = at[i];\natomic_inc(a + j);\natomic_inc(b + j);"));
    EXPECT_THAT(only(indexed, Rule::unproven_access).message, HasSubstr("a value read from memory"));
}

TEST(Causes, NameAGuardThatIsOffByOne) {
    const Subject subject(filter(
        "    if (p.x > get_image_width(dst) || p.y >= get_image_height(dst)) return;\n" + std::string(fill)));
    EXPECT_THAT(only(subject.check(launch_over({100, 70})), Rule::write_out_of_bounds).help,
                HasSubstr("lets 100 itself through"));
}

}  // namespace
}  // namespace pixvet::testing
