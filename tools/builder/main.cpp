// pixvet-builder: has a driver compile sources, in a process that may die of it. See device/build.hpp. It is
// apart from pixvet-helper because drivers bring an LLVM of their own.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <limits>

#include "device/build.hpp"
#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

/// Null if this process cannot have one.
cl::Context context_for(const DeviceInfo& device) {
    try {
        return {cl::Device(device.id, true)};
    } catch (const cl::Error&) {
        return {};
    }
}

int compile(const std::string& identity) {
    const Descriptor result(dup(STDOUT_FILENO));
    dup2(STDERR_FILENO, STDOUT_FILENO);  // what a driver prints is no part of the binary
    std::string request;
    if (!Descriptor(dup(STDIN_FILENO)).read_all(request, std::numeric_limits<int>::max()))
        throw SystemError(last_error());
    const std::vector<DeviceInfo> devices = list_devices();
    const auto device = std::ranges::find_if(devices, [&](const DeviceInfo& one) {
        return one.id != nullptr && identity.starts_with(driver_name(one)) &&
               device_identity(one) == identity;
    });
    const cl::Context context = device == devices.end() ? cl::Context() : context_for(*device);
    if (context() == nullptr) return builder_shut_out;

    const std::vector<std::string> texts = counted_texts(request);
    for (std::size_t i = 0; i + 1 < texts.size(); i += 2) {
        // A release would take time, and the last has PoCL drop the library that it has loaded.
        cl::Program& program = *new cl::Program(build(context, *device, texts[i + 1], texts[i]));
        std::vector<cl::Kernel> kernels;
        program.createKernels(&kernels);
        // PoCL puts off generating machine code until a kernel is launched, or until it is asked for this.
        if (!result.write_all(counted(binary_of(program)))) throw SystemError(last_error());
    }
    return 0;
}

}  // namespace
}  // namespace pixvet

int main(int argc, char** argv) {
    int status = 0;
    try {
        if (argc != 2 && argc != 3)
            throw pixvet::InputError("this program is a part of pixvet, which starts it");
        pixvet::act_as_helper();
        if (argc == 3) setenv("POCL_CACHE_DIR", argv[2], 1);
        // On a thread, so that the compiler has the stack that it will have in pixvet.
        status = pixvet::with_driver(
            [&] { return std::async(std::launch::async, pixvet::compile, argv[1]).get(); });
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        status = pixvet::builder_refused;
    }
    std::_Exit(status);  // a driver's clean-up takes time, and says nothing of the source
}
