#pragma once

#include <type_traits>

namespace pixvet {

template <class T, class... Enumerators>
    requires(std::is_enum_v<Enumerators> && ...)
constexpr bool is_any_of(T value, Enumerators... choices) {
    return ((value == choices) || ...);
}

}  // namespace pixvet
