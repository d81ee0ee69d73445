#pragma once

namespace pixvet {

template <class T, class... Choices>
constexpr bool is_one_of(const T& value, const Choices&... choices) {
    return ((value == choices) || ...);
}

}  // namespace pixvet
