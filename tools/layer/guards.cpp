#include "guards.hpp"

#include <tuple>

#include "client.hpp"

namespace pixvet::layer {
namespace {

/// A launch whose event the program has, and the copy of its record.
struct PendingCopy {
    cl_event launch = nullptr;
    cl_event copy = nullptr;
};

struct GuardState {
    std::mutex mutex;
    std::map<std::tuple<cl_context, cl_device_id, std::string>, cl_program> programs;  // by options and text
    std::vector<PendingCopy> copies;
};

bool has_ended(cl_event event) {
    return info<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

/// Forgets the copies that have ended. Those whose launches have are waited for, if that is asked.
void settle_copies(bool waits) {
    auto& state = everlasting<GuardState>();
    const std::lock_guard held(state.mutex);
    std::erase_if(state.copies, [&](const PendingCopy& pending) {
        if (waits && has_ended(pending.launch)) driver().clWaitForEvents(1, &pending.copy);
        if (!has_ended(pending.copy)) return false;
        driver().clReleaseEvent(pending.launch);
        driver().clReleaseEvent(pending.copy);
        return true;
    });
}

/// A program that waits only for its launch's event may then exit before the copy.
void note_copy(const PendingCopy& pending) {
    constexpr std::size_t between_sweeps = 256;
    auto& state = everlasting<GuardState>();
    std::unique_lock held(state.mutex);
    state.copies.push_back(pending);
    const bool is_due = state.copies.size() % between_sweeps == 0;
    held.unlock();
    if (is_due) settle_copies(false);
}

cl_program program_for(cl_context context, cl_device_id device, const watch::GuardOrder& order,
                       cl_int& status) {
    auto& state = everlasting<GuardState>();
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
    if (record_ != nullptr) driver().clReleaseMemObject(record_);
}

cl_int GuardedKernel::create(const Enqueue& call) {
    auto* context = info<cl_context>(driver().clGetCommandQueueInfo, call.queue, CL_QUEUE_CONTEXT);
    auto* device = info<cl_device_id>(driver().clGetCommandQueueInfo, call.queue, CL_QUEUE_DEVICE);
    cl_int status = CL_SUCCESS;
    cl_program program = program_for(context, device, order_, status);
    if (status == CL_SUCCESS)
        kernel_ = driver().clCreateKernel(program, Kernels::find(call.kernel)->name.c_str(), &status);
    GuardRecord blank;
    if (status == CL_SUCCESS)
        record_ = driver().clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof blank, &blank, &status);
    auto index = static_cast<cl_uint>(arguments_of(call.kernel).size());
    if (status == CL_SUCCESS) status = driver().clSetKernelArg(kernel_, index++, sizeof(void*), &record_);
    for (const std::string& value : order_.values)
        if (status == CL_SUCCESS)
            status = driver().clSetKernelArg(kernel_, index++, value.size(), value.data());
    return status;
}

cl_int GuardedKernel::set_arguments(const Enqueue& call) {
    cl_uint index = 0;
    for (const SetArgument& argument : arguments_of(call.kernel)) {
        const watch::SeenArgument& seen = argument.seen;
        const bool is_null = seen.kind == watch::SeenArgument::no_value;
        if (!is_null && std::ssize(seen.contents) != seen.bytes) return CL_INVALID_ARG_SIZE;
        const cl_int status =
            driver().clSetKernelArg(kernel_, index++, seen.bytes, is_null ? nullptr : seen.contents.data());
        if (status != CL_SUCCESS) return status;
    }
    return CL_SUCCESS;
}

cl_int GuardedKernel::enqueue(const Enqueue& call) {
    std::unique_lock held(mutex_);
    if (has_failed_) return call.as_it_came();
    cl_int status = kernel_ == nullptr ? create(call) : CL_SUCCESS;
    if (status == CL_SUCCESS) status = set_arguments(call);
    PendingCopy pending;
    if (status == CL_SUCCESS) status = call.make(kernel_, &pending.launch);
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
    held.unlock();
    driver().clEnqueueReadBuffer(call.queue, record_, CL_FALSE, 0, sizeof(GuardRecord),
                                 guard_slot(order_.slot), 1, &pending.launch,
                                 call.event != nullptr ? &pending.copy : nullptr);
    if (call.event == nullptr) return driver().clReleaseEvent(pending.launch);
    *call.event = pending.launch;
    if (pending.copy != nullptr && driver().clRetainEvent(pending.launch) == CL_SUCCESS)
        quietly([&] { note_copy(pending); });
    return CL_SUCCESS;
}

void hook_waits(cl_icd_dispatch& table) {
    table.clWaitForEvents = [](cl_uint count, const cl_event* events) {
        const cl_int status = driver().clWaitForEvents(count, events);
        settle_copies(true);
        return status;
    };
}

}  // namespace pixvet::layer
