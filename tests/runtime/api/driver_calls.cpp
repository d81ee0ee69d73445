#include "driver_calls.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

#include "device/opencl.hpp"
#include "testing/interpose.hpp"

namespace {

std::atomic<int> builds;
std::atomic<int> device_allocations;
std::atomic<int> large_host_allocations;
std::mutex wrapping;
std::vector<const void*> wrapped;

}  // namespace

pixvet::testing::Costs pixvet::testing::costs_so_far() {
    return {builds, device_allocations, large_host_allocations};
}

std::vector<const void*> pixvet::testing::take_wrapped_memory() {
    const std::lock_guard lock(wrapping);
    return std::exchange(wrapped, {});
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                                const size_t* lengths, cl_int* errcode_ret) {
    ++builds;
    return LOADERS(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
}

extern "C" cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                                const cl_device_id* device_list, const size_t* lengths,
                                                const unsigned char** binaries, cl_int* binary_status,
                                                cl_int* errcode_ret) {
    ++builds;
    return LOADERS(clCreateProgramWithBinary)(context, num_devices, device_list, lengths, binaries,
                                              binary_status, errcode_ret);
}

extern "C" cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                                 cl_int* errcode_ret) {
    if ((flags & CL_MEM_USE_HOST_PTR) == 0) {
        ++device_allocations;
    } else {
        const std::lock_guard lock(wrapping);
        wrapped.push_back(host_ptr);
    }
    return LOADERS(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
}

extern "C" cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* image_format,
                                const cl_image_desc* image_desc, void* host_ptr, cl_int* errcode_ret) {
    ++device_allocations;
    return LOADERS(clCreateImage)(context, flags, image_format, image_desc, host_ptr, errcode_ret);
}
// NOLINTEND(readability-identifier-naming)

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    if (bytes >= 16384) ++large_host_allocations;
    return std::malloc(bytes);
}

void* operator new(std::size_t bytes) {
    if (void* memory = operator new(bytes, std::nothrow)) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    std::free(memory);
}
