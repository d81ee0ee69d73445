#include <fmt/core.h>
#include <gmock/gmock.h>

#include "device/memory.hpp"
#include "fixture.hpp"
#include "image/noise.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/lowered_launch.hpp"
#include "runtime/pipeline.hpp"

namespace pixvet::testing {
namespace {

Image cut(const Image& image, const Rect& region) {
    ImageInfo info = image.info();
    const std::size_t pixel = info.row_bytes() / info.size.width;
    info.size = {static_cast<int>(region.right - region.left), static_cast<int>(region.bottom - region.top)};
    Image part(info);
    for (int y = 0; y < info.size.height; ++y)
        std::copy_n(&image.bytes()[(region.top + y) * image.info().row_bytes() + region.left * pixel],
                    info.row_bytes(), &part.bytes()[y * info.row_bytes()]);
    return part;
}

class Tiles : public LoweringTest {
protected:
    /// Runs the filter's lowered kernel for `tile`, with only `halo` of its input on the device. Throws what
    /// the audit of its clamps finds.
    static Image run_tile(const std::string& filter, const Image& input, const Rect& tile, const Rect& halo,
                          bool audits_clamps) {
        const Schedule schedule = schedule_of(filter, input.info());
        const Part part = survey_launch(runner(), schedule.stages[0].launches[0].checked);
        FusedLaunch fused({&part});
        fused.images[0].stored = halo;
        fused.images[1].stored = fused.items = tile;
        fused.audits_clamps = audits_clamps;

        const Image source = cut(input, halo);
        Image result = cut(input, tile);
        DeviceImage from(runner().device(), {Storage::buffer, source.info()});
        DeviceImage to(runner().device(), {Storage::buffer, result.info()});
        std::vector<cl::Memory> memory(schedule.allocation_of.size());
        memory[fused.images[0].memory] = from.memory();
        memory[fused.images[1].memory] = to.memory();
        from.upload(source);
        const LoweredKernel built = fused.build(runner());
        Dispatch dispatch(
            runner(), admit_lowered(runner(), built, fused.launch(built, runner().device_info())), memory);
        dispatch.enqueue(nullptr);
        runner().device().finish();
        if (const std::optional<RefusedError> failure = dispatch.take_failure()) throw RefusedError(*failure);
        to.download(result);
        return result;
    }
};
PIXVET_FOR_CPU_AND_GPU(Tiles);

TEST_P(Tiles, ALoweredKernelSeesTheWholeImagesPositionsAndSize) {
    const std::string filter = kernel("", R"(
        const float4 v = read_imagef(src, s, p - 3) + read_imagef(src, s, p + 3);
        write_imagef(dst, p, v * (p.x + p.y) / (get_image_width(dst) + get_image_height(src)) / 2);)");
    const Image input = make_noise({{101, 50}}, 1);
    const Rect tile{32, 20, 101, 41};
    EXPECT_TRUE(run_tile(filter, input, tile, {16, 17, 101, 44}, false) ==
                cut(result_of(filter, input), tile));
}

TEST_P(Tiles, AnAuditFindsAClampThatMovesALiveReadAndNoOther) {
    const std::string filter = kernel("int last", R"(
        write_imagef(dst, p, p.y * 1000 + p.x <= last ? read_imagef(src, s, p + (int2)(0, 1)) : (float4)1);)");
    const Image input = make_noise({{64, 48}}, 1);
    // The halo lacks row 32. Blocks load it just in case, and the last row's first pixels may want it.
    const auto run = [&](const char* last) {
        run_tile(filter + last, input, {0, 16, 64, 32}, {0, 16, 64, 32}, true);
    };
    EXPECT_NO_THROW(run(":last=30999"));
    EXPECT_THAT([&] { run(":last=31002"); },
                ::testing::ThrowsMessage<RefusedError>(::testing::HasSubstr("moved a live access")));
}

TEST_P(Tiles, GiveTheDriverALoweredKernelAsItIs) {
    const Pipeline tiled(runner(), parse_chain("invert"), {{{67, 23}}}, {}, {.tile = Size{16, 8}});
    EXPECT_FALSE(std::get<CheckedLaunch>(tiled.schedule().stages[0].steps.back()).needs_writing_back());
}

TEST_P(Tiles, HaveRoomForAllOfABlockThatWritesSomeOfItsPixels) {
    const std::string filter = kernel("int4 box", R"(
        if (any(p < box.xy) || any(p >= box.zw)) return;
        write_imagef(dst, p, read_imagef(src, s, p - box.xy));)");
    Runner& wide = GetParam() == DeviceInfo::cpu ? runner_with_lanes(widest_block) : runner();
    for (const Depth depth : {Depth::u8, Depth::u16}) {
        const Image input = make_noise({{300, 37}, Layout::rgba, depth}, 1);
        for (const auto& [place, tile] :
             {std::pair{"47|0|100|37", Size{100, 20}}, {"16|0|70|30", {16, 16}}, {"35|2|131|30", {48, 9}}}) {
            const Chain chain = parse_chain(fmt::format("{}:box={}:partial=1", filter, place));
            EXPECT_TRUE(run_once(wide, chain, {&input}, {}, {.tile = tile}, 0) ==
                        run_once(wide, chain, {&input}, {}, {}, 0))
                << place;
        }
    }
}

}  // namespace
}  // namespace pixvet::testing
