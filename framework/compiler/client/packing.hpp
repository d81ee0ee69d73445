#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "check/program.hpp"

// How structs become MessagePack, for the files that define a protocol between pixvet's processes.

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& to, const std::optional<T>& value) { to = value ? json(*value) : json(); }
    static void from_json(const json& from, std::optional<T>& value) {
        value = from.is_null() ? std::nullopt : std::optional(from.get<T>());
    }
};

namespace pixvet {
namespace packing {

template <class... Members>
void write_members(nlohmann::json& to, const Members&... members) {
    to = nlohmann::json::array();
    (to.emplace_back(members), ...);
}

template <class... Members>
void read_members(const nlohmann::json& from, Members&... members) {
    std::size_t i = 0;
    (from.at(i++).get_to(members), ...);
}

}  // namespace packing

// A struct is the array of its members. The binding fails to compile unless it names them all.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PIXVET_PACKED(Struct, ...)                                     \
    inline void to_json(nlohmann::json& to, const Struct& value) {     \
        const auto& [__VA_ARGS__] = value;                             \
        packing::write_members(to, __VA_ARGS__);                       \
    }                                                                  \
    inline void from_json(const nlohmann::json& from, Struct& value) { \
        auto& [__VA_ARGS__] = value;                                   \
        packing::read_members(from, __VA_ARGS__);                      \
    }
// NOLINTEND(bugprone-macro-parentheses)

PIXVET_PACKED(Dialect, opencl_version, extensions)
PIXVET_PACKED(PixelFormat, order, type)

}  // namespace pixvet
