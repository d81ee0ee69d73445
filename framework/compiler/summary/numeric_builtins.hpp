#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/model/builder.hpp"

namespace pixvet {

/// A value of the IR: one term for a scalar, and one for each element of a vector.
using Lanes = std::vector<TermId>;

struct Callee {
    std::string name;
    bool is_built_in = false;
    std::vector<bool> is_unsigned;  ///< by parameter
    bool takes_sampler = false;
    std::string first_type;  ///< of its parameters, as the demangler spells it
};

/// `names` are separated by spaces.
bool is_one_of(std::string_view name, std::string_view names);

/// Whether this is an atomic function of OpenCL C 1.2, each of which updates the value that it returns.
bool is_atomic(std::string_view name);

/// The result of a built-in that only computes, in `loop`; nothing for any other function.
std::optional<Lanes> numeric_builtin(Builder& build, LoopId loop, const Callee& callee,
                                     const std::vector<Lanes>& arguments, const std::vector<Type>& result);

}  // namespace pixvet
