#pragma once

#include <type_traits>

namespace pixvet {

template <class T, class... Choices>
    requires(!std::is_pointer_v<T>)  // C strings would be compared by address
constexpr bool is_any_of(const T& value, Choices... choices) {
    return ((value == choices) || ...);
}

}  // namespace pixvet
