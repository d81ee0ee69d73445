#include "runtime/local_tiles.hpp"

#include "dice.hpp"
#include "fixture.hpp"
#include "image/noise.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

class LocalTile : public ::testing::Test, protected OwnKernels {
protected:
    static Runner& runner() { return shared_runner_as(DeviceInfo::gpu); }

    std::string cross() {
        return kernel("", R"(
            write_imagef(dst, p, 0.2f * read_imagef(src, s, p - (int2)(1, 0)) + 0.3f * read_imagef(src, s, p + 1) +
                                 0.5f * read_imagef(src, s, p - (int2)(0, 1)));)");
    }

    static std::size_t launches_of(const std::string& chain, const ImageInfo& info) {
        return plan_chain(runner(), parse_chain(chain), {info}, {})->lowered.size();
    }

    static void expect_one_launch(const std::string& text, const ImageInfo& info) {
        EXPECT_EQ(launches_of(text, info), 1U) << text;
        const Chain chain = parse_chain(text);
        const Image input = make_noise(info, 1);
        const std::vector<Image> apart = run_once(runner(), chain, {&input}, {.keeps_stages = true});
        EXPECT_TRUE(apart == run_once(runner(), chain, {&input}, {.audits_clamps = true}));
        EXPECT_TRUE(apart ==
                    run_once(runner(), chain, {&input}, {.audits_clamps = true}, {.tile = Size{90, 37}}));
    }
};

TEST_F(LocalTile, ServesAChainOfStencilsAcrossSeveralGroups) {
    expect_one_launch(cross() + ',' + cross() + ',' + cross(), {{203, 150}, Layout::gray, Depth::f32});
    expect_one_launch(cross() + ',' + cross(), {{101, 70}, Layout::rgba, Depth::f32});
}

TEST_F(LocalTile, ServesBranchesAndJoins) {
    expect_one_launch("harris", {{203, 150}, Layout::gray, Depth::f32});
}

TEST_F(LocalTile, IsNotWorthTheMarginsOfACostlyStage) {
    EXPECT_EQ(launches_of("bilateral=9:0.2:3," + cross(), {{203, 150}, Layout::gray}), 2U);
}

TEST(LocalTileLayout, GivesRingsThatLiveTogetherBytesOfTheirOwn) {
    int laid_out = 0;
    for (int seed = 0; seed < 300; ++seed) {
        Dice dice(seed);
        std::vector<Ring> rings(dice.number(1, 6));
        for (Ring& ring : rings) {
            const auto first = static_cast<std::size_t>(dice.number(0, 5));
            ring = {.reach = {dice.number(0, 5), dice.number(0, 5), dice.number(0, 5), dice.number(0, 5)},
                    .pixel_bytes = 1 << dice.number(0, 4),
                    .first_stage = first,
                    .last_stage = first + dice.number(1, 3)};
        }
        const std::optional<LocalTiles> tiles = lay_out_local_tiles(rings);
        if (!tiles) continue;
        ++laid_out;
        const auto bytes_of = [&](std::size_t i) {
            const Rect region = grown(Rect::of(tiles->tile), rings[i].reach);
            const auto place = [&](std::int64_t x, std::int64_t y) {
                return (tiles->corners[i] + y * tiles->frame.width + x) * rings[i].pixel_bytes;
            };
            return Rect{place(region.left, region.top), 0, place(region.right, region.bottom - 1), 1};
        };
        for (std::size_t i = 0; i < rings.size(); ++i) {
            EXPECT_TRUE(holds({0, 0, local_tile_bytes, 1}, bytes_of(i))) << seed;
            for (std::size_t j = 0; j < i; ++j)
                EXPECT_TRUE(rings[i].last_stage < rings[j].first_stage ||
                            rings[j].last_stage < rings[i].first_stage ||
                            overlap(bytes_of(i), bytes_of(j)).empty())
                    << seed;
        }
    }
    EXPECT_GT(laid_out, 200);
}

}  // namespace
}  // namespace pixvet::testing
