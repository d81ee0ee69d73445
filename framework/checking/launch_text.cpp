#include "checking/launch_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <set>

#include "check/argument_text.hpp"
#include "image/names.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// Runs `read`, and puts the flag before its complaint.
template <class Read>
auto reading(std::string_view flag, std::string_view text, Read read) {
    try {
        return read();
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} {}: {}", flag, text, error.what()));
    }
}

/// Of the parameter's element type, if the text can be.
NumberArgument parse_numbers(std::string_view text, const Parameter* parameter) {
    const std::vector<std::string_view> lanes = split(text, ",|");
    const bool is_number = parameter != nullptr && parameter->kind == Parameter::number;
    NumberArgument number{is_number ? parameter->type : NumberType{}};
    if (!number.type.element.is_float && !std::ranges::all_of(lanes, is_integer_text))
        number.type = {float32};
    number.type.lanes = static_cast<int>(lanes.size());
    for (const std::string_view lane : lanes) number.lanes.push_back(parse_lane(lane, number.type));
    return number;
}

StructValue parse_struct(std::string_view digits) {
    StructValue value{.is_known = true};
    for (; !digits.empty(); digits.remove_prefix(2)) {
        if (digits.size() < 2) throw InputError("write two hexadecimal digits for each byte");
        value.bytes.push_back(
            static_cast<std::byte>(parse_lane(fmt::format("0x{}", digits.substr(0, 2)), {{8}, false})));
    }
    return value;
}

/// W, WxH or WxHxD.
ImageArgument parse_extent(std::string_view text, const Parameter* port) {
    const std::vector<std::string_view> sides = split(text, "xX");
    if (sides.size() == 1 && port != nullptr && port->axes == 1)
        return {parse_size(fmt::format("{}x1", text))};
    if (sides.size() != 3) return {parse_size(text)};
    return {.size = parse_size(fmt::format("{}x{}", sides[0], sides[1])),
            .depth = parse_size(fmt::format("{}x1", sides[2])).width};
}

Argument parse_value(std::string_view text, const Parameter* parameter) {
    constexpr std::string_view sized = "bytes:";
    constexpr std::int64_t most_bytes = 1 << 20;
    if (text == "unset") return UnsetArgument{};
    if (text.starts_with("hex:")) return parse_struct(text.substr(4));
    if (!text.starts_with(sized)) return parse_numbers(text, parameter);
    const std::int64_t bytes = parse_count(text.substr(sized.size()));
    if (bytes > most_bytes) throw InputError(fmt::format("the limit is {} bytes", most_bytes));
    return StructValue{std::vector<std::byte>(bytes)};
}

/// Takes ":read-only" or ":write-only" off the end.
Access take_access(std::string_view& text) {
    for (const auto& [suffix, access] : {std::pair{std::string_view(":read-only"), Access::read_only},
                                         {":write-only", Access::write_only}}) {
        if (!text.ends_with(suffix)) continue;
        text.remove_suffix(suffix.size());
        return access;
    }
    return Access::read_write;
}

/// The image of the port `other`, which is now known to be bound twice.
ImageArgument share_image(std::string_view other, Launch& launch) {
    const auto port = launch.arguments.find(other);
    auto* image = port != launch.arguments.end() ? std::get_if<ImageArgument>(&port->second) : nullptr;
    if (image == nullptr) throw InputError(fmt::format("'{}' is neither a size nor another image", other));
    if (!image->memory) image->memory = std::distance(launch.arguments.begin(), port);
    return *image;
}

BufferArgument share_buffer(std::string_view other, Launch& launch) {
    const auto given = launch.arguments.find(other);
    auto* buffer = given != launch.arguments.end() ? std::get_if<BufferArgument>(&given->second) : nullptr;
    if (buffer == nullptr) throw InputError(fmt::format("'{}' is neither a size nor another buffer", other));
    if (!buffer->memory) buffer->memory = std::ssize(launch.arguments);
    return *buffer;
}

/// BYTES, OTHER, or BYTES@OTHER+START for a sub-buffer that starts so many bytes after or before OTHER.
BufferArgument parse_buffer(std::string_view text, Launch& launch) {
    if (is_identifier(text)) return share_buffer(text, launch);
    const std::size_t at = text.find('@');
    if (at == std::string_view::npos) return {parse_count(text)};
    const std::size_t sign = text.find_first_of("+-", at);
    BufferArgument part = share_buffer(trim(text.substr(0, sign).substr(at + 1)), launch);
    part.bytes = parse_count(trim(text.substr(0, at)));
    if (sign != std::string_view::npos)
        part.start += (text[sign] == '-' ? -1 : 1) * parse_count(trim(text.substr(sign + 1)));
    return part;
}

/// A format that has no name is given as one with four channels of its kind.
std::string image_flag(const ImageArgument& image, const Parameter& port) {
    PixelFormat format = *image.format;
    if (!has_name(format)) format.order = ChannelOrder::rgba;
    if (!has_name(format)) format.type = ChannelType::single;
    const bool matters = image.allowed != Access::read_write && image.allowed != port.access;
    return fmt::format("{}x{}{}:{}{}", image.size->width, image.size->height,
                       image.depth ? fmt::format("x{}", *image.depth) : "", to_string(format),
                       !matters                             ? ""
                       : image.allowed == Access::read_only ? ":read-only"
                                                            : ":write-only");
}

/// Returns how many axes the flag gives.
int take_axes(std::string_view flag, const std::vector<std::int64_t>& sides, Extent& extent) {
    return reading(flag, fmt::format("{}", fmt::join(sides, ",")), [&] {
        if (sides.size() > 3) throw InputError("a range has at most three axes");
        std::ranges::copy(sides, extent.begin());
        if (std::ranges::min(extent) < 0) throw InputError("no axis is negative");
        if (std::ranges::max(extent) > NDRange::most_items)
            throw InputError(fmt::format("the limit is {}", NDRange::most_items));
        return static_cast<int>(sides.size());
    });
}

std::optional<NDRange> range_for(const LaunchOptions& options, std::optional<Size> size, int depth) {
    NDRange range;
    Extent local{1, 1, 1};
    const int axes = take_axes("--global", options.global, range.global);
    const int other_axes = std::max(take_axes("--local", options.local, local),
                                    take_axes("--offset", options.offset, range.offset));
    if (!options.local.empty()) range.local = local;
    if (axes > 0) {
        if (other_axes > axes) throw InputError("--local and --offset cannot have more axes than --global");
        range.dimensions = axes;
        return range;
    }
    if (!size && other_axes > 0)
        throw InputError("--local and --offset need --global, or the size of an image");
    if (!size) return std::nullopt;
    range.dimensions = std::max(depth > 1 ? 3 : 2, other_axes);
    range.global = {size->width, size->height, depth};
    for (int axis = 0; axis < 3; ++axis)
        range.global[axis] = round_up(range.global[axis], std::max<std::int64_t>(local[axis], 1));
    return range;
}

}  // namespace

Launch launch_for(const LaunchOptions& options, const Signature& signature) {
    ImageArgument usual;
    usual.size = options.size;
    if (usual.size && std::min(usual.size->width, usual.size->height) < 1)
        throw InputError(fmt::format("--size {}: a side is at least 1", to_string(*usual.size)));
    if (usual.size || !options.images.empty()) usual.format = PixelFormat{};
    if (!options.pixel.empty())
        usual.format = reading("--pixel", options.pixel, [&] { return parse_pixel_format(options.pixel); });
    usual.has_default_format = options.pixel.empty();
    Launch launch;
    for (const Parameter& parameter : signature.parameters)
        if (parameter.is_image()) {
            ImageArgument image = usual;
            if (parameter.axes == 3) image.size.reset();
            launch.arguments[parameter.name] = image;
        }

    std::set<std::string> given;
    const auto add = [&](std::string_view flag, const NamedValues& values, auto parse) {
        for (const auto& value : values) {
            reading(flag, value.first + "=" + value.second, [&] {
                const std::string name(trim(value.first));
                if (name.empty()) throw InputError("write NAME=VALUE");
                if (!given.insert(name).second) throw InputError(fmt::format("'{}' is given twice", name));
                launch.arguments[name] = parse(trim(value.second), signature.find(name));
            });
        }
    };
    // An image that is bound twice gets its size first.
    NamedValues images = options.images;
    std::ranges::stable_partition(images,
                                  [](const auto& image) { return !is_identifier(trim(image.second)); });
    add("--image", images, [&](std::string_view text, const Parameter* port) {
        if (is_identifier(text)) return share_image(text, launch);
        const Access allowed = take_access(text);
        const std::size_t colon = text.find(':');
        const bool has_format = colon != std::string_view::npos;
        ImageArgument image = parse_extent(text.substr(0, colon), port);
        image.format = has_format ? parse_pixel_format(trim(text.substr(colon + 1))) : usual.format;
        image.has_default_format = !has_format && usual.has_default_format;
        image.allowed = allowed;
        return image;
    });
    add("--arg", options.args, parse_value);
    NamedValues buffers = options.buffers;
    std::ranges::stable_partition(buffers, [](const auto& buffer) {
        return buffer.second.find('@') == std::string::npos && !is_identifier(trim(buffer.second));
    });
    add("--buffer", buffers, [&](std::string_view text, const Parameter*) {
        const Access allowed = take_access(text);
        if (allowed == Access::write_only) throw InputError("no rule checks that a buffer is only written");
        BufferArgument buffer = parse_buffer(text, launch);
        buffer.read_only = allowed == Access::read_only;
        return buffer;
    });
    add("--sampler", options.samplers,
        [](std::string_view text, const Parameter*) { return parse_sampler(text); });

    const std::optional<Size> size = natural_size(signature, launch);
    const auto output = std::ranges::find_if(signature.parameters, [](const Parameter& one) {
        return one.is_image() && one.access != Access::read_only;
    });
    const auto* image =
        output != signature.parameters.end() ? launch.find<ImageArgument>(output->name) : nullptr;
    launch.range =
        range_for(options, size ? size : usual.size, image != nullptr ? image->depth.value_or(1) : 1);
    return launch;
}

LaunchOptions options_for(const Launch& launch, const Signature& signature) {
    LaunchOptions options;
    std::map<MemoryId, std::string> first_ports;
    std::map<MemoryId, std::string> first_buffers;
    for (const Parameter& parameter : signature.parameters) {
        const std::string& name = parameter.name;
        if (const auto* image = launch.find<ImageArgument>(name)) {
            const std::string& first = first_ports.try_emplace(*image->memory, name).first->second;
            options.images.emplace_back(name, first != name ? first : image_flag(*image, parameter));
        } else if (const auto* buffer = launch.find<BufferArgument>(name)) {
            const bool matters = buffer->read_only && parameter.access != Access::read_only;
            const std::string& first =
                buffer->memory ? first_buffers.try_emplace(*buffer->memory, name).first->second : name;
            const std::int64_t start = buffer->start - launch.find<BufferArgument>(first)->start;
            options.buffers.emplace_back(
                name, fmt::format("{}{}{}", buffer->bytes,
                                  first == name ? "" : fmt::format("@{}{:+}", first, start),
                                  matters ? ":read-only" : ""));
        } else if (const auto* sampler = launch.find<Sampler>(name)) {
            options.samplers.emplace_back(name, to_string(*sampler));
        } else if (const auto* number = launch.find<NumberArgument>(name)) {
            // The checker takes a half to have any value.
            const bool is_half = number->type.element.is_float && number->type.element.bits == 16;
            if (!number->lanes.empty() && !is_half) options.args.emplace_back(name, to_string(*number));
        } else if (const auto* value = launch.find<StructValue>(name)) {
            options.args.emplace_back(name, value->is_known
                                                ? fmt::format("hex:{:02x}", fmt::join(value->bytes, ""))
                                                : fmt::format("bytes:{}", value->bytes.size()));
        } else if (launch.find<UnsetArgument>(name) != nullptr) {
            options.args.emplace_back(name, "unset");
        }
    }
    const NDRange& range = *launch.range;
    const auto axes = [&](const Extent& extent) {
        return std::vector(extent.begin(), extent.begin() + range.dimensions);
    };
    options.global = axes(range.global);
    if (range.local) options.local = axes(*range.local);
    if (range.offset != Extent{}) options.offset = axes(range.offset);
    return options;
}

std::vector<std::string> flags_for(const Launch& launch, const Signature& signature) {
    const LaunchOptions options = options_for(launch, signature);
    std::vector<std::string> words;
    for (const auto& [flag, values] : {std::pair{"--image", options.images},
                                       {"--buffer", options.buffers},
                                       {"--sampler", options.samplers},
                                       {"--arg", options.args}})
        for (const auto& [name, value] : values)
            words.insert(words.end(), {flag, fmt::format("{}={}", name, value)});
    for (const auto& [flag, sides] :
         {std::pair{"--global", options.global}, {"--local", options.local}, {"--offset", options.offset}})
        if (!sides.empty()) words.insert(words.end(), {flag, fmt::format("{}", fmt::join(sides, ","))});
    return words;
}

}  // namespace pixvet
