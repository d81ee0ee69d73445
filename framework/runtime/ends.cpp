#include "runtime/ends.hpp"

#include <fmt/core.h>

#include "device/memory.hpp"
#include "image/names.hpp"
#include "image/raster.hpp"

namespace pixvet {
namespace {

void require_info(const ImageInfo& info, const StoredImage& stored) {
    if (info != stored.info)
        throw InputError(fmt::format("[{}] is {}, but the chain was prepared for another size or format: {}",
                                     stored.label, to_string(info), to_string(stored.info)));
}

void require_stride(std::size_t stride, std::size_t row_bytes, const StoredImage& stored) {
    if (stored.info.size.height > 1 && stride < row_bytes)
        throw InputError(fmt::format("the view of [{}] has a stride of {} bytes, but a row takes {}",
                                     stored.label, stride, row_bytes));
}

void require_rows(const DeviceView& view, std::size_t buffer_bytes, const StoredImage& stored) {
    const ImageInfo& info = stored.info;
    const std::size_t stride = view.stride != 0 ? view.stride : info.row_bytes();
    require_stride(stride, info.row_bytes(), stored);
    if (const int sample = channel_bytes(info.depth); view.offset % sample != 0 || stride % sample != 0)
        throw InputError(fmt::format("the offset and the stride of [{}] must be multiples of {} bytes",
                                     stored.label, sample));
    if (Wide{view.offset} + Wide{stride} * (info.size.height - 1) + info.row_bytes() > buffer_bytes)
        throw InputError(fmt::format(
            "the buffer of [{}] has {} bytes, which is too few for {} at an offset of {} and a stride of {}",
            stored.label, buffer_bytes, to_string(info), view.offset, stride));
}

void require_memory(const DeviceView& image, const StoredImage& stored, const Device& device) {
    if (stored.info.array)
        throw InputError(fmt::format("[{}] is an array, which goes to the host's memory only", stored.label));
    if (image.info)
        require_info({image.info->size, image.info->layout, image.info->depth, stored.info.alpha}, stored);
    with_driver([&] {
        const cl::Memory memory(image.memory, true);
        if (image.memory == nullptr || memory.getInfo<CL_MEM_CONTEXT>()() != device.context()())
            throw InputError(
                fmt::format("[{}] must be a buffer or a 2D image of the engine's context", stored.label));
        if (memory.getInfo<CL_MEM_TYPE>() == CL_MEM_OBJECT_BUFFER)
            return require_rows(image, memory.getInfo<CL_MEM_SIZE>(), stored);
        const Size size = stored.info.size;
        const PixelFormat format = Storage(Storage::image, stored.info).format();
        const bool may_be_bgra = has_colour(stored.info.layout);
        if (memory.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_IMAGE2D ||
            (!is_image_of(memory, size, format) &&
             !(may_be_bgra && is_image_of(memory, size, {ChannelOrder::bgra, format.type}))))
            throw InputError(fmt::format("[{}] must be a buffer, or a 2D image that is {} {}{}", stored.label,
                                         to_string(size), to_string(format),
                                         may_be_bgra ? " or its like in BGRA" : ""));
    });
}

}  // namespace

void require_match(const ImageView& image, const StoredImage& stored) {
    require_info(image.info, stored);
    if (image.data == nullptr)
        throw InputError(fmt::format("the view of [{}] points to nothing", stored.label));
    if (image.type && (image.info.array || image.info.depth != Depth::f32))
        throw InputError(fmt::format(
            "the view of [{}] has samples of {}, which are for an image of floats, but that is {}",
            stored.label, to_string(*image.type), to_string(image.info)));
    require_stride(std::abs(image.stride), stored_row_bytes(image), stored);
}

bool require_ends(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs,
                  const Schedule& schedule, const Device& device) {
    bool is_on_host = true;
    const auto require_each = [&](auto ends, const std::vector<StoredImage>& stored) {
        if (ends.size() != stored.size()) throw std::logic_error("a run has other ends than its schedule");
        for (std::size_t i = 0; i < ends.size(); ++i) {
            if (const auto* on_device = std::get_if<DeviceView>(&ends[i])) {
                require_memory(*on_device, stored[i], device);
                is_on_host = false;
            } else {
                require_match(std::get<0>(ends[i]), stored[i]);
            }
        }
    };
    require_each(inputs, schedule.inputs);
    require_each(outputs, schedule.outputs);
    return is_on_host;
}

std::size_t stored_row_bytes(const ImageView& view) {
    return RasterInfo(view.info.size, channel_count(view.info.layout), view.type.value_or(type_of(view.info)))
        .row_bytes();
}

bool may_share_memory(const ImageView& one, const ImageView& other) {
    const auto begins_before_end = [](std::span<const std::byte> first, std::span<const std::byte> second) {
        return std::less()(first.data(), second.data() + second.size());
    };
    return begins_before_end(span_of(one), span_of(other)) && begins_before_end(span_of(other), span_of(one));
}

}  // namespace pixvet
