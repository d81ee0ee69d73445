#include "enqueue_spy.hpp"

#include <utility>

#include "device/opencl.hpp"
#include "testing/interpose.hpp"

namespace {

std::vector<pixvet::Size> enqueued;

}  // namespace

std::vector<pixvet::Size> pixvet::testing::take_enqueued_ranges() {
    return std::exchange(enqueued, {});
}

// Stands between pixvet and the OpenCL loader's function of this name.
extern "C" cl_int clEnqueueNDRangeKernel(  // NOLINT(readability-identifier-naming)
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim, const size_t* global_work_offset,
    const size_t* global_work_size, const size_t* local_work_size, cl_uint num_events_in_wait_list,
    const cl_event* event_wait_list, cl_event* event) {
    static auto* const loader = LOADERS(clEnqueueNDRangeKernel);
    enqueued.push_back(
        {static_cast<int>(global_work_size[0]), work_dim > 1 ? static_cast<int>(global_work_size[1]) : 1});
    return loader(command_queue, kernel, work_dim, global_work_offset, global_work_size, local_work_size,
                  num_events_in_wait_list, event_wait_list, event);
}
