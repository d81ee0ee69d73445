#include "runtime/clamp_record.hpp"

#include <fmt/core.h>

#include "compiler/client/lowering.hpp"

namespace pixvet {

bool ClampRecord::is_taken_by(const Parameter& parameter, const Argument& argument) {
    const auto* buffer = std::get_if<BufferArgument>(&argument);
    return buffer != nullptr && !buffer->memory && buffer->bytes == sizeof(cl_uint) &&
           parameter.space == Space::global && parameter.name == clamp_record;
}

ClampRecord::ClampRecord(Device& device, cl::Kernel& kernel, cl_uint index) : device_(device) {
    count_ = device.watch("an allocation", [&context = device.context()] {
        cl_uint none = 0;
        return cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof none, &none);
    });
    kernel.setArg(index, count_);
}

std::optional<RefusedError> ClampRecord::take_failure(const std::string& kernel) {
    const cl_uint found = device_.watch("a download", [&queue = device_.queue(), &buffer = count_] {
        cl_uint count = 0;
        const cl_uint none = 0;
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof count, &count);
        if (count != 0) queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof none, &none);
        return count;
    });
    if (found == 0) return std::nullopt;
    return RefusedError(
        fmt::format("a clamp of '{}' moved a live access, in {} pixels or blocks", kernel, found));
}

}  // namespace pixvet
