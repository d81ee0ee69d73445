#pragma once

#include <functional>
#include <string>

#include "compiler/client/failure.hpp"
#include "device/catalogue.hpp"
#include "device/opencl.hpp"
#include "support/cache.hpp"

namespace pixvet {

/// The programs of one device on disk. An entry says that the driver survives a source, and holds the binary
/// that it made of it, unless that cannot be used.
class BinaryCache {
public:
    /// Throws cl::Error.
    BinaryCache(const DeviceInfo& device, Cache cache);

    /// Has `load` make a program of the binary, for which pixvet-builder compiles the source if the cache has
    /// none or `load` returns null. Returns null if no binary serves: the source is then safe to build.
    /// Throws ToolFailure if the driver crashes or passes a limit, and SystemError if it returns an error.
    cl::Program find_or_build(const Program& program, const HelperLimits& limits,
                              const std::function<cl::Program(const std::string&)>& load) const;

private:
    std::string run_builder(const Program& program, const HelperLimits& limits) const;

    Cache cache_;
    std::string driver_;
    std::string compiler_;  // all but the source and the options that decides a binary
    bool keeps_binaries_;
};

}  // namespace pixvet
