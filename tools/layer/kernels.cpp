#include "kernels.hpp"

#include <cstring>

namespace pixvet::layer {
namespace {

using watch::SeenArgument;

void note_kernel(cl_kernel kernel) {
    const auto get = driver().clGetKernelInfo;
    auto record = std::make_shared<KernelRecord>();
    std::size_t length = 0;
    get(kernel, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &length);
    std::vector<char> name(length + 1);
    get(kernel, CL_KERNEL_FUNCTION_NAME, length, name.data(), nullptr);
    record->name = name.data();
    record->arguments.resize(info<cl_uint>(get, kernel, CL_KERNEL_NUM_ARGS));
    auto* program = info<cl_program>(get, kernel, CL_KERNEL_PROGRAM);
    if (Programs::retain(program)) {
        record->parent = program;
        record->program = Programs::find(program);
    } else {
        record->program = std::make_shared<ProgramRecord>(
            ProgramRecord{.obstacle = "its program was not seen to be created"});
    }
    Kernels::add(kernel, std::move(record));
}

cl_int create_all(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count_ret) {
    cl_uint own_count = 0;
    cl_uint* count = count_ret == nullptr && kernels != nullptr ? &own_count : count_ret;
    const cl_int status = driver().clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < std::min(*count, room); ++i)
        quietly([&] { note_kernel(kernels[i]); });
    return status;
}

cl_kernel clone(cl_kernel original, cl_int* status) {
    cl_kernel kernel = driver().clCloneKernel(original, status);
    if (kernel == nullptr) return nullptr;
    quietly([&] {
        note_kernel(kernel);
        const auto from = Kernels::find(original);
        const auto to = Kernels::find(kernel);
        const auto held = lock();
        if (from) to->arguments = from->arguments;
    });
    return kernel;
}

/// A value that the driver refused leaves an earlier one in place. If there is none, it shows what is amiss.
void keep(cl_kernel kernel, cl_uint index, SetArgument argument) {
    const auto record = Kernels::find(kernel);
    const auto held = lock();
    if (record && index < record->arguments.size() &&
        (argument.was_accepted || !record->arguments[index].was_accepted))
        record->arguments[index] = std::move(argument);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    constexpr std::size_t largest_value = 4096;
    const cl_int status = driver().clSetKernelArg(kernel, index, size, value);
    quietly([&] {
        SetArgument argument{{.kind = value != nullptr ? SeenArgument::value : SeenArgument::no_value,
                              .bytes = static_cast<std::int64_t>(std::min<std::size_t>(size, INT64_MAX))}};
        argument.was_accepted = status == CL_SUCCESS;
        // If the size is wrong, there may be fewer bytes than it says.
        if (value != nullptr && size <= largest_value && status != CL_INVALID_ARG_SIZE &&
            status != CL_INVALID_ARG_INDEX)
            argument.seen.contents.assign(static_cast<const char*>(value), size);
        if (void* handle = nullptr; argument.seen.contents.size() == sizeof(handle)) {
            std::memcpy(&handle, value, sizeof(handle));
            argument.resource = Resources::find(handle);
        }
        keep(kernel, index, std::move(argument));
    });
    return status;
}

cl_int set_shared_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
    const cl_int status = driver().clSetKernelArgSVMPointer(kernel, index, pointer);
    quietly([&] {
        keep(kernel, index, {{.kind = SeenArgument::shared_pointer}, nullptr, status == CL_SUCCESS});
    });
    return status;
}

}  // namespace

void hook_kernels(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    hook_creation<note_kernel, &Table::clCreateKernel>(table);
    table.clCreateKernelsInProgram = create_all;
    table.clCloneKernel = clone;
    table.clSetKernelArg = set_argument;
    table.clSetKernelArgSVMPointer = set_shared_pointer;
    Kernels::hook<&Table::clRetainKernel, &Table::clReleaseKernel>(table);
}

}  // namespace pixvet::layer
