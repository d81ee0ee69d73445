#include "memory.hpp"

namespace pixvet::layer {
namespace {

using watch::SeenArgument;

template <class T>
T memory_info(cl_mem memory, cl_mem_info name) {
    return info<T>(driver().clGetMemObjectInfo, memory, name);
}

SeenArgument describe_memory(cl_mem memory) {
    constexpr std::uintptr_t widest_alignment = 128;
    SeenArgument seen{.kind = SeenArgument::other_memory};
    const auto flags = memory_info<cl_mem_flags>(memory, CL_MEM_FLAGS);
    if ((flags & CL_MEM_READ_ONLY) != 0) seen.allowed = Access::read_only;
    if ((flags & CL_MEM_WRITE_ONLY) != 0) seen.allowed = Access::write_only;
    const auto type = memory_info<cl_mem_object_type>(memory, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER) {
        seen.kind = SeenArgument::buffer;
        seen.bytes = static_cast<std::int64_t>(memory_info<std::size_t>(memory, CL_MEM_SIZE));
        if ((flags & CL_MEM_USE_HOST_PTR) != 0)
            seen.host_address =
                static_cast<int>(memory_info<std::uintptr_t>(memory, CL_MEM_HOST_PTR) % widest_alignment);
    } else if (type != CL_MEM_OBJECT_PIPE) {
        const auto get = driver().clGetImageInfo;
        const auto format = info<cl_image_format>(get, memory, CL_IMAGE_FORMAT);
        seen.kind = SeenArgument::image;
        seen.has_layers =
            is_any_of(type, cl_uint{CL_MEM_OBJECT_IMAGE1D_ARRAY}, cl_uint{CL_MEM_OBJECT_IMAGE2D_ARRAY});
        seen.axes = is_any_of(type, cl_uint{CL_MEM_OBJECT_IMAGE1D}, cl_uint{CL_MEM_OBJECT_IMAGE1D_BUFFER}) ? 1
                    : is_any_of(type, cl_uint{CL_MEM_OBJECT_IMAGE3D}, cl_uint{CL_MEM_OBJECT_IMAGE2D_ARRAY})
                        ? 3
                        : 2;
        const auto side = [&](int axis, cl_image_info name) {
            if (seen.has_layers && axis == seen.axes - 1) name = CL_IMAGE_ARRAY_SIZE;
            return axis < seen.axes ? static_cast<int>(info<std::size_t>(get, memory, name)) : 1;
        };
        seen.size = {side(0, CL_IMAGE_WIDTH), side(1, CL_IMAGE_HEIGHT)};
        seen.depth = side(2, CL_IMAGE_DEPTH);
        seen.format = {static_cast<ChannelOrder>(format.image_channel_order),
                       static_cast<ChannelType>(format.image_channel_data_type)};
    }
    return seen;
}

void note_memory(cl_mem memory) {
    auto record = std::make_shared<Resource>();
    record->seen = describe_memory(memory);
    record->storage = {memory, 0};
    auto* parent = memory_info<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    if (const auto owner = Resources::find(parent); owner && Resources::retain(parent)) {
        record->parent = parent;
        record->storage = {owner->storage.first,
                           owner->storage.second + memory_info<std::size_t>(memory, CL_MEM_OFFSET)};
    }
    Resources::add(memory, std::move(record));
}

Sampler::Address address_of(cl_addressing_mode mode) {
    switch (mode) {
        case CL_ADDRESS_CLAMP_TO_EDGE: return Sampler::clamp_to_edge;
        case CL_ADDRESS_CLAMP: return Sampler::clamp;
        case CL_ADDRESS_REPEAT: return Sampler::repeat;
        case CL_ADDRESS_MIRRORED_REPEAT: return Sampler::mirrored_repeat;
        default: return Sampler::none;
    }
}

void note_sampler(cl_sampler sampler) {
    const auto ask = [&](cl_sampler_info name) {
        return info<cl_uint>(driver().clGetSamplerInfo, sampler, name);
    };
    auto record = std::make_shared<Resource>();
    record->seen.kind = SeenArgument::sampler;
    record->seen.traits = {ask(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE,
                           address_of(ask(CL_SAMPLER_ADDRESSING_MODE)),
                           ask(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR};
    Resources::add(sampler, std::move(record));
}

}  // namespace

void Resource::on_last_release() {
    is_released = true;
    if (parent != nullptr) Resources::release(parent);
}

void hook_memory(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    hook_creation<note_memory, &Table::clCreateBuffer, &Table::clCreateBufferWithProperties,
                  &Table::clCreateSubBuffer, &Table::clCreateImage, &Table::clCreateImageWithProperties,
                  &Table::clCreateImage2D, &Table::clCreateImage3D, &Table::clCreatePipe,
                  &Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture,
                  &Table::clCreateFromGLTexture2D, &Table::clCreateFromGLTexture3D,
                  &Table::clCreateFromGLRenderbuffer, &Table::clCreateFromEGLImageKHR>(table);
    hook_creation<note_sampler, &Table::clCreateSampler, &Table::clCreateSamplerWithProperties>(table);
    Resources::hook<&Table::clRetainMemObject, &Table::clReleaseMemObject>(table);
    Resources::hook<&Table::clRetainSampler, &Table::clReleaseSampler>(table);
}

}  // namespace pixvet::layer
