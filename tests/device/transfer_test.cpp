#include "device/transfer.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include "device/memory.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"

namespace pixvet {
namespace {

DeviceInfo taken_to_share_memory(bool shares) {
    DeviceInfo info = choose_device(list_devices(), "");
    info.shares_memory = shares;
    return info;
}

/// Both methods work on any device. The parameter says whether to map.
class Transfer : public ::testing::TestWithParam<bool> {
protected:
    /// Through the other kind of storage, so that rows which one kind misplaces both ways do not pass.
    Image round_trip(const Image& image, Storage::Kind kind) {
        DeviceImage first(device, {kind, image.info()});
        DeviceImage second(device, {kind == Storage::image ? Storage::buffer : Storage::image, image.info()});
        first.upload(image);
        second.copy_from(first);
        Image result(image.info());
        second.download(result);
        return result;
    }

    Device device{taken_to_share_memory(GetParam()), Cache("")};
};
INSTANTIATE_TEST_SUITE_P(, Transfer, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "mapped" : "pinned"; });

/// It has more strips than pinned memory holds at once, and the last is short.
const ImageInfo large{{2001, static_cast<int>(19.3 * strip_bytes / (2001 * 4))}, Layout::rgb};

TEST_P(Transfer, KeepsEveryPixelOfEveryFormat) {
    for (const Size size : {Size{1, 1}, Size{2, 70}, Size{64, 3}, Size{101, 67}})
        for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba})
            for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32})
                for (const Storage::Kind kind : {Storage::image, Storage::buffer}) {
                    const Image image = make_noise({size, layout, depth}, 1);
                    EXPECT_TRUE(round_trip(image, kind) == image) << to_string(image.info()) << ' ' << kind;
                }
}

TEST_P(Transfer, KeepsEveryPixelOfSeveralStripsAfterASmallImage) {
    for (const Image& image : {make_noise({{9, 9}}, 1), make_noise(large, 2), make_noise({{9, 9}}, 3)})
        for (const Storage::Kind kind : {Storage::image, Storage::buffer})
            EXPECT_TRUE(round_trip(image, kind) == image) << to_string(image.info()) << ' ' << kind;
}

TEST_P(Transfer, GivesRgbAnOpaqueAlphaOnTheDevice) {
    const ImageInfo rgb{{5, 2}, Layout::rgb, Depth::u16};
    DeviceImage stored(device, {Storage::buffer, rgb});
    stored.fill(0.5F);
    stored.upload(Image(rgb));
    Image rgba({rgb.size, Layout::rgba, rgb.depth});
    stored.download(rgba);
    for (std::size_t i = 0; i < rgba.bytes().size(); ++i)
        EXPECT_EQ(static_cast<int>(rgba.bytes()[i]), i % 8 < 6 ? 0 : 255) << i;
}

TEST_P(Transfer, KeepsThreeChannelsInEitherOrder) {
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        const Image image = make_noise({{101, 7}, Layout::rgb, depth}, 1);
        const ImagePart all = ImagePart::all(image.info().size);
        DeviceImage stored(device, {Storage::packed, image.info()});
        stored.upload(image, all, Order::bgr);
        Image swapped(image.info());
        stored.download(swapped, all, Order::rgb);
        const int sample = channel_bytes(depth);
        for (int at = 0; at < std::ssize(image.bytes()); ++at)
            ASSERT_EQ(swapped.bytes()[at], image.bytes()[at + (2 - at / sample % 3 * 2) * sample]) << at;
    }
}

TEST_P(Transfer, VisitsEachRowOnce) {
    const Storage storage(Storage::buffer, large);
    const DeviceImage stored(device, storage);
    for (const Way way : {Way::to_device, Way::to_host}) {
        std::vector<std::atomic<int>> visits(large.size.height);
        transfer(device, share(stored.memory()), storage, way, [&](const StoredRows& rows) {
            for (int y = rows.top; y < rows.top + rows.count; ++y) ++visits.at(y);
        });
        EXPECT_EQ(std::ranges::count(visits, 1, [](const auto& count) { return count.load(); }),
                  large.size.height);
    }
    device.finish();
    EXPECT_EQ(stored.memory().getInfo<CL_MEM_MAP_COUNT>(), 0);
}

TEST(BufferPool, HandsABufferOnUnlessItIsFarTooLarge) {
    Device device(choose_device(list_devices(), ""), Cache(""));
    BufferPool pool(device);
    const SharedMemory first = pool.take(4000);
    EXPECT_NE(pool.take(4000), first);
    pool.recycle();
    EXPECT_EQ(pool.take(100)->getInfo<CL_MEM_SIZE>(), 100);
    EXPECT_EQ(pool.take(3000), first);
    EXPECT_EQ(pool.take(5000)->getInfo<CL_MEM_SIZE>(), 5000);
}

TEST(CpuMemory, IsMappedWhereKernelsUseItAndGoesBackToTheSystem) {
    const DeviceInfo info = choose_device(list_devices(), "");
    if (info.platform != "Portable Computing Language" || info.kind != DeviceInfo::cpu)
        GTEST_SKIP() << "other drivers may map a copy";
    std::byte* mapped = nullptr;
    const auto exists = [&] { return msync(mapped, 1, MS_ASYNC) == 0; };
    {
        Device device(info, Cache(""));
        const Storage storage(Storage::buffer, large);
        const DeviceImage stored(device, storage);
        transfer(device, std::make_shared<cl::Memory>(stored.memory()), storage, Way::to_device,
                 [&](const StoredRows& rows) {
                     if (rows.top == 0) mapped = rows.data;
                 });
        EXPECT_EQ(mapped, stored.memory().getInfo<CL_MEM_HOST_PTR>());
        EXPECT_TRUE(exists());
    }
    for (int i = 0; i < 6000 && exists(); ++i) usleep(10000);  // the driver lets go on a thread of its own
    EXPECT_FALSE(exists());
}

}  // namespace
}  // namespace pixvet
