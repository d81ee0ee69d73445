// bench-guards [WxH]: times kernels whose accesses depend on data, with their guards and without.
// PIXVET_DEVICE chooses the device. The status is 1 if a guarded kernel is too slow or gives other pixels.

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "device/memory.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/range_choice.hpp"
#include "verify/bench/timing.hpp"

namespace pixvet {
namespace {

constexpr double most_ratio = 1.5;

constexpr std::string_view kernels = R"(
#define KERNEL(name) \
    kernel void name(read_only image2d_t src, write_only image2d_t dst, global const float* table)
#define POSITION(p) \
    const int2 p = (int2)(get_global_id(0), get_global_id(1)); \
    if (any(p >= get_image_dim(dst))) return

// A tone curve, after its length.
KERNEL(curve) {
    POSITION(p);
    const float4 v = read_imagef(src, p);
    const int4 i = 1 + convert_int4(v * (table[0] - 1));
    write_imagef(dst, p, (float4)(table[i.x], table[i.y], table[i.z], v.w));
}

// A colour cube, after its side, with trilinear interpolation.
KERNEL(cube) {
    POSITION(p);
    const int n = table[0];
    const float4 at = read_imagef(src, p) * (n - 1.001f);
    const int4 i = convert_int4(at);
    const float4 f = at - convert_float4(i);
    global const float4* c = (global const float4*)table + 1 + (i.z * n + i.y) * n + i.x;
    global const float4* d = c + n * n;
    write_imagef(dst, p, mix(mix(mix(c[0], c[1], f.x), mix(c[n], c[n + 1], f.x), f.y),
                             mix(mix(d[0], d[1], f.x), mix(d[n], d[n + 1], f.x), f.y), f.z));
}

// The image is its own displacement map.
KERNEL(displace) {
    POSITION(p);
    const int2 inwards = select((int2)(-1), (int2)(1), 2 * p < get_image_dim(dst));
    write_imagef(dst, p, read_imagef(src, p + inwards * convert_int2(read_imagef(src, p).xy * table[0])));
}

// A blur over a list of taps, after their count.
KERNEL(gather) {
    POSITION(p);
    const int2 centre = clamp(p, (int2)(8), get_image_dim(src) - 9);
    const int count = table[0];
    float4 sum = 0;
    for (int i = 0; i < count; ++i) sum += read_imagef(src, centre + convert_int2(vload2(i, table + 1)));
    write_imagef(dst, p, sum / count);
}

// Each column goes where the table says.
KERNEL(scatter) {
    POSITION(p);
    write_imagef(dst, (int2)((int)table[p.x], p.y), read_imagef(src, p));
}
)";

std::vector<std::pair<std::string, std::vector<float>>> tables(Size size) {
    std::vector<float> curve{1024};
    for (int i = 0; i < 1024; ++i) curve.push_back(std::sqrt(i / 1023.0F));
    constexpr int side = 17;
    std::vector<float> cube{side, 0, 0, 0};
    for (int i = 0; i < side * side * side; ++i)
        for (const int step : {side, side * side, 1, side})
            cube.push_back(static_cast<float>(i / step % side) / side);
    std::vector<float> taps{16};
    for (int i = 0; i < 16; ++i) {
        const float angle = std::numbers::pi_v<float> * i / 8;
        taps.insert(taps.end(), {7 * std::cos(angle), 7 * std::sin(angle)});
    }
    std::vector<float> columns(size.width);
    std::iota(columns.rbegin(), columns.rend(), 0.0F);
    return {{"curve", curve}, {"cube", cube}, {"displace", {12}}, {"gather", taps}, {"scatter", columns}};
}

/// Prints the kernel's row, and returns whether it meets the requirement.
bool measure(Runner& runner, const std::string& name, std::vector<float> table, const Image& input) {
    Device& device = runner.device();
    const Storage storage(Storage::image, input.info());
    DeviceImage src(device, storage);
    DeviceImage dst(device, storage);
    const std::size_t bytes = table.size() * sizeof(float);
    const std::vector<cl::Memory> memory{
        src.memory(), dst.memory(),
        cl::Buffer(device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, table.data())};
    src.upload(input);

    const ReadyKernel& ready = runner.ready({"guards.cl", std::string(kernels)}, name);
    const Launch launch{
        .arguments = {{"src", ImageArgument{storage.size, storage.format(), Access::read_only, false, 0}},
                      {"dst", ImageArgument{storage.size, storage.format(), Access::write_only, true, 1}},
                      {"table", BufferArgument{static_cast<std::int64_t>(bytes), true, 2}}},
        .device = ready.limits};
    const CheckedLaunch checked = admit_with_range(*ready.checker, launch, storage.size, {32, 8});
    Dispatch guarded(runner, checked, memory);
    const double guarded_ms = time_of([&] { guarded.enqueue(nullptr); }, [&] { device.finish(); });
    if (const std::optional<RefusedError> failure = guarded.take_failure()) throw RefusedError(*failure);
    Image output(input.info());
    dst.download(output);

    // The guards have just passed this very data, so it is safe for the kernel as written.
    cl::Kernel plain = device.kernel(checked.program(), name);
    for (cl_uint i = 0; i < memory.size(); ++i) plain.setArg(i, memory[i]);
    const NDRange& range = *checked.launch().range;
    const cl::NDRange global(range.global[0], range.global[1]);
    const cl::NDRange local((*range.local)[0], (*range.local)[1]);
    dst.upload(input);
    const double plain_ms =
        time_of([&] { device.queue().enqueueNDRangeKernel(plain, cl::NullRange, global, local); },
                [&] { device.finish(); });
    Image plain_output(input.info());
    dst.download(plain_output);
    const bool is_same = plain_output == output;

    fmt::print("| {} | {} | {:.3f} | {:.3f} | {:.2f} | {} |\n", name, checked.guards().size(), plain_ms,
               guarded_ms, guarded_ms / plain_ms, is_same ? "same" : "DIFFERENT");
    return is_same && !checked.guards().empty() && guarded_ms <= most_ratio * plain_ms;
}

bool measure_all(const char* wanted_size) {
    Runner runner(choose_device(list_devices(), ""));
    const bool is_gpu = runner.device_info().kind == DeviceInfo::gpu;
    const Size size = parse_size(wanted_size != nullptr ? wanted_size : is_gpu ? "8192x8192" : "1024x1024");
    const Image input = make_slopes({size}, 1);
    fmt::print(
        "{}, {}\n\n| Kernel | Guards | Unguarded ms | Guarded ms | Ratio | Pixels "
        "|\n|---|---|---|---|---|---|\n",
        runner.device_info().name, to_string(input.info()));
    bool passed = true;
    for (const auto& [name, table] : tables(size)) passed = measure(runner, name, table, input) && passed;
    return passed;
}

}  // namespace
}  // namespace pixvet

int main(int argc, char** argv) {
    try {
        return pixvet::with_driver([&] { return pixvet::measure_all(argc > 1 ? argv[1] : nullptr); }) ? 0 : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "bench-guards: {}\n", error.what());
        return 2;
    }
}
