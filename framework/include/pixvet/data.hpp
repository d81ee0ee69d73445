#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <pixvet/error.hpp>
#include <ranges>
#include <string>
#include <type_traits>
#include <vector>

// What a filter may pass to a kernel besides images: numbers, enums, vectors, structs that PIXVET_STRUCT
// describes, and lists of these. Each is held against the kernel's type before a launch.

namespace pixvet {

/// A vector with the size and alignment that it has in OpenCL C: Vec<float, 3> is float3, and takes 16 bytes.
/// OpenCL's own cl_float3 and its kin may be used too.
template <class T, int Lanes>
    requires(Lanes == 2 || Lanes == 3 || Lanes == 4 || Lanes == 8 || Lanes == 16)
struct alignas(sizeof(T) * (Lanes == 3 ? 4 : Lanes)) Vec {  // NOLINT(bugprone-branch-clone)
    T s[Lanes];                                             // NOLINT(modernize-avoid-c-arrays)
};

/// Rows of different lengths, such as a list of strings, laid flat. Bound as NAME, it fills the parameters
/// that the kernel declares with RAGGED(T, NAME), from <pixvet/ragged.h>.
template <class T>
class Ragged {
public:
    /// `rows` is such as a vector<vector<T>>, or a vector<string>. Throws InputError beyond 2^31 - 1 rows or
    /// elements.
    template <class Rows>
    explicit Ragged(const Rows& rows) {
        constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
        for (const auto& row : rows) {
            if (offsets_.size() > most || std::size(row) > most - elements_.size())
                throw InputError("ragged data may have at most 2147483647 rows, and as many elements");
            elements_.insert(elements_.end(), std::begin(row), std::end(row));
            offsets_.push_back(static_cast<std::uint32_t>(elements_.size()));
        }
    }

    const std::vector<T>& elements() const { return elements_; }
    /// Where each row begins, and then where the last ends.
    const std::vector<std::uint32_t>& offsets() const { return offsets_; }

private:
    std::vector<T> elements_;
    std::vector<std::uint32_t> offsets_{0};
};

template <class Rows>
Ragged(const Rows&) -> Ragged<std::ranges::range_value_t<std::ranges::range_value_t<Rows>>>;

/// Nothing in this namespace is for filters' own use, and all of it may change.
namespace detail {

struct HostMember;

/// A C++ type: `count` scalars or structs of one kind.
struct HostType {
    std::string element;   ///< the scalar as OpenCL C names it, or the struct's name
    std::string spelling;  ///< such as "float3" or "float[3]"
    std::size_t count = 1;
    std::size_t bytes = 0;
    std::vector<HostMember> members;  ///< of the struct
};

struct HostMember {
    std::string name;
    std::size_t offset = 0;
    HostType type;
};

template <class T>
HostType host_type();

template <class Item>
HostType several(std::size_t count, std::size_t bytes, bool is_vector) {
    HostType type = host_type<Item>();
    if (is_vector)
        type.spelling += std::to_string(count);
    else
        type.spelling.insert(std::min(type.spelling.find('['), type.spelling.size()),
                             "[" + std::to_string(count) + "]");
    type.count *= count;
    type.bytes = bytes;
    return type;
}

template <class T>
HostType host_type() {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                  "a kernel gets only bytes: pass a list as a std::vector, and rows as a pixvet::Ragged");
    static_assert(!std::is_same_v<T, bool>, "the size of a bool depends on the device: pass an int");
    if constexpr (std::is_enum_v<T>) {
        return host_type<std::underlying_type_t<T>>();
    } else if constexpr (std::is_arithmetic_v<T>) {
        static_assert(sizeof(T) <= 8, "OpenCL C has no type of this size");
        std::string name = std::is_signed_v<T> || std::is_same_v<T, char> ? "" : "u";
        name += std::array{"char", "short", "int", "long"}[std::countr_zero(sizeof(T))];
        if (std::is_floating_point_v<T>) name = sizeof(T) == 4 ? "float" : "double";
        return {name, name, 1, sizeof(T), {}};
    } else if constexpr (std::is_array_v<T>) {
        return several<std::remove_extent_t<T>>(std::extent_v<T>, sizeof(T), false);
    } else if constexpr (requires(const T* value) { pixvet_describe(value); }) {
        return pixvet_describe(static_cast<const T*>(nullptr));
    } else if constexpr (requires(T value) { value.fill(value[0]); }) {
        return several<typename T::value_type>(std::tuple_size_v<T>, sizeof(T), false);
    } else {
        static_assert(
            requires(T value) { value.s[0]; },
            "describe this struct with PIXVET_STRUCT(Type, member, ...), in its own namespace");
        return several<std::remove_extent_t<decltype(T::s)>>(std::extent_v<decltype(T::s)>, sizeof(T), true);
    }
}

/// `count` values of one type.
struct HostData {
    enum Use { by_value, read_only_buffer, scratch_buffer, local_memory };

    Use use = by_value;
    HostType type;
    std::size_t count = 1;
    std::vector<std::byte> bytes;  ///< none for a scratch buffer or local memory
};

template <class T>
HostData host_data(HostData::Use use, const T* values, std::size_t count) {
    const auto* bytes = reinterpret_cast<const std::byte*>(values);
    return {use, host_type<T>(), count, {bytes, values != nullptr ? bytes + count * sizeof(T) : bytes}};
}

}  // namespace detail
}  // namespace pixvet

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PIXVET_DETAIL_PARENS ()
#define PIXVET_DETAIL_SCAN4(...) PIXVET_DETAIL_SCAN1(PIXVET_DETAIL_SCAN1(PIXVET_DETAIL_SCAN1(__VA_ARGS__)))
#define PIXVET_DETAIL_SCAN16(...) \
    PIXVET_DETAIL_SCAN4(PIXVET_DETAIL_SCAN4(PIXVET_DETAIL_SCAN4(PIXVET_DETAIL_SCAN4(__VA_ARGS__))))
#define PIXVET_DETAIL_SCAN64(...) \
    PIXVET_DETAIL_SCAN16(PIXVET_DETAIL_SCAN16(PIXVET_DETAIL_SCAN16(PIXVET_DETAIL_SCAN16(__VA_ARGS__))))
#define PIXVET_DETAIL_SCAN1(...) __VA_ARGS__
#define PIXVET_DETAIL_AGAIN() PIXVET_DETAIL_MEMBERS
#define PIXVET_DETAIL_MEMBERS(Type, member, ...)                                              \
    {#member, offsetof(Type, member), ::pixvet::detail::host_type<decltype(Type::member)>()}, \
        __VA_OPT__(PIXVET_DETAIL_AGAIN PIXVET_DETAIL_PARENS(Type, __VA_ARGS__))

/// Lets a filter pass the struct `Type`; use it in that struct's namespace. List up to 64 members, by their
/// names in the kernel's struct. Padding may be left out only if the kernel's struct does not name it.
#define PIXVET_STRUCT(Type, ...)                                                      \
    [[maybe_unused]] inline ::pixvet::detail::HostType pixvet_describe(const Type*) { \
        return {#Type,                                                                \
                #Type,                                                                \
                1,                                                                    \
                sizeof(Type),                                                         \
                {PIXVET_DETAIL_SCAN64(PIXVET_DETAIL_MEMBERS(Type, __VA_ARGS__))}};    \
    }                                                                                 \
    static_assert(std::is_standard_layout_v<Type>, "a kernel cannot take this struct")
// NOLINTEND(bugprone-macro-parentheses)
