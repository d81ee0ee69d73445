#include "runtime/single_launch.hpp"

#include <fmt/core.h>

#include <utility>

#include "runtime/dispatch.hpp"

namespace pixvet {
namespace {

using Sides = std::array<std::size_t, 3>;

/// An image or a buffer, and its contents.
struct HeldObject {  // NOLINT(bugprone-exception-escape): assigning a CLHPP object releases another
    std::string name;
    std::optional<Sides> sides;  ///< of an image
    cl::Memory memory;
    std::vector<std::byte> bytes;
};

cl::Buffer buffer_of(const cl::Context& context, std::vector<std::byte>& bytes) {
    return {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()};
}

void create_image(const cl::Context& context, const Parameter& parameter, PixelFormat format,
                  HeldObject& object) {
    const auto [width, height, depth] = *object.sides;
    cl_image_desc shape{.image_width = width,
                        .image_height = height,
                        .image_depth = depth,
                        .image_array_size = parameter.axes == 2 ? height : depth};
    shape.image_type = parameter.has_layers
                           ? (parameter.axes == 2 ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE2D_ARRAY)
                       : parameter.axes == 1 ? CL_MEM_OBJECT_IMAGE1D
                       : parameter.axes == 2 ? CL_MEM_OBJECT_IMAGE2D
                                             : CL_MEM_OBJECT_IMAGE3D;
    cl::Buffer pixels;
    if (parameter.spelling.find("image1d_buffer") != std::string::npos) {
        pixels = buffer_of(context, object.bytes);
        shape.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
        shape.buffer = pixels();
    }
    const cl_image_format channels{static_cast<cl_channel_order>(format.order),
                                   static_cast<cl_channel_type>(format.type)};
    cl_int status = CL_SUCCESS;
    object.memory = cl::Memory(
        clCreateImage(context(), CL_MEM_READ_WRITE | (pixels() != nullptr ? 0 : CL_MEM_COPY_HOST_PTR),
                      &channels, &shape, pixels() != nullptr ? nullptr : object.bytes.data(), &status),
        false);
    if (status != CL_SUCCESS) throw cl::Error(status, "clCreateImage");
}

/// By MemoryId. It makes no call of the driver.
std::map<MemoryId, HeldObject> objects_of(const CheckedLaunch& checked, LaunchData& data) {
    std::map<MemoryId, HeldObject> objects;
    for (const Parameter& parameter : checked.signature().parameters) {
        const auto* image = checked.launch().find<ImageArgument>(parameter.name);
        const auto* buffer = checked.launch().find<BufferArgument>(parameter.name);
        const std::optional<MemoryId> id = image != nullptr    ? image->memory
                                           : buffer != nullptr ? buffer->memory
                                                               : std::nullopt;
        if (!id || objects.contains(*id)) continue;
        HeldObject& object =
            objects[*id] = {.name = parameter.name, .bytes = std::move(data[parameter.name])};
        std::size_t bytes = buffer != nullptr ? buffer->bytes : 0;
        if (image != nullptr) {
            object.sides = {static_cast<std::size_t>(image->size->width),
                            static_cast<std::size_t>(image->size->height),
                            static_cast<std::size_t>(image->depth.value_or(1))};
            bytes = (*object.sides)[0] * (*object.sides)[1] * (*object.sides)[2] *
                    channels_of(image->format->order) * channel_bytes(image->format->type);
        }
        if (object.bytes.size() != bytes)
            throw InputError(fmt::format("'{}' takes {} bytes, and its data has {}", parameter.name, bytes,
                                         object.bytes.size()));
    }
    return objects;
}

}  // namespace

LaunchData run_launch(Runner& runner, const CheckedLaunch& checked, LaunchData data) {
    Device& device = runner.device();
    const auto objects = device.hold(objects_of(checked, data));
    with_driver([&] {
        device.watch("an upload", [&context = device.context(), &all = *objects, checked] {
            for (auto& [id, object] : all) {
                if (object.sides)
                    create_image(context, *checked.signature().find(object.name),
                                 *checked.launch().find<ImageArgument>(object.name)->format, object);
                else if (!object.bytes.empty())
                    object.memory = buffer_of(context, object.bytes);
            }
        });
        std::vector<cl::Memory> memory(objects->empty() ? 0 : objects->rbegin()->first + 1);
        for (const auto& [id, object] : *objects) memory[id] = object.memory;
        const auto dispatch = device.hold(Dispatch(runner, checked, std::exchange(memory, {})));
        dispatch->enqueue(nullptr);
        device.finish();
        if (std::optional<RefusedError> failure = dispatch->take_failure()) throw RefusedError(*failure);
        device.watch("a download", [&queue = device.queue(), &all = *objects] {
            for (auto& [id, object] : all) {
                if (object.sides)
                    queue.enqueueReadImage(cl::Image2D(object.memory(), true), CL_TRUE, {}, *object.sides, 0,
                                           0, object.bytes.data());
                else if (!object.bytes.empty())
                    queue.enqueueReadBuffer(cl::Buffer(object.memory(), true), CL_TRUE, 0,
                                            object.bytes.size(), object.bytes.data());
            }
        });
    });
    for (auto& [id, object] : *objects) data[object.name] = std::move(object.bytes);
    return data;
}

}  // namespace pixvet
