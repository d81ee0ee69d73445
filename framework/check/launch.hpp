#pragma once

#include <limits>
#include <map>
#include <optional>
#include <pixvet/image.hpp>
#include <pixvet/sampler.hpp>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "check/pixel_format.hpp"
#include "check/signature.hpp"

namespace pixvet {

/// OpenCL C's CLK_* flags as Clang defines them. A Sampler::Address is its flag.
namespace sampler_flag {
constexpr int normalized = 0x01;
constexpr int address = 0x0E;
constexpr int nearest = 0x10;
constexpr int linear = 0x20;
}  // namespace sampler_flag

constexpr int flags_of(const Sampler& sampler) {
    return (sampler.normalized ? sampler_flag::normalized : 0) | sampler.address |
           (sampler.linear ? sampler_flag::linear : sampler_flag::nearest);
}

/// Tells memory objects apart: two arguments with the same id are the same object.
using MemoryId = std::int64_t;

struct ImageArgument {
    std::optional<Size> size;
    std::optional<PixelFormat> format;
    Access allowed = Access::read_write;  ///< by the port's declaration or the memory flags
    bool partial = false;                 ///< an output that need not be written everywhere
    std::optional<MemoryId> memory;
    std::optional<int> depth;         ///< of an image that has three axes
    bool has_default_format = false;  ///< nobody chose it
    bool operator==(const ImageArgument&) const = default;
};

struct BufferArgument {
    std::int64_t bytes = 0;
    bool read_only = false;  ///< by the port's declaration or the memory flags
    std::optional<MemoryId> memory;
    std::int64_t start = 0;  ///< in bytes. Sub-buffers of one memory differ in this
    bool operator==(const BufferArgument&) const = default;
};

struct NumberArgument {
    NumberType type;
    std::vector<std::uint64_t> lanes;  ///< the bits of each; none if it may have any value
    bool operator==(const NumberArgument&) const = default;
};

/// A struct by value.
struct StructValue {
    std::vector<std::byte> bytes;
    bool is_known = false;  ///< else the proof holds whatever they are
    bool operator==(const StructValue&) const = default;
};

/// The host is known to have set none.
struct UnsetArgument {
    bool operator==(const UnsetArgument&) const = default;
};

using Argument =
    std::variant<ImageArgument, Sampler, BufferArgument, NumberArgument, StructValue, UnsetArgument>;

/// From the bytes of a value of that type, as a little-endian host has them.
NumberArgument number_argument(const NumberType& type, std::span<const std::byte> bytes);

struct NDRange {
    /// No global id may exceed this, so that each fits an int.
    static constexpr std::int64_t most_items = std::numeric_limits<std::int32_t>::max();

    int dimensions = 2;
    Extent global{1, 1, 1};
    std::optional<Extent> local;  ///< the driver's choice if absent
    Extent offset{};
    bool operator==(const NDRange&) const = default;

    /// Of the work-item that is `item` from the first.
    std::vector<std::int64_t> global_id(const Extent& item) const;
};

/// The least multiple of `step` that is at least `count`.
constexpr std::int64_t round_up(std::int64_t count, std::int64_t step) {
    return (count + step - 1) / step * step;
}

/// The first `dimensions` axes, such as "112x80".
std::string to_string(const Extent& extent, int dimensions);

struct DeviceLimits {
    static constexpr std::int64_t unknown = std::numeric_limits<std::int64_t>::max();

    std::string name;
    std::int64_t group_items = 0;  ///< in one work-group of the kernel
    Extent group_extent{};
    std::int64_t local_bytes = 0;
    std::int64_t constant_bytes = 0;  ///< of one buffer
    std::int64_t constant_arguments = 0;
    std::int64_t allocation_bytes = 0;
    Size image_size;
    std::set<PixelFormat> readable;
    std::set<PixelFormat> writable;
    std::int64_t item_private_bytes = unknown;
    std::int64_t group_private_bytes = unknown;  ///< of all its work-items together
    std::int64_t read_images = unknown;          ///< among a kernel's arguments
    std::int64_t write_images = unknown;
    std::int64_t samplers = unknown;
    bool operator==(const DeviceLimits&) const = default;
};

/// What the host gives a kernel. Whatever is absent may have any value.
struct Launch {
    std::map<std::string, Argument, std::less<>> arguments;
    std::optional<NDRange> range;
    std::optional<DeviceLimits> device;
    bool complete = false;  ///< an absent argument is an error
    bool trusted = false;   ///< it may run with doubts that no guard can settle, such as an unproven barrier
    /// The driver is to get text that is written back from the IR, in which no behaviour is undefined.
    bool is_written_back = false;

    bool operator==(const Launch&) const = default;

    /// The argument of that name, if it is a T.
    template <class T>
    const T* find(std::string_view name) const {
        const auto at = arguments.find(name);
        return at == arguments.end() ? nullptr : std::get_if<T>(&at->second);
    }
};

/// The size of the first output that has one, else of the first such input.
std::optional<Size> natural_size(const Signature& signature, const Launch& launch);

}  // namespace pixvet
