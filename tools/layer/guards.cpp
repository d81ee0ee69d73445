#include "guards.hpp"

#include <tuple>
#include <utility>

#include "client.hpp"

namespace pixvet::layer {
namespace {

struct GuardedPrograms {
    std::mutex mutex;
    std::map<std::tuple<cl_context, cl_device_id, std::string>, cl_program> programs;  // by options and text
};

cl_program program_for(cl_context context, cl_device_id device, const watch::GuardOrder& order,
                       cl_int& status) {
    auto& state = everlasting<GuardedPrograms>();
    const std::lock_guard held(state.mutex);
    cl_program& program = state.programs[{context, device, order.options + order.text}];
    if (program != nullptr) return program;
    const char* text = order.text.c_str();
    program = driver().clCreateProgramWithSource(context, 1, &text, nullptr, &status);
    if (status == CL_SUCCESS)
        status = driver().clBuildProgram(program, 1, &device, order.options.c_str(), nullptr, nullptr);
    return program;
}

}  // namespace

GuardedKernel::~GuardedKernel() {
    if (kernel_ != nullptr) driver().clReleaseKernel(kernel_);
}

cl_int GuardedKernel::create(const Enqueue& call) {
    auto* context = info<cl_context>(driver().clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT);
    auto* device = info<cl_device_id>(driver().clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
    cl_int status = CL_SUCCESS;
    cl_program program = program_for(context, device, order_, status);
    if (status == CL_SUCCESS)
        kernel_ = driver().clCreateKernel(program, Kernels::find(call.kernel)->name.c_str(), &status);
    GuardRecord blank;
    cl_mem record = status == CL_SUCCESS ? driver().clCreateBuffer(context, CL_MEM_COPY_HOST_PTR,
                                                                   sizeof blank, &blank, &status)
                                         : nullptr;
    if (record != nullptr) record_ = {record, driver().clReleaseMemObject};
    auto index = static_cast<cl_uint>(arguments_of(call.kernel).size());
    if (status == CL_SUCCESS) status = driver().clSetKernelArg(kernel_, index++, sizeof(void*), &record);
    for (const std::string& value : order_.values)
        if (status == CL_SUCCESS)
            status = driver().clSetKernelArg(kernel_, index++, value.size(), value.data());
    return status;
}

cl_int GuardedKernel::set_arguments(const Enqueue& call) {
    std::vector<SetArgument> arguments = arguments_of(call.kernel);
    const std::vector<SetArgument> before = std::exchange(arguments_, {});
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        const watch::SeenArgument& seen = arguments[i].seen;
        if (i < before.size() && before[i].seen == seen && before[i].resource == arguments[i].resource)
            continue;
        const bool is_null = seen.kind == watch::SeenArgument::no_value;
        if (!is_null && std::ssize(seen.contents) != seen.bytes) return CL_INVALID_ARG_SIZE;
        const cl_int status =
            driver().clSetKernelArg(kernel_, i, seen.bytes, is_null ? nullptr : seen.contents.data());
        if (status != CL_SUCCESS) return status;
    }
    arguments_ = std::move(arguments);
    return CL_SUCCESS;
}

cl_int GuardedKernel::enqueue(const Enqueue& call) {
    const std::lock_guard held(mutex_);
    if (has_failed_) return call.as_it_came();
    cl_int status = kernel_ == nullptr ? create(call) : CL_SUCCESS;
    if (status == CL_SUCCESS) status = set_arguments(call);
    if (status == CL_SUCCESS) status = call.make(kernel_, call.event);
    if (status != CL_SUCCESS) {
        // A call that fails either way is at fault itself.
        if (const cl_int own = call.as_it_came(); own != CL_SUCCESS) return own;
        has_failed_ = true;
        quietly([&] {
            ask(watch::GuardFailure{
                order_.slot, "the driver gives error " + std::to_string(status) + " for its guarded form"});
        });
        return CL_SUCCESS;
    }
    quietly([&] {
        note_guarded_launch(call.queue, record_, order_.slot, call.event != nullptr ? *call.event : nullptr);
    });
    return CL_SUCCESS;
}

}  // namespace pixvet::layer
