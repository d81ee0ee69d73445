// device-limit (A 4.2, A 5.3.2).

#include <fmt/core.h>

#include <algorithm>

#include "check/private_memory.hpp"
#include "check/rules/launch_rules.hpp"

namespace pixvet {
namespace {

struct Limits {
    const DeviceLimits& device;
    std::vector<Diagnostic>& found;

    void exceeded(const Location& where, const std::string& what, const std::string& limit,
                  std::string help) const {
        found.push_back({Rule::device_limit, where, fmt::format("{}, but {} {}", what, device.name, limit),
                         std::move(help)});
    }

    void check_group(const Location& where, const NDRange& range) const {
        const Extent& local = *range.local;
        const std::string what = fmt::format("the work-group size is {}", to_string(local, range.dimensions));
        if (Wide{local[0]} * local[1] * local[2] > device.group_items)
            return exceeded(
                where, what,
                fmt::format("runs at most {} work-items of this kernel in a group", device.group_items),
                "use a smaller local size, or let the driver choose");
        for (int axis = 0; axis < 3; ++axis)
            if (local[axis] > device.group_extent[axis])
                exceeded(where, what,
                         fmt::format("allows at most {} on axis {}", device.group_extent[axis], axis),
                         "use a smaller local size, or let the driver choose");
    }

    void check_image(const Parameter& port, const ImageArgument& image) const {
        const Size most = device.image_size;
        if (port.kind == Parameter::image && image.size &&
            (image.size->width > most.width || image.size->height > most.height))
            exceeded(port.where,
                     fmt::format("'{}' is {}x{}", port.name, image.size->width, image.size->height),
                     fmt::format("takes images up to {}x{}", most.width, most.height),
                     "cut the image into tiles, or use another device");
        if (!image.format || port.kind != Parameter::image) return;  // other shapes have limits of their own
        const bool readable = port.access == Access::write_only || device.readable.contains(*image.format);
        const bool writable = port.access == Access::read_only || device.writable.contains(*image.format);
        if (!readable || !writable)
            exceeded(port.where, fmt::format("'{}' is {}", port.name, to_string(*image.format)),
                     fmt::format("cannot {} that format", readable ? "write" : "read"),
                     "use rgba8, rgba16 or rgba32f, which every device with images has");
    }

    void check_buffer(const Parameter& parameter, std::int64_t bytes) const {
        const bool is_constant = parameter.space == Space::constant;
        const std::int64_t most = is_constant ? device.constant_bytes : device.allocation_bytes;
        if (bytes > most)
            exceeded(parameter.where, fmt::format("'{}' has {} bytes", parameter.name, bytes),
                     fmt::format("takes {}buffers up to {}", is_constant ? "constant " : "", most),
                     is_constant ? "make it 'global const'" : "split the work into smaller buffers");
    }

    void check_private_memory(const Summary& summary, const std::optional<NDRange>& range) const {
        const Location& where = summary.signature.where;
        const std::int64_t most = items_with_private_memory(summary, device);
        const std::string what =
            fmt::format("a work-item needs {} bytes of private memory", private_bytes(summary));
        if (most == 0)
            return exceeded(
                where, what,
                fmt::format("has {}", std::min(device.item_private_bytes, device.group_private_bytes)),
                "use smaller private arrays, or keep them in a global buffer");
        const std::optional<Extent> local =
            range && range->local ? range->local : summary.signature.required_group;
        if (local && most != DeviceLimits::unknown && Wide{(*local)[0]} * (*local)[1] * (*local)[2] > most)
            exceeded(where,
                     fmt::format("{} and the work-group size is {}", what,
                                 to_string(*local, range ? range->dimensions : 3)),
                     fmt::format("has {} for a whole group", device.group_private_bytes),
                     fmt::format("use smaller private arrays, or groups of at most {} work-items", most));
    }

    void check_count(const Location& where, std::int64_t count, const char* things, std::int64_t most) const {
        if (count > most)
            exceeded(where, fmt::format("the kernel has {} {}", count, things), fmt::format("takes {}", most),
                     "split it into kernels that need fewer");
    }

    void check_images_and_samplers(const Summary& summary) const {
        const std::vector<Parameter>& parameters = summary.signature.parameters;
        const auto count_images = [&](Access access) {
            return std::ranges::count_if(parameters, [&](const Parameter& parameter) {
                const bool is_image =
                    parameter.is_image() || (parameter.kind == Parameter::other &&
                                             parameter.spelling.find("image") != std::string::npos);
                return is_image && parameter.access == access;
            });
        };
        // A compiler merges the constant samplers that are alike.
        std::set<std::int64_t> constants;
        for (const ImageAccess& access : summary.image_accesses)
            if (access.sampler != no_term && summary.terms[access.sampler].op == Op::constant)
                constants.insert(summary.terms[access.sampler].value);
        const Location& where = summary.signature.where;
        check_count(where, count_images(Access::read_only), "read_only images", device.read_images);
        check_count(where, count_images(Access::write_only), "write_only images", device.write_images);
        check_count(
            where,
            std::ranges::count(parameters, Parameter::sampler, &Parameter::kind) + std::ssize(constants),
            "samplers", device.samplers);
    }
};

}  // namespace

void check_device_limits(const Summary& summary, const Launch& launch, std::vector<Diagnostic>& found) {
    const Signature& signature = summary.signature;
    const Limits limits{*launch.device, found};
    if (launch.range && launch.range->local) limits.check_group(signature.where, *launch.range);
    limits.check_private_memory(summary, launch.range);
    limits.check_images_and_samplers(summary);

    Wide local_bytes = summary.local_bytes;
    int constant_arguments = 0;
    for (const Parameter& parameter : signature.parameters) {
        if (const auto* image = launch.find<ImageArgument>(parameter.name))
            limits.check_image(parameter, *image);
        if (parameter.kind != Parameter::buffer) continue;
        constant_arguments += parameter.space == Space::constant ? 1 : 0;
        const auto* buffer = launch.find<BufferArgument>(parameter.name);
        if (buffer != nullptr && parameter.space == Space::local) local_bytes += buffer->bytes;
        if (buffer != nullptr && parameter.space != Space::local)
            limits.check_buffer(parameter, buffer->bytes);
    }
    if (local_bytes > limits.device.local_bytes)
        limits.exceeded(signature.where,
                        fmt::format("a work-group needs {} bytes of local memory", local_bytes),
                        fmt::format("has {}", limits.device.local_bytes), "use smaller tiles");
    if (constant_arguments > limits.device.constant_arguments)
        limits.exceeded(
            signature.where, fmt::format("the kernel has {} constant arguments", constant_arguments),
            fmt::format("takes {}", limits.device.constant_arguments), "make some of them 'global const'");
}

}  // namespace pixvet
