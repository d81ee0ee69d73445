// A device with its own memory, for which any other poses.

#include "device/pinned.hpp"
#include "fixture.hpp"
#include "image/names.hpp"
#include "runtime/pipeline.hpp"

namespace pixvet::testing {
namespace {

Runner& runner_with_own_memory() {
    static QuickRunner runner([] {
        DeviceInfo device = test_device_as(DeviceInfo::gpu);
        device.shares_memory = false;
        return device;
    }());
    return runner;
}

TEST(OwnMemory, GivesTheSamePixelsFromOrdinaryAndPinnedMemoryWholeOrInTiles) {
    Runner& runner = runner_with_own_memory();
    const Chain chain = parse_chain("saturation=0.4");
    // The first is large enough for RGB to travel in three channels from any memory.
    for (const ImageInfo& info :
         {ImageInfo{{1024, 530}, Layout::rgb}, {{101, 30}, Layout::rgb}, {{101, 30}, Layout::rgba}}) {
        const Image input = make_noise(info, 1);
        const std::shared_ptr<std::byte> pinned = allocate_pinned(runner.device(), input.bytes().size());
        for (const std::optional<Size> tile : {std::optional<Size>(), {Size{info.size.width / 2, 20}}}) {
            Pipeline pipeline(runner, chain, {info}, {}, {.tile = tile});
            for (const Order order : {Order::rgb, Order::bgr}) {
                Image expected = input;
                MutableView view = expected;
                view.order = order;
                Pipeline(shared_runner_as(DeviceInfo::gpu), chain, {info}, {}, {.tile = Size{64, 64}})
                    .run(std::array<InputEnd, 1>{ImageView(view)}, std::array<OutputEnd, 1>{view});

                Image ordinary = input;
                std::ranges::copy(input.bytes(), pinned.get());
                for (std::byte* memory : {ordinary.bytes().data(), pinned.get()}) {
                    view.data = memory;
                    pipeline.run(std::array<InputEnd, 1>{ImageView(view)}, std::array<OutputEnd, 1>{view});
                    EXPECT_TRUE(
                        std::ranges::equal(expected.bytes(), std::span(memory, expected.bytes().size())))
                        << to_string(info) << (memory == pinned.get() ? ", pinned" : "");
                }
            }
        }
    }
}

TEST(OwnMemory, KnowsPinnedMemoryOnlyWhileItLastsAndWithinItsEnds) {
    Device& device = runner_with_own_memory().device();
    std::shared_ptr<std::byte> pinned = allocate_pinned(device, 1000);
    const std::span<const std::byte> all(pinned.get(), 1000);
    EXPECT_EQ(find_pinned(device, all.subspan(10)), pinned);
    EXPECT_EQ(find_pinned(device, {&all[10], 991}), nullptr);
    EXPECT_EQ(find_pinned(shared_runner().device(), all), nullptr);
    pinned.reset();
    EXPECT_EQ(find_pinned(device, all), nullptr);
}

}  // namespace
}  // namespace pixvet::testing
