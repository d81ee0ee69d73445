#pragma once

#include <CL/cl_icd.h>

#include <exception>
#include <mutex>

// The OpenCL layer of `pixvet watch`. It notes what a program creates, and reports each distinct launch. It
// judges nothing, and no exception leaves it.

namespace pixvet::layer {

/// The functions of the next layer, or of the loader.
const cl_icd_dispatch& driver();

/// Guards all of the layer's records. It is never held during a call of the driver or a request.
std::unique_lock<std::mutex> lock();

/// While there is one, a wait of the layer's own may never end.
bool has_open_user_event();

// Each puts its own functions in the table.
void hook_memory(cl_icd_dispatch& table);
void hook_programs(cl_icd_dispatch& table);
void hook_kernels(cl_icd_dispatch& table);
void hook_launches(cl_icd_dispatch& table);
void hook_waits(cl_icd_dispatch& table);
void hook_user_events(cl_icd_dispatch& table);

/// One object for the life of the process: other threads may call OpenCL while it exits.
template <class T>
T& everlasting() {
    static T* const object = new T();
    return *object;
}

/// If the layer's own work fails, the program goes on without it.
template <class Work>
void quietly(Work work) noexcept {
    try {
        work();
    } catch (const std::exception&) {
        return;
    }
}

/// What one of the clGet...Info functions says; zero if it fails.
template <class T, class Function, class Handle>
T info(Function get, Handle handle, cl_uint name) {
    T value{};
    get(handle, name, sizeof(value), &value, nullptr);  // NOLINT(bugprone-sizeof-expression)
    return value;
}

/// The device that a sub-device is a part of.
inline cl_device_id root_of(cl_device_id device) {
    while (auto* parent = info<cl_device_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE))
        device = parent;
    return device;
}

}  // namespace pixvet::layer
