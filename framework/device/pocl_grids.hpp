#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "check/launch.hpp"
#include "check/program.hpp"
#include "device/opencl.hpp"

namespace pixvet {

/// PoCL 3 to 5 load a kernel's code anew for each range that is wider than any before it, and abort if that
/// happens while another queue of the process is running the same kernel. So such a launch runs alone.
class PoclGrids {
public:
    /// There is one for each kernel in the process. Any thread may call it.
    static PoclGrids& of(const Program& program, const std::string& kernel);

    /// Calls `enqueue`, which gives the launch's event. It may wait, for other launches and for this one.
    /// Keep the result until the launch has ended.
    std::shared_ptr<const cl::Event> launch(const NDRange& range, const std::function<cl::Event()>& enqueue);

private:
    std::mutex mutex_;
    std::map<Extent, std::int64_t> widest_;  // by the size of the work-groups
    std::vector<std::weak_ptr<const cl::Event>> launched_;
};

}  // namespace pixvet
