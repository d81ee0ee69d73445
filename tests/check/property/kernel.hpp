#pragma once

#include <array>
#include <string>
#include <vector>

#include "expression.hpp"

namespace pixvet::property {

using Pair = std::array<std::int64_t, 2>;

/// Where control goes after a statement.
enum class Flow { onward, continue_loop, break_loop, return_from_kernel };

/// Whole lines of OpenCL C, and how a work-item runs them.
struct Statement {
    std::string text;
    std::function<Flow(Item&)> run;
};
using Block = std::vector<Statement>;

/// An image, or an array of 4-byte elements whose height is 1. Indices and conditions depend only on what a
/// data buffer holds.
struct Object {
    enum Kind {
        input_image,
        output_image,
        input_buffer,
        output_buffer,
        data_buffer,
        local_buffer,
        local_array,
        private_array
    };

    std::string name;
    Kind kind = input_image;
    Pair size{};

    bool is_image() const { return kind <= output_image; }
    bool is_argument() const { return kind <= local_buffer; }
    bool is_local() const { return kind == local_buffer || kind == local_array; }
};

struct Scalar {
    std::string name;
    IntType type;
    std::int64_t value = 0;
};

/// A kernel with one two-dimensional launch.
struct Kernel {
    std::string name;
    std::vector<Object> objects;
    std::vector<Scalar> scalars;
    int variables = 0;
    Block body;
    Pair global{1, 1};
    Pair local{1, 1};
    Pair offset{};

    bool has_data() const;
};

/// Its parameters are the objects that are arguments, then the scalars.
std::string source_of(const Kernel& kernel);

/// The arguments with which `pixvet check` judges the same launch.
std::string flags_of(const Kernel& kernel);

/// Ends the line of each access and barrier, so that a diagnostic can be traced to it.
std::string site_marker(int site);

}  // namespace pixvet::property
