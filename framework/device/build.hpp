#pragma once

#include <string>

#include "device/catalogue.hpp"
#include "device/opencl.hpp"

// `pixvet-builder DEVICE [FOLDER]` builds programs for the device that has that device_identity(). Its
// standard input has the options and the text of each, and it writes each binary as soon as it has it. All
// are counted(). FOLDER is for PoCL's cache.

namespace pixvet {

/// The status of pixvet-builder if the driver returned an error. Compilers call exit(1) when they give up.
constexpr int builder_refused = 65;
/// Its status if it does not see the device or gets no context, as when a GPU serves one process at a time.
constexpr int builder_shut_out = 66;

/// The text, after its length and a colon.
std::string counted(std::string_view text);
/// Those that are whole.
std::vector<std::string> counted_texts(std::string_view stream);

/// The device, its platform and the driver's version.
std::string driver_name(const DeviceInfo& device);

/// Tells a device from others of its model, in any process. Throws cl::Error.
std::string device_identity(const DeviceInfo& device);

/// The program's text, with what the driver needs before it.
std::string driver_text(const Program& program, const DeviceInfo& device);

std::string build_options(const Program& program, const DeviceInfo& device);

/// For a device that cuts loops, the program also has their probes. Throws SystemError with the driver's log
/// if it rejects the text, else cl::Error.
cl::Program build(const cl::Context& context, const DeviceInfo& device, const std::string& text,
                  const std::string& options);

/// Of a program that was built for one device. Empty if the driver gives none.
std::string binary_of(const cl::Program& program);

/// Null if the driver does not take the binary.
cl::Program load_binary(const cl::Context& context, const DeviceInfo& device, const std::string& binary,
                        const std::string& options);

}  // namespace pixvet
