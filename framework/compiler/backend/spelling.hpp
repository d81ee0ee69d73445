#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Names and literals of OpenCL C.

namespace pixvet {

/// Throws the InputError which says that `construct` cannot be written.
[[noreturn]] void unwritable(std::string_view construct);

/// SPIR's address spaces.
enum AddressSpace : unsigned {
    private_space = 0,
    global_space = 1,
    constant_space = 2,
    local_space = 3,
    generic_space = 4
};

/// Throws for the generic space, which OpenCL C 1.2 lacks.
std::string_view space_name(unsigned space);

/// The unsigned type of 1, 2, 4, ... 128 bytes.
std::string_view word_type(std::uint64_t bytes);

/// The bytes of the widest word type that divides `bytes` and needs no more than `alignment`.
std::uint64_t word_bytes(std::uint64_t bytes, std::uint64_t alignment);

/// Whether this is a built-in scalar or vector type, such as "uchar4".
bool is_number_type(std::string_view name);

/// Literals that give exactly these bits.
std::string float_literal(std::uint32_t bits);
std::string double_literal(std::uint64_t bits);
std::string string_literal(std::string_view bytes);

/// The CLK_* flags for the bits that Clang gives a sampler. Drivers number them in other ways.
std::string sampler_flags(std::uint64_t bits);

/// One overload of a built-in function.
struct BuiltIn {
    struct Argument {
        enum Kind { number, pointer, opaque } kind = number;
        std::string type;  ///< of a pointer, what it points to, with its qualifiers but no address space
    };

    std::string name;
    std::vector<Argument> arguments;
};

/// From a demangled symbol such as "vload4(unsigned long, float const AS1*)"; nothing if it was not mangled.
std::optional<BuiltIn> parse_built_in(std::string_view demangled);

}  // namespace pixvet
