#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "check/diagnostic.hpp"
#include "check/model/term.hpp"

namespace pixvet {

enum class Access { read_only, write_only, read_write };
enum class Space { private_memory, global, constant, local };

std::string_view to_string(Access access);

/// A scalar or vector type of OpenCL C.
struct NumberType {
    Type element = int32;
    bool is_signed = true;
    int lanes = 1;

    bool operator==(const NumberType&) const = default;
    /// As sizeof gives it: three lanes take the room of four.
    int bytes() const { return element.bits / 8 * (lanes == 3 ? 4 : lanes); }
};

/// Such as "uchar4".
std::string to_string(const NumberType& type);

/// Such as ".y". It is empty for a scalar.
std::string lane_suffix(int lanes, int lane);

/// A number in a struct.
struct Member {
    std::string path;  ///< as it follows the struct's name, such as ".size.x"
    int offset = 0;
    NumberType type;  ///< a scalar
};

struct Parameter {
    /// `image` is an image2d_t, and `other_image` has another shape. `record` is a struct or a union by
    /// value. `other` is what a launch cannot describe, such as a pipe.
    enum Kind { image, other_image, sampler, buffer, number, record, other };

    std::string name;
    std::string spelling;  ///< of its type
    Location where;
    Kind kind = other;
    Access access = Access::read_only;  ///< of an image; of a buffer, read_only if it points to const
    Space space = Space::global;        ///< of a buffer
    NumberType type;                    ///< of a number
    std::optional<NumberType> element;  ///< of a buffer of numbers
    bool is_restrict = false;
    int axes = 2;                 ///< of an image, with that of its layers
    bool has_layers = false;      ///< it is an array of images
    std::vector<Member> members;  ///< of a record: its first few hundred numbers

    bool is_image() const { return kind == image || kind == other_image; }
    const Member* member_at(std::int64_t offset) const;
};

inline bool is_local_buffer(const Parameter& parameter) {
    return parameter.kind == Parameter::buffer && parameter.space == Space::local;
}

using Extent = std::array<std::int64_t, 3>;

struct Signature {
    std::string name;
    Location where;
    std::vector<Parameter> parameters;
    std::optional<Extent> required_group;

    const Parameter* find(std::string_view parameter) const;
    bool is_unsigned(Input input) const;
    /// As a contract writes it.
    std::string spell(Input input) const;
};

}  // namespace pixvet
