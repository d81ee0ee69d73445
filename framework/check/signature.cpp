#include "check/signature.hpp"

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

}  // namespace pixvet
