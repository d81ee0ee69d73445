#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "device/facts/device_facts.hpp"

#include <pthread.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <sstream>

namespace pixvet {
namespace {

void require(cl_int status, const char* call) {
    if (status != CL_SUCCESS)
        throw SystemError(std::string("the OpenCL call ") + call + " failed with status " +
                          std::to_string(status));
}

template <class T>
std::vector<T> list_of(const DeviceFacts& facts, cl_device_info name) {
    std::size_t bytes = 0;
    require(facts.get_info(facts.device, name, 0, nullptr, &bytes), "clGetDeviceInfo");
    std::vector<T> values(bytes / sizeof(T) + 1);
    require(facts.get_info(facts.device, name, bytes, values.data(), nullptr), "clGetDeviceInfo");
    return values;
}

std::string text_of(const DeviceFacts& facts, cl_device_info name) {
    return list_of<char>(facts, name).data();
}

template <class T>
std::int64_t number_of(const DeviceFacts& facts, cl_device_info name) {
    T value{};
    require(facts.get_info(facts.device, name, sizeof(value), &value, nullptr), "clGetDeviceInfo");
    return static_cast<std::int64_t>(value);
}

/// 120 for "OpenCL 1.2 ..." and "OpenCL C 1.2 ...".
int version_in(const std::string& text) {
    const std::size_t dot = text.find('.');
    if (dot == std::string::npos || dot == 0) return 0;
    const auto digit = [](char c) { return c >= '0' && c <= '9' ? c - '0' : 0; };
    return digit(text[dot - 1]) * 100 + digit(text[dot + 1]) * 10;
}

std::set<PixelFormat> formats_for(const DeviceFacts& facts, cl_context context, cl_mem_flags use) {
    constexpr const char* call = "clGetSupportedImageFormats";
    cl_uint count = 0;
    require(facts.get_formats(context, use, CL_MEM_OBJECT_IMAGE2D, 0, nullptr, &count), call);
    std::vector<cl_image_format> formats(count);
    if (count > 0)
        require(facts.get_formats(context, use, CL_MEM_OBJECT_IMAGE2D, count, formats.data(), nullptr), call);
    std::set<PixelFormat> known;
    for (const cl_image_format& format : formats)
        known.insert({static_cast<ChannelOrder>(format.image_channel_order),
                      static_cast<ChannelType>(format.image_channel_data_type)});
    return known;
}

/// A CPU's driver keeps the private memory of a whole work-group on the stack of one of its threads, and may
/// not test that it fits. The rest of the stack is for what the compiler spills. No query gives any of this.
std::int64_t room_on_a_stack() {
    pthread_attr_t attributes;
    std::size_t bytes = 0;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
    return static_cast<std::int64_t>(bytes / 4 * 3);
}

}  // namespace

std::string DeviceFacts::name() const {
    std::string text = text_of(*this, CL_DEVICE_NAME);
    text.erase(text.find_last_not_of(' ') + 1);
    return text.erase(0, text.find_first_not_of(' '));
}

Dialect DeviceFacts::dialect() const {
    Dialect dialect{version_in(text_of(*this, CL_DEVICE_VERSION))};
    std::istringstream extensions(text_of(*this, CL_DEVICE_EXTENSIONS));
    for (std::string name; extensions >> name;) dialect.extensions.push_back(name);
    return dialect;
}

int DeviceFacts::language_version() const {
    return version_in(text_of(*this, CL_DEVICE_OPENCL_C_VERSION));
}

DeviceLimits DeviceFacts::limits(cl_context context) const {
    DeviceLimits limits{.name = name(),
                        .group_items = number_of<std::size_t>(*this, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                        .local_bytes = number_of<cl_ulong>(*this, CL_DEVICE_LOCAL_MEM_SIZE),
                        .constant_bytes = number_of<cl_ulong>(*this, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                        .constant_arguments = number_of<cl_uint>(*this, CL_DEVICE_MAX_CONSTANT_ARGS),
                        .allocation_bytes = number_of<cl_ulong>(*this, CL_DEVICE_MAX_MEM_ALLOC_SIZE)};
    std::vector<std::size_t> extent = list_of<std::size_t>(*this, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    extent.resize(limits.group_extent.size());
    std::ranges::copy(extent, limits.group_extent.begin());
    if ((number_of<cl_device_type>(*this, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0)
        limits.group_private_bytes = room_on_a_stack();
    // Even a group of one has the memory of a whole vector of work-items, of which there are up to 16.
    if (is_llvmpipe()) limits.item_private_bytes = room_on_a_stack() / 16;
    // What CUDA calls a thread's local memory.
    if (std::ranges::count(dialect().extensions, "cl_nv_device_attribute_query") > 0)
        limits.item_private_bytes = 512 << 10;
    if (number_of<cl_bool>(*this, CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) return limits;
    limits.image_size = {static_cast<int>(number_of<std::size_t>(*this, CL_DEVICE_IMAGE2D_MAX_WIDTH)),
                         static_cast<int>(number_of<std::size_t>(*this, CL_DEVICE_IMAGE2D_MAX_HEIGHT))};
    limits.read_images = number_of<cl_uint>(*this, CL_DEVICE_MAX_READ_IMAGE_ARGS);
    limits.write_images = number_of<cl_uint>(*this, CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
    limits.samplers = number_of<cl_uint>(*this, CL_DEVICE_MAX_SAMPLERS);
    limits.readable = formats_for(*this, context, CL_MEM_READ_ONLY);
    limits.writable = formats_for(*this, context, CL_MEM_WRITE_ONLY);
    return limits;
}

bool DeviceFacts::is_llvmpipe() const {
    return name().find("llvmpipe") != std::string::npos;
}

bool DeviceFacts::shares_memory() const {
    return number_of<cl_bool>(*this, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
}

bool DeviceFacts::has_uneven_groups() const {
    const int version = version_in(text_of(*this, CL_DEVICE_VERSION));
    if (version < 300) return version >= 200;
    return number_of<cl_bool>(*this, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != CL_FALSE;
}

std::string DeviceFacts::obstacle() const {
    if (number_of<cl_uint>(*this, CL_DEVICE_ADDRESS_BITS) != 64) return "its addresses do not have 64 bits";
    if (number_of<cl_bool>(*this, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE) return "it is big-endian";
    if (text_of(*this, CL_DEVICE_PROFILE) != "FULL_PROFILE") return "it has only the embedded profile";
    return {};
}

}  // namespace pixvet
