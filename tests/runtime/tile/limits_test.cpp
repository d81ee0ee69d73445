#include "device/device.hpp"
#include "fixture.hpp"
#include "image/noise.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

using TileLimits = TileTest;
PIXVET_FOR_FORMS(TileLimits, KernelForm::as_written, KernelForm::optimized);

constexpr std::int64_t plenty = std::int64_t{1} << 32;
const std::string edges = "gaussian=sigma=2,sobel";
const ImageInfo gray{{700, 500}, Layout::gray};

TEST_P(TileLimits, AnImageThatFitsIsLeftWhole) {
    EXPECT_EQ(tiled(edges, gray, {}), nullptr);
    EXPECT_EQ(tiled(edges, gray, {.held_pixels = plenty}), nullptr);
    EXPECT_EQ(tiled(edges, gray, {.capacity = Capacity{gray.size, 2'000'000, 6'000'000}}), nullptr);
}

TEST_P(TileLimits, TilesKeepWithinEachLimitOfADevice) {
    const Image input = make_noise(gray, 1);
    const std::vector<Image> expected = whole_results(edges, input);
    for (const Capacity& capacity :
         {Capacity{{256, 128}, plenty, plenty}, Capacity{gray.size, 60'000, plenty},
          Capacity{gray.size, plenty, 200'000}}) {
        const auto pipeline = tiled(edges, gray, {.capacity = capacity});
        // Optimised kernels take buffers, which may have any sides.
        ASSERT_EQ(pipeline == nullptr, settings().optimize && capacity.image_size != gray.size);
        if (pipeline == nullptr) continue;
        EXPECT_LE(pipeline->tiling()->device_bytes, capacity.memory_bytes);
        for (const Allocation& allocation : pipeline->schedule().memory) {
            const auto* storage = std::get_if<Storage>(&allocation);
            if (storage == nullptr) continue;
            EXPECT_LE(storage->bytes(), capacity.allocation_bytes);
            EXPECT_TRUE(storage->kind != Storage::image ||
                        holds(Rect::of(capacity.image_size), Rect::of(storage->size)));
        }
        EXPECT_EQ(first_difference(expected, streamed_results_of(*pipeline, input)), "");
    }
}

TEST_P(TileLimits, AnImageWiderThanTheDeviceTakesGivesWhatItsPartsGive) {
    const int most = runner().device().limits().image_size.width;
    const Image input = make_noise({{most + 320, 9}, Layout::gray}, 2);
    Pipeline pipeline(runner(), parse_chain(edges), {input.info()}, settings());
    EXPECT_EQ(pipeline.tiling().has_value(), !settings().optimize);
    const Image actual = results_of(pipeline, input).at(0);
    constexpr int halo = 7;
    for (const int left : {0, 320}) {  // a multiple of the step of a stencil's regions
        Image part({{most, 9}, Layout::gray});
        for (int y = 0; y < 9; ++y) std::ranges::copy(input.row(y).subspan(left, most), part.row(y).begin());
        const Image expected = whole_results(edges, part).at(0);
        const int from = left == 0 ? 0 : halo;
        for (int y = 0; y < 9; ++y)
            EXPECT_TRUE(std::ranges::equal(expected.row(y).subspan(from, most - halo),
                                           actual.row(y).subspan(left + from, most - halo)));
    }
}

TEST_P(TileLimits, ATileMayHaveFewerPixelsThanAVector) {
    for (const Depth depth : {Depth::u16, Depth::f32})
        expect_same("invert", make_noise({{8, 5}, Layout::rgba, depth}, 3), {{8, 1}, {1, 1}, {3, 2}});
}

TEST_P(TileLimits, MemoryDoesNotGrowWithAStreamedImagesHeight) {
    for (const int height : {40'000, 120'000}) {
        const auto pipeline = tiled(edges, {{40'000, height}, Layout::gray}, {.held_pixels = 1 << 28});
        EXPECT_LT(pipeline->tiling()->host_bytes + pipeline->tiling()->device_bytes, 900 << 20);
        EXPECT_LT(pipeline->tiling()->host_bytes, std::int64_t{40'000} * 40'000 / 3);
    }
}

TEST_P(TileLimits, AFailureOfASourceOrASinkEndsTheRunAndSparesTheNext) {
    const Image input = make_noise(gray, 3);
    const auto pipeline = tiled(edges, gray, {.tile = Size{700, 50}});
    int calls = 0;
    const auto failing = [&](auto /*rows*/) {
        if (++calls % 3 == 0) throw InputError("it ends early");
    };
    EXPECT_THROW(pipeline->stream({failing}, {[](auto /*rows*/) {}}), InputError);
    EXPECT_THROW(pipeline->stream({[](auto rows) { std::ranges::fill(rows, std::byte{}); }}, {failing}),
                 InputError);
    EXPECT_EQ(first_difference(whole_results(edges, input), streamed_results_of(*pipeline, input)), "");
}

TEST_P(TileLimits, AnOutputMayBeItsInputsMemory) {
    Image image = make_noise(gray, 4);
    const std::vector<Image> expected = whole_results(edges, image);
    tiled(edges, gray, {.tile = Size{128, 64}})
        ->run(std::array<InputEnd, 1>{ImageView(image)}, std::array<OutputEnd, 1>{MutableView(image)});
    EXPECT_EQ(first_difference(expected, {image}), "");
}

using TileRefusal = TileTest;
PIXVET_FOR_FORMS(TileRefusal, KernelForm::as_written);

TEST_P(TileRefusal, NamesABufferThatTheWholeImageShares) {
    EXPECT_THAT(refusal_of("equalize", gray, {.tile = Size{64, 64}}),
                AllOf(HasSubstr("equalize: cannot be tiled"), HasSubstr("which the whole image shares")));
}

TEST_P(TileRefusal, NamesAReadThatMayLieAnywhere) {
    const std::string chain = kernel("", R"(
        write_imagef(dst, p, read_imagef(src, s, convert_int2(read_imagef(src, s, p).xy * 1000)));)");
    const ImageInfo colour{gray.size, Layout::rgba};
    EXPECT_THAT(refusal_of(chain, colour, {.capacity = Capacity{{256, 256}, plenty, plenty}}),
                AllOf(HasSubstr("cannot be tiled"), HasSubstr("may read 700x500 pixels of 'src'"),
                      HasSubstr("k.cl:6, the place depends on data"), HasSubstr("takes up to 256x256")));
    expect_same(chain, make_noise(colour, 5), {{300, 200}});
}

TEST_P(TileRefusal, SaysThatAChainDoesNotTakeItsRowsInOrder) {
    EXPECT_THAT(refusal_of("vflip", gray, {.tile = Size{700, 50}, .held_pixels = 100'000}),
                AllOf(HasSubstr("cannot be streamed"), HasSubstr("700x500 pixels of [in]")));
    // This would take minutes if every tile of every size were tried.
    EXPECT_THAT(refusal_of("vflip", {{100'000, 100'000}, Layout::gray}, {.held_pixels = 1 << 28}),
                HasSubstr("cannot be streamed"));
}

}  // namespace
}  // namespace pixvet::testing
