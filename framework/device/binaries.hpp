#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string>

#include "compiler/client/failure.hpp"
#include "device/catalogue.hpp"
#include "device/opencl.hpp"
#include "device/pocl_cache.hpp"
#include "support/cache.hpp"

namespace pixvet {

/// The programs of one device on disk. An entry says that the driver survives a source, and holds the binary
/// that it made of it, unless that cannot be used. Several threads may build at once.
class BinaryCache {
public:
    /// Throws cl::Error.
    BinaryCache(const DeviceInfo& device, Cache cache);

    /// Makes a program in this process, of a binary or of a source.
    using Maker = std::function<cl::Program(const std::string&)>;

    /// Has `load` make a program of the binary, for which pixvet-builder compiles the source if the cache has
    /// none or `load` returns null. Has `compile` make it if no binary serves, or if the device takes no
    /// second process. Throws ToolFailure if the driver crashes in pixvet-builder or passes a limit there,
    /// and SystemError if it returns an error.
    cl::Program find_or_build(const Program& program, const HelperLimits& limits, const Maker& load,
                              const Maker& compile);

    /// Compiles those that the cache lacks in a few runs of pixvet-builder, side by side, and keeps what
    /// succeeds for find_or_build(). A driver takes longer to start than to compile most kernels.
    void compile_together(const std::vector<std::shared_ptr<const Program>>& programs,
                          const HelperLimits& limits);

    /// Gets the count of programs that pixvet-builder has done, and of all that it has had. Set it before a
    /// build.
    std::function<void(int done, int total)> on_progress;

private:
    void count(std::size_t done, std::size_t begun);
    std::string key_of(const Program& program) const;
    ProcessResult start_builder(std::span<const Program* const> programs, const HelperLimits& limits);
    /// Nothing if it is shut out.
    std::optional<std::string> run_builder(const Program& program, const HelperLimits& limits);

    Cache cache_;
    DeviceInfo device_;
    std::mutex unpacking_;  // guards the files
    PoclFiles pocl_files_;
    std::mutex keeping_;  // guards the next three
    int done_ = 0;
    int begun_ = 0;
    std::map<std::string, std::string> compiled_;  // binaries that have not been asked for yet, by key
    std::string compiler_;                         // all but the source and the options that decides a binary
    bool keeps_binaries_;
    std::atomic<bool> has_builder_ = true;
};

}  // namespace pixvet
