#include "graph/kernel_file/port_forms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "graph/filter_call.hpp"
#include "image/names.hpp"
#include "image/raster.hpp"

namespace pixvet {
namespace {

/// A format says what a buffer holds, whatever the pointer's type.
std::optional<SampleType> stated_type(const FilePort& port) {
    return port.format.depth ? type_of(*port.format.depth) : port.format.numbers;
}

SampleType type_at(const FilePort& pointer) {
    return stated_type(pointer).value_or(pointer.element->scalar());
}

bool is_depth(SampleType type) {
    return type_of(depth_of(type)) == type;
}

/// How many numbers of an element are one pixel's. A longer vector holds several pixels.
int lanes_at(const FilePort& pointer) {
    const Element& element = *pointer.element;
    if (type_at(pointer) != element.scalar()) return 1;
    const int lanes =
        element.step() <= 4 ? std::min<int>(element.step(), std::ssize(element.numbers)) : element.step();
    return lanes <= 4 || element.is_struct() ? lanes : 1;
}

Layout layout_at(const KernelCall& call, const FilePort& pointer, Layout of_input) {
    const int lanes = lanes_at(pointer);
    return pointer.format.layout.value_or(
        lanes == 1 && call.takes_channel_count() ? of_input : detail::layout_of(lanes > 4 ? 1 : lanes));
}

[[noreturn]] void decline(const KernelCall& call, const FilePort& port, const ImageInfo& given,
                          const std::string& help) {
    throw FilterDeclined(fmt::format("'{}' of '{}' has the type {}, and cannot take {}\n  help: {}",
                                     port.name, call.signature.name, call.signature.find(port.name)->spelling,
                                     to_string(given), help));
}

ImageInfo needed_at_pointer(const KernelCall& call, const FilePort& port, const ImageInfo& given) {
    const SampleType type = type_at(port);
    if (given.array) {
        if (given.array->type != type && !stated_type(port))
            decline(call, port, given,
                    "give the two kernels one type, or put format=32f between them for a picture");
        return given;
    }
    if (lanes_at(port) > 4)
        decline(call, port, given, fmt::format("give it a table, as with :{}=FILE.npy", port.name));
    const ImageInfo needed{given.size, layout_at(call, port, given.layout),
                           port.format.numbers != type && is_depth(type) ? depth_of(type)
                           : is_float(type)                              ? Depth::f32
                                                                         : given.depth,
                           has_alpha(given.layout) ? given.alpha : Alpha::straight};
    if (!port.format.layout && (has_colour(given.layout) > has_colour(needed.layout) ||
                                has_alpha(given.layout) > has_alpha(needed.layout)))
        decline(call, port, given,
                fmt::format("say which channels the buffer holds, as with :{0}.format=r or :{0}.format=rgb",
                            port.name));
    if (stated_type(port) || call.white || is_float(type)) return needed;
    if (is_depth(type) ? is_deeper(given.depth, needed.depth)
                       : given.depth != Depth::f32 && sample_bytes(type) <= channel_bytes(given.depth))
        decline(call, port, given, "its numbers would not fit; put format=8 before the kernel");
    if (!is_depth(type) && given.depth == Depth::f32)
        decline(call, port, given,
                "say which integer is white, as with :white=255; :white=1 keeps the values");
    return needed;
}

ImageInfo value_at(const FilePort& port, Size input) {
    const int count = port.size->apply(input).width;
    const int step = port.element->step();
    const SampleType type = port.element->scalar();
    if (port.size->is_single()) return array_info({step, 1}, Layout::gray, {type, step == 1 ? 0 : 1});
    return step == 1 ? array_info({count, 1}, Layout::gray, {type, 1})
                     : array_info({step, count}, Layout::gray, {type, 2});
}

}  // namespace

bool KernelCall::takes_channel_count() const {
    return std::ranges::any_of(
        arguments, [](const auto& one) { return std::holds_alternative<ChannelCount>(one.second); });
}

bool holds_numbers(const FilePort& image, const ImageInfo& info) {
    return info.array || image.format.numbers;
}

ImageInfo needed_at(const KernelCall& call, const FilePort& port, ImageInfo given) {
    if (port.element) return needed_at_pointer(call, port, given);
    const bool takes_numbers = port.format.numbers || port.texel.value_or(Texel::floating) != Texel::floating;
    if (given.array && (port.name.empty() || (takes_numbers && sample_bytes(given.array->type) <= 4)))
        return given;
    if (given.array) given = picture_of_array(given);
    return {given.size, port.format.layout.value_or(given.layout), port.format.depth.value_or(given.depth),
            has_alpha(given.layout) ? given.alpha : Alpha::straight};
}

ImageInfo output_at(const KernelCall& call, const FilePort& port, const ImageInfo& first) {
    if (port.is_value()) return value_at(port, first.size);
    Size size = port.size ? port.size->apply(first.size) : first.size;
    const ImageInfo like = first.array ? picture_of_array(first) : first;
    if (!port.element) {
        const Layout layout = port.format.layout.value_or(like.layout);
        if (port.format.numbers) return array_info(size, layout, {*port.format.numbers});
        // Integers that come in as plain numbers go out as such.
        if (first.array && !port.format.depth && port.texel.value_or(Texel::floating) != Texel::floating)
            return array_info(size, layout,
                              {port.texel == Texel::signed_integer ? SampleType::i32 : SampleType::u32});
        return {size, layout, port.format.depth.value_or(like.depth), like.alpha};
    }
    const SampleType type = type_at(port);
    const Layout layout = layout_at(call, port, like.layout);
    if (is_depth(type) && !port.format.numbers && lanes_at(port) <= 4)
        return {size, layout, depth_of(type),
                layout == Layout::gray_alpha && like.layout != layout ? Alpha::data : like.alpha};
    if (lanes_at(port) > 4)
        size.width =
            static_cast<int>(std::min<std::int64_t>(std::int64_t{size.width} * lanes_at(port), INT_MAX));
    return array_info(size, layout, {type});
}

BufferForm form_at(const KernelCall& call, const FilePort& port, const ImageInfo& info) {
    const SampleType type = port.element ? type_at(port) : port.format.numbers.value_or(type_of(info));
    BufferForm form = BufferForm::dense(type, channel_count(info.layout));
    // PoCL 3.1 misreads an image of halves that has one channel.
    const bool is_padded =
        port.element ? info.layout == Layout::rgb && lanes_at(port) >= 3 && port.element->step() == 4
                     : info.layout != Layout::gray || type == SampleType::f16;
    if (is_padded) form.step = 4;
    if (info.array || is_float(type)) return form;
    form.white = call.white ? *call.white : white(info.depth);
    return form;
}

}  // namespace pixvet
