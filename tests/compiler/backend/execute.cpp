#include "execute.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "device/device.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

/// Of the corpus's only struct that is passed by value.
constexpr std::size_t struct_bytes = 32;

/// No float of any width in it is infinite or NaN, whose bits a compiler need not keep.
std::string noise(std::size_t bytes, unsigned seed) {
    std::minstd_rand random(seed + 1);
    std::string data(bytes, 0);
    for (char& byte : data) byte = static_cast<char>(random() % 0x7C + random() % 2 * 0x80);
    return data;
}

const cl::CommandQueue& queue() {
    return shared_runner().device().queue();
}

cl::Kernel build(const cl::Context& context, const std::string& text, const std::string& name) {
    const cl::Program program(context, text);
    try {
        program.build("-cl-std=CL1.2 -w");
    } catch (const cl::BuildError& error) {
        throw SystemError(error.getBuildLog().at(0).second);
    }
    return {program, name.c_str()};
}

cl::NDRange to_opencl(const Extent& extent, int dimensions) {
    return dimensions == 1   ? cl::NDRange(extent[0])
           : dimensions == 2 ? cl::NDRange(extent[0], extent[1])
                             : cl::NDRange(extent[0], extent[1], extent[2]);
}

cl::array<std::size_t, 3> region_of(const ImageArgument& image) {
    return {static_cast<std::size_t>(image.size->width), static_cast<std::size_t>(image.size->height), 1};
}

}  // namespace

bool can_execute(const Signature& signature, const Launch& launch) {
    constexpr std::int64_t most = 1 << 22;
    const auto is_given = [&](const Parameter& parameter) {
        if (const auto* image = launch.find<ImageArgument>(parameter.name))
            return parameter.kind == Parameter::image && image->size && image->format &&
                   std::int64_t{image->size->width} * image->size->height <= most;
        if (const auto* buffer = launch.find<BufferArgument>(parameter.name))
            return buffer->bytes > 0 && buffer->bytes <= most;
        return launch.arguments.contains(parameter.name) || parameter.spelling == "Settings";
    };
    if (!launch.range || !std::ranges::all_of(signature.parameters, is_given)) return false;
    const auto [x, y, z] = launch.range->global;
    return x * y <= most / z;
}

std::vector<std::string> execute(const std::string& text, const Signature& signature, const Launch& launch) {
    const cl::Context& context = shared_runner().device().context();
    cl::Kernel kernel = build(context, text, signature.name);
    std::vector<std::string> contents(signature.parameters.size());
    std::map<unsigned, cl::Image2D> images;
    std::map<unsigned, cl::Buffer> buffers;
    std::vector<cl::Sampler> samplers;
    for (unsigned i = 0; i < contents.size(); ++i) {
        const Parameter& parameter = signature.parameters[i];
        if (const auto* image = launch.find<ImageArgument>(parameter.name)) {
            const auto [width, height, depth] = region_of(*image);
            const cl::ImageFormat format(static_cast<cl_channel_order>(image->format->order),
                                         static_cast<cl_channel_type>(image->format->type));
            images[i] = cl::Image2D(context, CL_MEM_READ_WRITE, format, width, height);
            contents[i] = noise(width * height * images[i].getImageInfo<CL_IMAGE_ELEMENT_SIZE>(), i);
            queue().enqueueWriteImage(images[i], CL_TRUE, {}, region_of(*image), 0, 0, contents[i].data());
            kernel.setArg(i, images[i]);
        } else if (const auto* buffer = launch.find<BufferArgument>(parameter.name)) {
            if (parameter.space == Space::local) {
                kernel.setArg(i, cl::Local(buffer->bytes));
                continue;
            }
            contents[i] = noise(buffer->bytes, i);
            buffers[i] = cl::Buffer(context, CL_MEM_COPY_HOST_PTR, contents[i].size(), contents[i].data());
            kernel.setArg(i, buffers[i]);
        } else if (const auto* sampler = launch.find<Sampler>(parameter.name)) {
            kernel.setArg(
                i, samplers.emplace_back(context, sampler->normalized, CL_ADDRESS_NONE + sampler->address / 2,
                                         sampler->linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
        } else if (const auto* number = launch.find<NumberArgument>(parameter.name)) {
            std::string bytes(number->type.bytes(), 0);
            const std::size_t width = number->type.element.bits / 8;
            for (int lane = 0; lane < number->type.lanes; ++lane)
                std::memcpy(&bytes[lane * width], &number->lanes[lane], width);
            kernel.setArg(i, bytes.size(), bytes.data());
        } else if (const auto* value = launch.find<StructValue>(parameter.name)) {
            kernel.setArg(i, value->bytes.size(), value->bytes.data());
        } else {
            kernel.setArg(i, struct_bytes, noise(struct_bytes, i).data());
        }
    }

    const NDRange& range = *launch.range;
    queue().enqueueNDRangeKernel(kernel, to_opencl(range.offset, range.dimensions),
                                 to_opencl(range.global, range.dimensions),
                                 range.local ? to_opencl(*range.local, range.dimensions) : cl::NullRange);
    for (const auto& [i, image] : images)
        queue().enqueueReadImage(image, CL_TRUE, {},
                                 region_of(*launch.find<ImageArgument>(signature.parameters[i].name)), 0, 0,
                                 contents[i].data());
    for (const auto& [i, buffer] : buffers)
        queue().enqueueReadBuffer(buffer, CL_TRUE, 0, contents[i].size(), contents[i].data());
    return contents;
}

}  // namespace pixvet::testing
