#include "device/device.hpp"
#include "verify/bench/peers.hpp"
#include "verify/bench/timing.hpp"

namespace pixvet {

double time_device_copy(Runner& runner, const ImageInfo& info) {
    return with_driver([&] {
        const cl::CommandQueue& queue = runner.device().queue();
        const std::size_t bytes = info.row_bytes() * info.size.height;
        const auto from =
            runner.device().hold(cl::Buffer(runner.device().context(), CL_MEM_READ_WRITE, bytes));
        const auto to = runner.device().hold(cl::Buffer(runner.device().context(), CL_MEM_READ_WRITE, bytes));
        queue.enqueueFillBuffer(*from, cl_uchar{1}, 0, bytes);  // or a CPU would read one page of zeros
        return time_of([&] { queue.enqueueCopyBuffer(*from, *to, 0, 0, bytes); },
                       [&] { runner.device().finish(); });
    });
}

}  // namespace pixvet
