// What `pixvet watch` adds to a launch: bench-watch [DEVICE]. It runs itself alone and watched, in turns.

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "device/catalogue.hpp"
#include "device/opencl.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"

namespace pixvet {
namespace {

constexpr const char* text = R"(
kernel void k(read_only image2d_t src, write_only image2d_t dst, sampler_t how, global const float* gains,
              int limit, float time) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst)) || p.x >= limit) return;
    write_imagef(dst, p, read_imagef(src, how, p) * gains[p.y] + time);
})";

constexpr std::array rows{"The same launch", "A new value that no rule needs", "A new kernel object",
                          "A new value in the guard"};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Prints each row's microseconds for setting six arguments and enqueuing. The launches wait meanwhile.
void time_launches(const DeviceInfo& info) {
    constexpr int batches = 15;
    constexpr int launches = 100;
    const cl::Device device(info.id);
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cl::Program program(context, text, true);
    const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
    const cl::Image2D src(context, CL_MEM_READ_ONLY, format, 16, 16);
    const cl::Image2D dst(context, CL_MEM_WRITE_ONLY, format, 16, 16);
    const cl::Sampler how(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    const cl::Buffer gains(context, CL_MEM_READ_ONLY, 16 * sizeof(float));
    cl::Kernel kernel(program, "k");
    for (int row = 0; row < std::ssize(rows); ++row) {
        std::vector<double> times;
        for (int batch = 0, count = 0; batch < batches; ++batch) {
            cl::UserEvent gate(context);
            const std::vector<cl::Event> gates{gate};
            queue.enqueueBarrierWithWaitList(&gates);
            const Stopwatch watch;
            for (int i = 0; i < launches; ++i, ++count) {
                if (row == 2) kernel = cl::Kernel(program, "k");
                kernel.setArg(0, src);
                kernel.setArg(1, dst);
                kernel.setArg(2, how);
                kernel.setArg(3, gains);
                kernel.setArg(4, 16 + (row == 3 ? count : 0));
                kernel.setArg(5, static_cast<float>(row == 1 ? count : 0));
                queue.enqueueNDRangeKernel(kernel, cl::NullRange, {16, 16}, {8, 8});
            }
            times.push_back(watch.milliseconds() * 1000 / launches);
            gate.setStatus(CL_COMPLETE);
            queue.finish();
        }
        fmt::print("{}\n", median(times));
    }
}

constexpr const char* lookup_text = R"(
kernel void k(global const ushort* src, global const float* table, global float* dst, int width) {
    const int i = get_global_id(1) * width + get_global_id(0);
    dst[i] = table[src[i]];
})";

constexpr std::array lookup_sizes{Size{256, 256}, Size{1920, 1080}, Size{3840, 2160}};

/// Prints the microseconds of a launch that cannot be proven, until it has ended, for each size.
void time_lookups(const DeviceInfo& info) {
    constexpr int levels = 4096;
    constexpr int launches = 10;
    const cl::Device device(info.id);
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    cl::Kernel kernel(cl::Program(context, lookup_text, true), "k");
    const std::vector<float> gains(levels, 1);
    const cl::Buffer table(context, gains.begin(), gains.end(), true);
    for (const auto [width, height] : lookup_sizes) {
        std::vector<cl_ushort> pixels(std::size_t{1} * width * height);
        for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = i * 37 % levels;
        const cl::Buffer src(context, pixels.begin(), pixels.end(), true);
        const cl::Buffer dst(context, CL_MEM_WRITE_ONLY, pixels.size() * sizeof(float));
        kernel.setArg(0, src);
        kernel.setArg(1, table);
        kernel.setArg(2, dst);
        kernel.setArg(3, width);
        std::vector<double> times;
        while (times.size() < 21) {
            const Stopwatch watch;
            for (int i = 0; i < launches; ++i)
                queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(width, height));
            queue.finish();
            times.push_back(watch.milliseconds() * 1000 / launches);
        }
        fmt::print("{}\n", median(times));
    }
}

/// Each row's median, alone and watched.
std::vector<std::array<double, 2>> in_turns(const DeviceInfo& info, const char* part, const char* flag,
                                            std::size_t count) {
    constexpr int turns = 3;
    const std::vector<std::string> alone{program_folder() / "bench-watch", std::to_string(info.index), part};
    std::vector<std::string> watched{program_folder() / "pixvet", "watch", flag, "--"};
    watched.insert(watched.end(), alone.begin(), alone.end());
    std::vector<std::array<std::vector<double>, 2>> times(count);
    std::string summary;
    for (int turn = 0; turn < 2 * turns; ++turn) {
        const ProcessResult result =
            run_process(turn % 2 == 0 ? alone : watched, "", std::chrono::minutes(5));
        if (!result.succeeded()) throw SystemError(result.errors);
        summary = result.errors;
        std::istringstream numbers(result.output);
        for (auto& row : times) numbers >> row[turn % 2].emplace_back();
    }
    fmt::print("\n{}\n", summary.substr(summary.rfind("pixvet: ")));
    std::vector<std::array<double, 2>> medians;
    medians.reserve(count);
    for (const auto& row : times) medians.push_back({median(row[0]), median(row[1])});
    return medians;
}

void compare(const DeviceInfo& info) {
    fmt::print("{}\n", info.name);
    const auto enqueues = in_turns(info, "--enqueues", "--strict", rows.size());
    fmt::print("| Launch | Alone, µs | Watched, µs |\n|---|---|---|\n");
    for (std::size_t row = 0; row < rows.size(); ++row)
        fmt::print("| {} | {:.1f} | {:.1f} |\n", rows[row], enqueues[row][0], enqueues[row][1]);
    const auto lookups = in_turns(info, "--lookups", "--guard", lookup_sizes.size());
    fmt::print("| A lookup | Alone, µs | Guarded, µs | Ratio |\n|---|---|---|---|\n");
    for (std::size_t row = 0; row < lookups.size(); ++row)
        fmt::print("| {}x{} | {:.1f} | {:.1f} | {:.2f} |\n", lookup_sizes[row].width,
                   lookup_sizes[row].height, lookups[row][0], lookups[row][1],
                   lookups[row][1] / lookups[row][0]);
}

}  // namespace
}  // namespace pixvet

int main(int argc, char** argv) try {
    using namespace pixvet;
    const DeviceInfo info = choose_device(list_devices(), argc > 1 ? argv[1] : "");
    with_driver([&] {
        (argc < 3 ? compare : std::string_view(argv[2]) == "--lookups" ? time_lookups : time_launches)(info);
    });
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench-watch: %s\n", error.what());
    return 1;
}
