#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/struct_layout.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// What a device's compiler predefines.
struct Dialect {
    int opencl_version = 120;
    std::vector<std::string> extensions;  ///< the common Khronos ones if empty
    bool operator==(const Dialect&) const = default;
};

/// How a program other than pixvet has a source built. Its driver gets the text as it is.
struct HostBuild {
    bool relaxed_math = false;  ///< sums, products and functions of floats may have any accuracy
    bool single_precision_constants = false;
    /// It is one build, with its own options and driver, and not any that a host may make.
    bool is_particular = false;
    std::string math_options;  ///< those of its options that change how a driver rounds
    /// pixvet builds it again, so the driver gets the resolved text after all, with those options.
    bool is_repeated = false;
};

/// A contract that is not in the source.
struct GivenContract {
    std::string kernel;
    std::string text;
    Location where;
};

/// A program to analyse.
struct Source {
    static constexpr std::size_t most_bytes = std::size_t{8} << 20;

    std::string name;  ///< its path, which messages show and includes start from
    std::string text;
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;  ///< NAME or NAME=VALUE
    /// If there are any, includes are looked for among these, by path, and not on disk.
    std::map<std::string, std::string> embedded;
    Dialect dialect;
    int standard = 120;  ///< the version of OpenCL C: 110, 120, 200 or 300
    std::string kernel;  ///< if given, the others get only a signature
    std::optional<HostBuild> host_build;
    std::vector<Source> linked;  ///< each is compiled by itself; Program::resolved has none of them
    /// It is a built-in filter's, or generated. Tests cover the results of those, so a run spends no time on
    /// their races outside local memory, their unset memory or their endless loops.
    bool is_own = false;
    /// Lowering wrote it. Tests cover the races of its local tiles too, on which no proof of an access rests.
    bool is_lowered = false;
    std::vector<std::string> preludes;  ///< files that are included before it
    std::vector<GivenContract> contracts;
};

/// A file that was included or looked for.
struct Dependency {
    std::string path;
    std::string hash;  ///< empty if it was not there
};

/// A comment by which the source waives a rule on one line.
struct Suppression {
    std::string file;
    int line = 0;
    Rule rule = Rule::unproven_access;
};

struct Program {
    std::vector<Summary> kernels;  ///< never none: a file that does not compile may have one without a name
    bool compiles = false;
    /// The text that was analysed, for the driver: with its defines, and with no conditional or include left.
    std::string resolved;
    std::vector<Dependency> dependencies;
    std::vector<Suppression> suppressions;
    int standard = 120;                 ///< the source's
    std::vector<StructLayout> structs;  ///< each after those that it holds
    std::vector<StructArgument> struct_arguments;
    /// The driver of a particular build may compile other lines than were analysed, so no fault is certain.
    bool may_be_other_text = false;
    bool has_no_kernel = false;           ///< and no other error
    std::optional<HostBuild> host_build;  ///< the source's

    /// The kernel of that name, or the only one if `name` is empty. Throws InputError if the source compiles
    /// and there is none.
    const Summary& kernel(const std::string& name) const;
};

/// One of its kernels, in the text that was analysed.
Source resolved_source(const Program& program, const Signature& kernel, const Dialect& dialect);

/// Whether a comment in the source waives it.
bool is_suppressed(const Diagnostic& diagnostic, const Program& program);

}  // namespace pixvet
