#include "device/loop_watch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "device/device.hpp"
#include "device/loop_limit.hpp"
#include "support/text.hpp"

namespace pixvet {

cl::Kernel LoopWatch::probe(Device& device, const cl::Program& program, const Signature& signature) {
    if (record_() == nullptr) {
        record_ = device.watch("an allocation", [&context = device.context()] {
            LoopRecord blank;
            return cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof blank, &blank);
        });
    }
    auto known = std::ranges::find_if(kernels_, [&](const Signature& other) {
        return other.name == signature.name && is_same_place(other.where, signature.where);
    });
    if (known == kernels_.end()) known = kernels_.insert(known, {signature.name, signature.where});
    cl::Kernel kernel(program, probe_name(signature.name).c_str());
    const cl_uint count = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
    kernel.setArg(count - 2, record_);
    kernel.setArg(count - 1, static_cast<cl_uint>(known - kernels_.begin() + 1));
    return kernel;
}

void LoopWatch::check(Device& device) {
    if (record_() == nullptr) return;
    const cl_uint cut = device.watch("a download", [&buffer = record_](const cl::CommandQueue& queue) {
        LoopRecord found;
        const LoopRecord blank;
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof found, &found);
        if (found.cut != 0) queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof blank, &blank);
        return found.cut;
    });
    if (cut == 0) return;
    const Signature& kernel = kernels_[std::min<std::size_t>(cut, kernels_.size()) - 1];
    const Diagnostic diagnostic{
        Rule::device_limit,
        kernel.where,
        fmt::format("a work-item's loops are too long for {}, which ends them after {} iterations in all",
                    device.info().name, llvmpipe_iterations),
        "choose another --device, such as PoCL on a CPU. A smaller window, or --no-optimize, may also "
        "shorten the loops",
        {"this showed while the kernel ran, so the run has no result"}};
    throw RefusedError(fmt::format("the driver cut '{}' short\n{}", kernel.name, trim(to_text(diagnostic))),
                       kernel.name, {diagnostic});
}

}  // namespace pixvet
