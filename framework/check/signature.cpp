#include "check/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace pixvet {

std::string_view to_string(Access access) {
    switch (access) {
        case Access::read_only: return "read_only";
        case Access::write_only: return "write_only";
        case Access::read_write: return "read_write";
    }
    return {};
}

std::string to_string(const NumberType& type) {
    const int rank = std::countr_zero(type.element.bits) - 3;
    std::string name = type.element.is_float ? std::array{"", "half", "float", "double"}[rank]
                                             : std::array{"char", "short", "int", "long"}[rank];
    if (!type.is_signed) name.insert(0, 1, 'u');
    return type.lanes > 1 ? name + std::to_string(type.lanes) : name;
}

const Parameter* Signature::find(std::string_view parameter) const {
    const auto at = std::ranges::find(parameters, parameter, &Parameter::name);
    return at == parameters.end() ? nullptr : &*at;
}

const Member* Parameter::member_at(std::int64_t offset) const {
    const auto at = std::ranges::find(members, offset, &Member::offset);
    return at == members.end() ? nullptr : &*at;
}

bool Signature::is_unsigned(Input input) const {
    if (input.kind == Input::scalar) return !parameters[input.index].type.is_signed;
    return input.kind == Input::member && !parameters[input.index].member_at(input.lane)->type.is_signed;
}

std::string Signature::spell(Input input) const {
    switch (input.kind) {
        case Input::dimensions: return "get_work_dim()";
        case Input::global_size: return fmt::format("get_global_size({})", input.index);
        case Input::local_size: return fmt::format("get_local_size({})", input.index);
        case Input::global_offset: return fmt::format("get_global_offset({})", input.index);
        default: break;
    }
    const Parameter& parameter = parameters[input.index];
    const auto call = [&](std::string_view function) {
        return fmt::format("{}({})", function, parameter.name);
    };
    if (input.is_image_side() && parameter.has_layers &&
        input.kind - Input::image_width == parameter.axes - 1)
        return call("get_image_array_size");
    switch (input.kind) {
        case Input::image_width: return call("get_image_width");
        case Input::image_height: return call("get_image_height");
        case Input::image_depth: return call("get_image_depth");
        case Input::channel_type: return call("get_image_channel_data_type");
        case Input::channel_order: return call("get_image_channel_order");
        case Input::buffer_bytes: return call("bytes");
        case Input::member: return parameter.name + parameter.member_at(input.lane)->path;
        default: return parameter.name + lane_suffix(parameter.type.lanes, input.lane);
    }
}

std::string lane_suffix(int lanes, int lane) {
    return lanes == 1 ? "" : lanes <= 4 ? fmt::format(".{}", "xyzw"[lane]) : fmt::format(".s{:x}", lane);
}

}  // namespace pixvet
