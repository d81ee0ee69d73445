#include "device/build.hpp"

#include <fmt/core.h>

#include "check/standard.hpp"
#include "support/text.hpp"

namespace pixvet {

std::string driver_name(const DeviceInfo& device) {
    return fmt::format("{} ({}, driver {})", device.name, device.platform, device.driver);
}

std::string build_options(const Program& program) {
    // Without -w, some drivers print a count of warnings to the standard error.
    return fmt::format("-cl-std={} -w", standard_name(program.standard));
}

cl::Program build(const cl::Context& context, const cl::Device& device, const std::string& text,
                  const std::string& options) {
    // Inlining a function with restrict pointers leaves an intrinsic that Oclgrind 21.10 cannot run.
    const bool is_oclgrind = device.getInfo<CL_DEVICE_NAME>().starts_with("Oclgrind");
    cl::Program program(context, text);
    try {
        program.build(std::vector{device}, (is_oclgrind ? options + " -Drestrict=" : options).c_str());
    } catch (const cl::BuildError& error) {
        if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
        const auto logs = error.getBuildLog();
        throw SystemError(fmt::format("the driver rejects a source that Clang accepts:\n{}",
                                      logs.empty() ? "" : trim(logs[0].second)));
    }
    return program;
}

std::string binary_of(const cl::Program& program) {
    try {
        const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
        return binaries.size() == 1 ? std::string(binaries[0].begin(), binaries[0].end()) : "";
    } catch (const cl::Error&) {
        return "";
    }
}

cl::Program load_binary(const cl::Context& context, const cl::Device& device, const std::string& binary,
                        const std::string& options) {
    try {
        const cl::Program::Binaries binaries{{binary.begin(), binary.end()}};
        cl::Program program(context, {device}, binaries);
        program.build(std::vector{device}, options.c_str());
        return program;
    } catch (const cl::Error&) {
        return {};
    }
}

}  // namespace pixvet
