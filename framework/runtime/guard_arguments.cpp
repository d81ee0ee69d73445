#include "runtime/guard_arguments.hpp"

#include <fmt/core.h>

#include "check/sampler_fix.hpp"

namespace pixvet {

GuardArguments::GuardArguments(Device& device, CheckedLaunch checked, cl::Kernel& kernel, cl_uint& index)
    : device_(device), checked_(std::move(checked)) {
    record_ = device.watch("an allocation", [&context = device.context()] {
        GuardRecord blank;
        return cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof blank, &blank);
    });
    kernel.setArg(index++, record_);
    for (const std::string& value : guard_values(checked_.signature(), checked_.launch()))
        kernel.setArg(index++, value.size(), value.data());
}

std::optional<RefusedError> GuardArguments::take_failure(bool offers_sampler_fix, const Rect& items) {
    GuardRecord found = device_.watch("a download", [&queue = device_.queue(), &buffer = record_] {
        GuardRecord record;
        const GuardRecord blank;
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof record, &record);
        if (record.code != 0) queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof blank, &blank);
        return record;
    });
    if (found.code == 0) return std::nullopt;
    for (const int axis : {0, 1}) found.global_id[axis] += items.start(axis);
    const RuntimeGuard& guard = checked_.guards().at(found.place());
    const Summary& summary = checked_.summary();
    Diagnostic diagnostic = diagnose(found, guard, summary, checked_.launch());
    diagnostic.notes.emplace_back("a guard caught this while the kernel ran, so the run has no result");
    std::string text = to_text(diagnostic);
    text.pop_back();
    if (offers_sampler_fix && guard.kind == RuntimeGuard::image_access &&
        is_fixable(summary.image_accesses[guard.index], summary.terms))
        text += sampler_fix_advice;
    const std::string& kernel = checked_.signature().name;
    return RefusedError(fmt::format("a guard stopped '{}'\n{}", kernel, text), kernel, {diagnostic});
}

}  // namespace pixvet
