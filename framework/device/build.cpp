#include "device/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "check/standard.hpp"
#include "device/loop_limit.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

cl::Program build_text(const cl::Context& context, const DeviceInfo& device, const std::string& text,
                       const std::string& options) {
    cl::Program program(context, text);
    try {
        program.build(std::vector{cl::Device(device.id, true)}, options.c_str());
    } catch (const cl::BuildError& error) {
        if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
        const auto logs = error.getBuildLog();
        throw SystemError(fmt::format("the driver rejects a source that Clang accepts:\n{}",
                                      logs.empty() ? "" : trim(logs[0].second)));
    }
    return program;
}

}  // namespace

std::string counted(std::string_view text) {
    return fmt::format("{}:{}", text.size(), text);
}

std::vector<std::string> counted_texts(std::string_view stream) {
    std::vector<std::string> texts;
    for (std::size_t colon = 0; (colon = stream.find(':')) != std::string_view::npos;) {
        const std::optional<std::size_t> length = parse_number<std::size_t>(stream.substr(0, colon));
        stream.remove_prefix(colon + 1);
        if (!length || *length > stream.size()) break;
        texts.emplace_back(stream.substr(0, *length));
        stream.remove_prefix(*length);
    }
    return texts;
}

std::string driver_name(const DeviceInfo& device) {
    return fmt::format("{} ({}, driver {})", device.name, device.platform, device.driver);
}

std::string device_identity(const DeviceInfo& device) {
    // The order of a list may depend on a variable that the program has changed since.
    std::array<unsigned char, CL_UUID_SIZE_KHR> uuid{};
    if (std::ranges::count(device.dialect.extensions, "cl_khr_device_uuid") > 0 &&
        clGetDeviceInfo(device.id, CL_DEVICE_UUID_KHR, uuid.size(), uuid.data(), nullptr) == CL_SUCCESS)
        return fmt::format("{} {:02x}", driver_name(device), fmt::join(uuid, ""));

    cl::Device whole(device.id, true);
    std::vector<cl::Device> all;
    cl::Platform(whole.getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &all);
    const auto place = [&] {
        return std::ranges::find(all, whole(), [](const cl::Device& one) { return one(); });
    };
    while (place() == all.end() && whole() != nullptr) whole = whole.getInfo<CL_DEVICE_PARENT_DEVICE>();
    return fmt::format("{} {}", driver_name(device), place() - all.begin());
}

std::string driver_text(const Program& program, const DeviceInfo& device) {
    if (!is_pocl(device) || device.kind != DeviceInfo::cpu) return program.resolved;
    std::string text = program.resolved;
    // For OpenCL C 1.x, PoCL 5 declares a wait_group_events() that its library lacks, and aborts at the
    // launch. One work-item makes each copy at once, so the others need only wait for it.
    if (device.driver.starts_with("5."))
        text.insert(0, R"(#undef wait_group_events
#define wait_group_events(...) ((void)(__VA_ARGS__), barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))
)");
    if (!program.kernels.front().is_own) return text;
    // PoCL's prefetch() does nothing, and its rounding and its shuffle2() are slow. pixvet's own kernels ask
    // for no more than a cache line, and shuffle only vectors of 16 words.
    return R"(#undef prefetch
#define prefetch(p, n) __builtin_prefetch((const void*)(size_t)(p), 0, 2)
#if __has_builtin(__builtin_elementwise_floor)
#undef floor
#undef ceil
#undef trunc
#undef rint
#define floor __builtin_elementwise_floor
#define ceil __builtin_elementwise_ceil
#define trunc __builtin_elementwise_trunc
#define rint __builtin_elementwise_roundeven
#endif
#ifdef __AVX512F__
#undef shuffle2
#define shuffle2(a, b, i) as_uint16(__builtin_ia32_vpermi2vard512(as_int16(a), as_int16(i), as_int16(b)))
#endif
)" + text;
}

std::string build_options(const Program& program, const DeviceInfo& device) {
    // Without -w, some drivers print a count of warnings to the standard error.
    std::string options = fmt::format("-cl-std={} -w", standard_name(program.standard));
    if (program.host_build) options += program.host_build->math_options;
    // Inlining a function with restrict pointers leaves an intrinsic that Oclgrind 21.10 cannot run.
    if (device.name.starts_with("Oclgrind")) options += " -Drestrict=";
    // PoCL 7.1 declares the image functions only under this macro, which it defines only from OpenCL C 2.0
    // on. The text has no conditionals left, so the macro changes nothing in it.
    if (is_pocl(device) && program.standard < 200) options += " -D__opencl_c_images=1";
    if (device.cuts_loops) options += " -cl-kernel-arg-info";
    return options;
}

cl::Program build(const cl::Context& context, const DeviceInfo& device, const std::string& text,
                  const std::string& options) {
    const cl::Program program = build_text(context, device, text, options);
    return device.cuts_loops ? build_text(context, device, with_loop_probes(text, program), options)
                             : program;
}

std::string binary_of(const cl::Program& program) {
    try {
        const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
        return binaries.size() == 1 ? std::string(binaries[0].begin(), binaries[0].end()) : "";
    } catch (const cl::Error&) {
        return "";
    }
}

cl::Program load_binary(const cl::Context& context, const DeviceInfo& device, const std::string& binary,
                        const std::string& options) {
    try {
        const cl::Program::Binaries binaries{{binary.begin(), binary.end()}};
        const std::vector devices{cl::Device(device.id, true)};
        cl::Program program(context, devices, binaries);
        program.build(devices, options.c_str());
        return program;
    } catch (const cl::Error&) {
        return {};
    }
}

}  // namespace pixvet
