// The words of the main diagnostics, and that doing what a `help:` line says removes the fault.

#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;

const std::string prologue(guard);
const std::string tail(fill);

/// What follows `lead` in the diagnostic's help.
std::string advice_after(const Diagnostic& found, std::string_view lead) {
    const std::size_t at = found.help.find(lead);
    if (at == std::string::npos) throw std::logic_error("unexpected help: " + found.help);
    return found.help.substr(at + lead.size());
}

/// The source with more code in front of the line that the diagnostic shows.
std::string with_before(const std::string& source, const Diagnostic& found, const std::string& code) {
    return replaced(source, found.where.text, code + "\n" + found.where.text);
}

std::string reading(std::string_view sampler, std::string_view coord) {
    return filter(prologue + "    const sampler_t s = " + std::string(sampler) +
                  ";\n    float4 v = read_imagef(src, s, " + std::string(coord) +
                  ");\n    write_imagef(dst, p, v);\n");
}

TEST(Messages, AnUnguardedWriteGetsItsGuard) {
    const Launch launch = launch_over({100, 70});
    const Diagnostic found = only(Subject(filter(fill)).check(launch), Rule::write_out_of_bounds);
    EXPECT_EQ(
        to_text(found),
        "k.cl:3:5: error: write to 'dst' at (100, 0) is outside the 100x70 image [write-out-of-bounds]\n"
        "    3 |     write_imagef(dst, p, (float4)(1));\n"
        "      |     ^\n"
        "  note: work-item (100, 0) gets here: the range 112x80 is the image rounded up to 16x16 groups\n"
        "  help: before this line, add: if (any(p >= get_image_dim(dst))) return;\n");
    EXPECT_THAT(found.witness->global_id, ElementsAre(100, 0));
    EXPECT_THAT(found.witness->coord, ElementsAre(100, 0));
    EXPECT_EQ(Subject(with_before(filter(fill), found, advice_after(found, "add: "))).verdict(launch),
              Verdict::safe);
}

TEST(Messages, TheGuardIsInTheAuthorsOwnTerms) {
    const Launch launch = launch_over({96, 64});
    for (const char* coord : {"p * 2", "(int2)(p.y, p.x)", "p.x > 5 ? p + 1 : p", "p | 64"}) {
        const std::string source =
            filter("    write_imagef(dst, " + std::string(coord) + ", (float4)(1));\n");
        const Diagnostic found = only(Subject(source).check(launch), Rule::write_out_of_bounds);
        EXPECT_EQ(Subject(with_before(source, found, advice_after(found, "add: "))).verdict(launch),
                  Verdict::safe)
            << found.help;
    }
}

TEST(Messages, AWriteBelowZeroGetsATestOfBothEnds) {
    const std::string source = filter("    write_imagef(dst, p - 1, (float4)(1));\n");
    const Launch launch = launch_over({100, 70});
    const Diagnostic found = only(Subject(source).check(launch), Rule::write_out_of_bounds);
    EXPECT_EQ(found.help, "write only if (all((p - 1) >= 0) && all((p - 1) < get_image_dim(dst)))");
    EXPECT_EQ(Subject(with_before(source, found, advice_after(found, "write only "))).verdict(launch),
              Verdict::safe);
}

TEST(Messages, AFaultInAHelperNamesTheCallAndTheArguments) {
    const std::string source =
        "void put(write_only image2d_t image, int2 at) {\n"
        "    write_imagef(image, at, (float4)(1));\n"
        "}\n" +
        filter("    if (p.x < width && p.y == 0) put(dst, p);\n", "int width");
    Launch launch = launch_over({100, 70});
    launch.arguments["width"] = int_argument(101);
    const Diagnostic found = only(Subject(source).check(launch), Rule::write_out_of_bounds);
    EXPECT_EQ(
        to_text(found),
        "k.cl:2:5: error: write to 'dst' at (100, 0) is outside the 100x70 image [write-out-of-bounds]\n"
        "    2 |     write_imagef(image, at, (float4)(1));\n"
        "      |     ^\n"
        "  note: called from line 6 of the kernel\n"
        "  note: work-item (100, 0) gets here: the range 112x80 is the image rounded up to 16x16 groups\n"
        "  note: the launch passes width=101\n"
        "  help: write only if (all(at >= 0) && all(at < get_image_dim(image)))\n");
    EXPECT_EQ(Subject(with_before(source, found, advice_after(found, "write only "))).verdict(launch),
              Verdict::safe);
}

TEST(Messages, AReadOutsideGetsAClampedCoordinate) {
    const std::string source = reading("CLK_ADDRESS_NONE | CLK_FILTER_NEAREST", "p + (int2)(1, 0)");
    const Launch launch = launch_over({100, 1});
    const Diagnostic found = only(Subject(source).check(launch), Rule::read_out_of_bounds);
    EXPECT_EQ(to_text(found),
              "k.cl:5:16: error: read of 'src' at (100, 0) is outside the 100x1 image [read-out-of-bounds]\n"
              "    5 |     float4 v = read_imagef(src, s, p + (int2)(1, 0));\n"
              "      |                ^\n"
              "  note: work-item (99, 0) gets here, in the range 112x16\n"
              "  help: read through a sampler with CLK_ADDRESS_CLAMP_TO_EDGE, or at "
              "clamp(p + (int2)(1, 0), (int2)(0), get_image_dim(src) - 1)\n");
    EXPECT_EQ(Subject(replaced(source, "p + (int2)(1, 0)", advice_after(found, "or at "))).verdict(launch),
              Verdict::safe);
    EXPECT_EQ(Subject(replaced(source, "NONE", "CLAMP_TO_EDGE")).verdict(launch), Verdict::safe);
}

TEST(Messages, ALinearReadAtTheEdgeGetsAnAddressMode) {
    const std::string source = reading("CLK_ADDRESS_NONE | CLK_FILTER_LINEAR", "(float2)(0.25f, 1.5f)");
    const Launch launch = launch_over({100, 70});
    const Diagnostic found = only(Subject(source).check(launch), Rule::read_out_of_bounds);
    EXPECT_EQ(found.message, "linear read of 'src' at (0.25, 1.5) touches a pixel outside the 100x70 image");
    EXPECT_THAT(found.witness->coord, ElementsAre(0.25, 1.5));
    EXPECT_EQ(Subject(replaced(source, "CLK_ADDRESS_NONE", advice_after(found, "such as "))).verdict(launch),
              Verdict::safe);
}

TEST(Messages, IntegerCoordinatesGetASuitableSampler) {
    const std::string sampler = "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR";
    const Launch launch = launch_over({100, 70});
    const Diagnostic found = only(Subject(reading(sampler, "p")).check(launch), Rule::sampler_integer_coords);
    EXPECT_EQ(found.message, "'src' is read at integer coordinates through a normalized and linear sampler");
    const std::string advice = advice_after(found, "use ");
    EXPECT_EQ(Subject(reading(advice.substr(0, advice.find(',')), "p")).verdict(launch), Verdict::safe);
}

TEST(Messages, AShortBufferGetsTheSizeItNeeds) {
    const Subject subject(filter(prologue + "    out[p.y * 10 + p.x] = 1;\n", "global float* out"));
    Launch launch = launch_over({10, 7});
    launch.arguments["out"] = BufferArgument{276};
    const Diagnostic found = only(subject.check(launch), Rule::buffer_out_of_bounds);
    EXPECT_EQ(found.message, "write of 4 bytes at offset 276 is outside 'out', which has 276 bytes");
    EXPECT_EQ(found.help,
              "keep the index below 69 (it is 69), or make 'out' larger: this access alone needs 280 bytes");
    EXPECT_THAT(found.witness->global_id, ElementsAre(9, 6));
    launch.arguments["out"] = BufferArgument{std::stoi(advice_after(found, "needs "))};
    EXPECT_EQ(subject.verdict(launch), Verdict::safe);
}

TEST(Messages, ASubscriptGetsItsRange) {
    const std::string source = filter("    float rows[3][3];\n    rows[0][min(p.x, 3)] = 1;\n");
    const Diagnostic found = only(Subject(source).check(launch_over({16, 16})), Rule::buffer_out_of_bounds);
    EXPECT_EQ(found.message, "subscript 3 is outside an array of 3");
    EXPECT_EQ(found.help, "keep it from 0 to 2, or make the array longer");
    EXPECT_EQ(Subject(replaced(source, "p.x, 3", "p.x, 2")).verdict(launch_over({16, 16})), Verdict::safe);
}

TEST(Messages, AnIndivisibleRangeGetsTheNextThatDivides) {
    const Subject subject(guarded_copy());
    Launch launch = launch_over({100, 70});
    launch.range->global = {100, 70, 1};
    const Diagnostic found = only(subject.check(launch), Rule::ndrange_not_divisible);
    EXPECT_EQ(found.message, "the range 100x70 is no multiple of the work-group size 16x16");
    EXPECT_EQ(found.help, "round the range up to 112x80, and guard the kernel against the extra work-items");
    launch.range->global = {112, 80, 1};
    EXPECT_EQ(subject.verdict(launch), Verdict::safe);
}

TEST(Messages, AWrongGroupSizeGetsTheRequiredOne) {
    const Subject subject("__attribute__((reqd_work_group_size(8, 8, 1)))\n" + guarded_copy());
    const Diagnostic found = only(subject.check(launch_over({100, 70})), Rule::local_size_required);
    EXPECT_EQ(found.message, "'k' requires work-groups of 8x8, but the launch has 16x16");
    EXPECT_EQ(found.help, "launch it with the local size 8x8");
    EXPECT_EQ(subject.verdict(launch_over({100, 70}, 8)), Verdict::safe);
}

TEST(Messages, AWrongChannelTypeGetsTheRightBuiltIn) {
    Launch launch = launch_over({16, 16});
    image(launch, "dst").format = parse_pixel_format("r16ui");
    const Diagnostic found = only(Subject(filter(fill)).check(launch), Rule::channel_type_mismatch);
    EXPECT_EQ(found.message, "write_imagef does not suit 'dst', whose format is r16ui");
    EXPECT_EQ(found.help, "call write_imageui, or bind 'dst' to a format such as rgba8 or rgba32f");
    EXPECT_EQ(Subject(filter("write_imageui(dst, p, (uint4)(1));")).verdict(launch), Verdict::safe);
}

TEST(Messages, AMisspelledQualifierGetsItsSpelling) {
    const Report report = Subject(replaced(guarded_copy(), "read_only", "readonly")).check({});
    const Diagnostic& found = report.diagnostics.at(0);
    EXPECT_EQ(found.rule, Rule::compile_error);
    EXPECT_EQ(found.where.column, 15);
    EXPECT_EQ(found.help, "did you mean 'read_only'?");
}

TEST(Messages, AnUncoveredOutputNamesAMissingPixel) {
    Launch launch = launch_over({100, 70});
    launch.range->global[1] = 64;
    const Report report = Subject(guarded_copy()).check(launch);
    EXPECT_EQ(only(report, Rule::output_not_covered).message,
              "pixel (0, 69) of the 100x70 image 'dst' is never written");
    EXPECT_EQ(report.verdict(), Verdict::safe);
}

TEST(Messages, AnUnprovenWriteSaysWhatItDependsOn) {
    Launch launch = launch_over({100, 70});
    launch.arguments["table"] = BufferArgument{4};
    launch.is_written_back = true;  // so that the sum wraps
    const std::string pattern =
        filter(prologue + "    int unset;\n    p.x += SHIFT;\n" + tail, "global int* table, int shift");
    for (const auto& [shift, reason] : {std::pair{"(int)read_imagef(src, p).x", "it depends on pixel values"},
                                        {"table[0]", "it depends on a value read from memory"},
                                        {"unset", "it depends on a variable that may not have been set"},
                                        {"shift", "the launch does not give 'shift'"}}) {
        const std::string source = replaced(pattern, "SHIFT", shift);
        const Diagnostic found = only(Subject(source).check(launch), Rule::unproven_access);
        EXPECT_EQ(found.message,
                  std::string("cannot prove that the write to 'dst' stays inside the image: ") + reason);
        EXPECT_EQ(Subject(with_before(source, found, advice_after(found, "write only "))).verdict(launch),
                  Verdict::safe);
    }
}

TEST(Messages, TheCaretAllowsForTabsAndWideCharacters) {
    const Report report = Subject(filter("\t/* \u00e9 */" + tail)).check(launch_over({100, 70}));
    EXPECT_THAT(text_of(report), ::testing::HasSubstr("\n      | \t" + std::string(11, ' ') + "^\n"));
}

}  // namespace
}  // namespace pixvet::testing
