#pragma once

#include <map>

#include "registry.hpp"
#include "watch/protocol.hpp"

namespace pixvet::layer {

/// A program as it is built for one device.
struct DeviceBuild {
    watch::SeenBuild seen;
    /// What the watch has said of each kernel. It outlasts them, since some programs make one for each
    /// launch.
    std::map<std::string, std::shared_ptr<const watch::Reply>> kernels;
};

struct ProgramRecord {
    std::string text;
    std::string obstacle;                                         ///< why it has no text; empty if it has
    std::map<cl_device_id, std::shared_ptr<DeviceBuild>> builds;  ///< by root device

    void on_last_release() const {}
};

using Programs = Registry<cl_program, ProgramRecord>;

}  // namespace pixvet::layer
