// What the runner does for a filter that is not built in, whose outputs no test has held to the rules.

#include <gmock/gmock.h>

#include "image/noise.hpp"
#include "planned.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;

void launch_first(Plan& plan, const Planned& filter) {
    plan.launch(filter.first);
}

Chain as_plugin(const WithFilter& filter, std::string_view text = "planned") {
    Chain chain = filter.chain(text);
    for (FilterUse& use : chain) {
        if (use.entry->name != "planned") continue;
        FilterEntry entry = *use.entry;
        entry.plugin = "planned.so";
        use.entry = std::make_shared<FilterEntry>(entry);
    }
    return chain;
}

bool is_filled(const Chain& chain) {
    const Schedule schedule =
        make_schedule(shared_runner(), chain, {{{37, 23}, Layout::rgba, Depth::u8}}, {});
    return std::ranges::any_of(schedule.stages.at(0).steps,
                               [](const Step& step) { return std::holds_alternative<Fill>(step); });
}

WithFilter to_image(const std::string& body) {
    return {"kernel void first(PORTS, int width, int height) { const int2 p = P; " + body + " }",
            launch_first};
}

WithFilter to_buffer(const std::string& type, const std::string& body) {
    return {"kernel void first(read_only image2d_t src, global " + type +
                "* dst, int dst_pitch, int width, int height) { const int2 p = P;"
                "if (p.x >= width || p.y >= height) return; const int i = p.y * (dst_pitch / 4) + p.x; " +
                body + " }",
            launch_first};
}

const std::string bright_only = "if (read_imagef(src, p).x > 0.5f) write_imagef(dst, p, 1);";

TEST(PluginOutput, IsNotClearedIfEachWorkItemWritesItsOwnPixel) {
    for (const char* body :
         {"write_imagef(dst, p, read_imagef(src, p));",
          "if (any(p >= get_image_dim(dst))) return; write_imagef(dst, p, read_imagef(src, p));",
          "if (p.x < width && p.y < height) write_imagef(dst, p, read_imagef(src, p));",
          "if (p.x >= width || p.y >= height) return; float4 v = 0; for (int x = 0; x < width; ++x) v += "
          "read_imagef(src, (int2)(x, p.y)); write_imagef(dst, p, v);",
          "if (p.x >= width || p.y >= height) return; if (read_imagef(src, p).x > 0.5f) { write_imagef(dst, "
          "p, "
          "1); return; } write_imagef(dst, p, 0);"})
        EXPECT_FALSE(is_filled(as_plugin(to_image(body)))) << body;
    EXPECT_FALSE(is_filled(as_plugin(to_buffer("uchar4", "dst[i] = 7;"))));
}

TEST(PluginOutput, IsClearedIfAPixelMayBeLeftOrRead) {
    for (const std::string& body :
         {bright_only, std::string("if (p.x != 7 || p.y != 5) write_imagef(dst, p, 1);"),
          std::string("write_imagef(dst, (int2)(p.x == 7 ? 8 : p.x, p.y), 1);"),
          std::string("for (int x = 0; x < width; ++x) if (read_imagef(src, (int2)(x, p.y)).x > 0.5f) return;"
                      "write_imagef(dst, p, 1);")})
        EXPECT_TRUE(is_filled(as_plugin(to_image(body)))) << body;
    for (const char* body :
         {"dst[i] += (uchar4)(1);", "dst[p.y * width + p.x] = 7;", "if (p.y < 3) dst[i] = 7;"})
        EXPECT_TRUE(is_filled(as_plugin(to_buffer("uchar4", body)))) << body;
    EXPECT_TRUE(is_filled(as_plugin(to_buffer("uchar", "dst[4 * i] = 7;"))));
    EXPECT_FALSE(is_filled(to_image(bright_only).chain())) << "a built-in filter";
}

/// The output for the second of two rows, after a first that is all white.
std::vector<double> after_white(const Chain& chain, const std::vector<float>& row) {
    const Image white = row_of(std::vector<float>(row.size(), 1));
    const Image input = row_of(row);
    Pipeline pipeline(shared_runner(), chain, input.info(), false);
    pipeline.run({&white});
    pipeline.run({&input});
    return code_values(pipeline.download());
}

TEST(PluginOutput, ShowsNothingOfThePictureBefore) {
    EXPECT_THAT(after_white(as_plugin(to_image(bright_only)), {0.25, 0.75}), ElementsAre(0, 1));
    EXPECT_THAT(after_white(as_plugin(to_buffer("float", "if (read_imagef(src, p).x > 0.5f) dst[i] = 1;")),
                            {0.25, 0.75}),
                ElementsAre(0, 1));
}

TEST(PluginOutput, IsZeroWhereItComesFromATemporaryThatNothingHasWritten) {
    const WithFilter filter(
        "kernel void first(read_only image2d_t src, write_only image2d_t dst, global float* sum) {"
        "    write_imagef(dst, P, sum[P.x] += read_imagef(src, P).x); }",
        [](Plan& plan, const Planned& f) {
            plan.launch(f.first).bind("sum", plan.temporary(plan.info(f.src)));
        });
    EXPECT_THAT(after_white(as_plugin(filter), {2, 3}), ElementsAre(2, 3));
}

TEST(PluginOutput, HasItsSpareChannelsResetForTheNextFilter) {
    // It negates, and goes wrong if alpha on RGB is not 1, or green on gray is not 0.
    const WithFilter on_rgb =
        to_image("const float4 v = read_imagef(src, p); write_imagef(dst, p, 1 - v * v.w);");
    const Image rgb = make_noise({{5, 3}, Layout::rgb, Depth::u8}, 1);
    EXPECT_EQ(run_chain(as_plugin(on_rgb, "planned,planned"), rgb, false), rgb);

    const WithFilter on_gray =
        to_image("const float4 v = read_imagef(src, p); write_imagef(dst, p, 1 - v - v.y);");
    const Image gray = make_noise({{5, 3}, Layout::gray_alpha, Depth::u16}, 1);
    EXPECT_EQ(run_chain(as_plugin(on_gray, "planned,planned"), gray, false), gray);
    EXPECT_EQ(make_schedule(shared_runner(), as_plugin(on_rgb), {rgb.info()}, {}).stages.at(0).steps.size(),
              1U);
}

}  // namespace
}  // namespace pixvet
