#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> on_device(const Subject& subject, Launch launch,
                                   const DeviceLimits& device = small_device()) {
    launch.device = device;
    return errors(subject.check(launch));
}

Launch one_group(Extent local) {
    Launch launch = launch_over({1, 1});
    launch.range = NDRange{3, local, local};
    return launch;
}

Launch with_buffers(const std::map<std::string, std::int64_t>& sizes) {
    Launch launch = launch_over({16, 16});
    for (const auto& [name, bytes] : sizes) launch.arguments[name] = BufferArgument{bytes};
    return launch;
}

TEST(DeviceLimits, BoundTheItemsInAGroup) {
    const Subject subject(guarded_copy());
    DeviceLimits device = small_device();
    EXPECT_THAT(on_device(subject, one_group({8, 8, 4}), device), IsEmpty());
    --device.group_items;
    EXPECT_THAT(
        on_device(subject, one_group({8, 8, 4}), device),
        ElementsAre("the work-group size is 8x8x4, but the device runs at most 255 work-items of this "
                    "kernel in a group [device-limit]"));
}

TEST(DeviceLimits, BoundEachSideOfAGroup) {
    const Subject subject(guarded_copy());
    for (const Extent& local : {Extent{128, 1, 1}, Extent{1, 64, 1}, Extent{1, 1, 4}})
        EXPECT_THAT(on_device(subject, one_group(local)), IsEmpty());
    EXPECT_THAT(
        on_device(subject, one_group({129, 1, 1})),
        ElementsAre(
            "the work-group size is 129x1x1, but the device allows at most 128 on axis 0 [device-limit]"));
    EXPECT_THAT(
        on_device(subject, one_group({1, 65, 1})),
        ElementsAre(
            "the work-group size is 1x65x1, but the device allows at most 64 on axis 1 [device-limit]"));
    EXPECT_THAT(
        on_device(subject, one_group({1, 1, 5})),
        ElementsAre(
            "the work-group size is 1x1x5, but the device allows at most 4 on axis 2 [device-limit]"));
}

TEST(DeviceLimits, CatchAGroupWhoseItemCountOverflows) {
    DeviceLimits device = small_device();
    device.group_extent = {1 << 30, 1 << 30, 1 << 30};
    EXPECT_THAT(on_device(Subject(guarded_copy()), one_group({1 << 30, 1 << 30, 16}), device),
                ElementsAre(::testing::HasSubstr("at most 256 work-items")));
}

TEST(DeviceLimits, LeaveTheDriversChoiceOfGroupAlone) {
    Launch launch = launch_over({200, 100});
    launch.range->local.reset();
    EXPECT_THAT(on_device(Subject(guarded_copy()), launch), IsEmpty());
}

TEST(DeviceLimits, BoundTheWidthAndHeightOfEachImage) {
    const Subject subject(guarded_copy());
    Launch launch = launch_over({200, 100});
    EXPECT_THAT(on_device(subject, launch), IsEmpty());
    image(launch, "src").size = Size{201, 100};
    EXPECT_THAT(on_device(subject, launch),
                ElementsAre("'src' is 201x100, but the device takes images up to 200x100 [device-limit]"));
    EXPECT_THAT(on_device(subject, launch_over({200, 101})),
                ElementsAre("'src' is 200x101, but the device takes images up to 200x100 [device-limit]",
                            "'dst' is 200x101, but the device takes images up to 200x100 [device-limit]"));
}

TEST(DeviceLimits, HoldAFormatToTheWayItsPortUsesIt) {
    const Subject subject(guarded_copy());
    const PixelFormat gray = parse_pixel_format("r8");
    Launch launch = launch_over({16, 16});
    image(launch, "src").format = image(launch, "dst").format = gray;
    DeviceLimits reader = small_device();
    reader.readable.insert(gray);
    EXPECT_THAT(on_device(subject, launch, reader),
                ElementsAre("'dst' is r8, but the device cannot write that format [device-limit]"));
    DeviceLimits writer = small_device();
    writer.writable.insert(gray);
    EXPECT_THAT(on_device(subject, launch, writer),
                ElementsAre("'src' is r8, but the device cannot read that format [device-limit]"));
    writer.readable.insert(gray);
    EXPECT_THAT(on_device(subject, launch, writer), IsEmpty());
}

TEST(DeviceLimits, BoundTheSumOfDeclaredAndPassedLocalMemory) {
    const Subject subject(
        filter("    local float tile[16][8];\n"
               "    if (p.x == 0 && p.y == 0) tile[get_local_id(0)][0] = 1;\n",
               "local int* a, local int* b"));
    EXPECT_THAT(on_device(subject, with_buffers({{"a", 500}, {"b", 12}})), IsEmpty());
    EXPECT_THAT(
        on_device(subject, with_buffers({{"a", 500}, {"b", 13}})),
        ElementsAre("a work-group needs 1025 bytes of local memory, but the device has 1024 [device-limit]"));
}

TEST(DeviceLimits, CountOnlyTheLocalMemoryOfTheLaunchedKernel) {
    const std::string other = "kernel void other() { local int big[999]; big[get_local_id(0)] = 1; }\n";
    Analyser analyser{Cache("")};
    const auto program = analyser.analyse({"k.cl", other + guarded_copy()});
    Launch launch = launch_over({16, 16});
    launch.device = small_device();
    EXPECT_FALSE(
        Checker(program, program->kernel("k"), analyser.solver()).check(launch).has(Rule::device_limit));
    launch.arguments.clear();
    EXPECT_TRUE(
        Checker(program, program->kernel("other"), analyser.solver()).check(launch).has(Rule::device_limit));
}

TEST(DeviceLimits, BoundAConstantBuffer) {
    const Subject subject(guarded_copy("constant float* taps"));
    EXPECT_THAT(on_device(subject, with_buffers({{"taps", 512}})), IsEmpty());
    EXPECT_THAT(
        on_device(subject, with_buffers({{"taps", 513}})),
        ElementsAre("'taps' has 513 bytes, but the device takes constant buffers up to 512 [device-limit]"));
}

TEST(DeviceLimits, BoundAGlobalBuffer) {
    const Subject subject(guarded_copy("global const float* table"));
    EXPECT_THAT(on_device(subject, with_buffers({{"table", 4096}})), IsEmpty());
    EXPECT_THAT(
        on_device(subject, with_buffers({{"table", 4097}})),
        ElementsAre("'table' has 4097 bytes, but the device takes buffers up to 4096 [device-limit]"));
}

TEST(DeviceLimits, BoundTheNumberOfConstantArguments) {
    EXPECT_THAT(on_device(Subject(guarded_copy("constant int* a, constant int* b, global const int* c")),
                          launch_over({16, 16})),
                IsEmpty());
    EXPECT_THAT(on_device(Subject(guarded_copy("constant int* a, constant int* b, constant int* c")),
                          launch_over({16, 16})),
                ElementsAre("the kernel has 3 constant arguments, but the device takes 2 [device-limit]"));
}

TEST(DeviceLimits, BoundThePrivateMemoryOfAWorkItemAndOfAGroup) {
    const Subject subject(
        filter("    int a[100]; char b[24];\n"
               "    a[p.x & 63] = b[p.y & 15] = 1;\n"));
    DeviceLimits device = small_device();
    device.item_private_bytes = 424;
    device.group_private_bytes = std::int64_t{424} * 16;
    EXPECT_THAT(on_device(subject, one_group({4, 4, 1}), device), IsEmpty());
    EXPECT_THAT(
        on_device(subject, one_group({17, 1, 1}), device),
        ElementsAre("a work-item needs 424 bytes of private memory and the work-group size is 17x1x1, but "
                    "the device has 6784 for a whole group [device-limit]"));
    --device.item_private_bytes;
    EXPECT_THAT(
        on_device(subject, one_group({1, 1, 1}), device),
        ElementsAre("a work-item needs 424 bytes of private memory, but the device has 423 [device-limit]"));
}

TEST(DeviceLimits, BoundTheNumbersOfImagesAndSamplers) {
    const Subject subject(
        filter("    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
               "    if (any(p >= get_image_dim(dst))) return;\n"
               "    write_imagef(dst, p, read_imagef(src, edge, p) + read_imagef(src, edge, p + 1));\n",
               "read_only image3d_t volume, sampler_t given"));
    DeviceLimits device = small_device();
    device.read_images = device.samplers = 2;
    device.write_images = 1;
    EXPECT_THAT(on_device(subject, launch_over({16, 16}), device), IsEmpty());
    device.read_images = device.samplers = 1;
    device.write_images = 0;
    EXPECT_THAT(on_device(subject, launch_over({16, 16}), device),
                ElementsAre("the kernel has 2 read_only images, but the device takes 1 [device-limit]",
                            "the kernel has 1 write_only images, but the device takes 0 [device-limit]",
                            "the kernel has 2 samplers, but the device takes 1 [device-limit]"));
}

TEST(DeviceLimits, DoNotApplyWithoutADevice) {
    EXPECT_EQ(Subject(guarded_copy()).verdict(launch_over({100'000, 100'000}, 1000)), Verdict::safe);
}

}  // namespace
}  // namespace pixvet::testing
