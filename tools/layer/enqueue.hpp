#pragma once

#include <functional>

#include "kernels.hpp"

namespace pixvet::layer {

/// A call of clEnqueueNDRangeKernel or clEnqueueTask.
struct Enqueue {
    cl_command_queue queue = nullptr;
    cl_kernel kernel = nullptr;
    cl_uint waits = 0;
    const cl_event* wait_list = nullptr;
    cl_event* event = nullptr;
    /// Makes the call, with another kernel and another event.
    std::function<cl_int(cl_kernel, cl_event*)> make;

    cl_int as_it_came() const { return make(kernel, event); }
};

/// A copy of what the program has set.
inline std::vector<SetArgument> arguments_of(cl_kernel kernel) {
    const std::shared_ptr<KernelRecord> record = Kernels::find(kernel);
    const auto held = lock();
    return record ? record->arguments : std::vector<SetArgument>();
}

}  // namespace pixvet::layer
