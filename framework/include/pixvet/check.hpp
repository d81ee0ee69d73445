#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <pixvet/diagnostic.hpp>
#include <pixvet/image.hpp>
#include <string>
#include <utility>
#include <vector>

// `pixvet check`: proves a kernel's launch safe, or names the work-item at fault. It runs nothing. Any thread
// may call it, and the results own all that they hold. An error names an option by its flag in docs/cli.md.

namespace pixvet {

/// Values by the names of a kernel's arguments.
using NamedValues = std::vector<std::pair<std::string, std::string>>;

/// What is left out may have any value. With neither a size nor `global`, a kernel is checked for all sizes,
/// under the assumptions that its result lists.
struct LaunchOptions {
    std::optional<Size> size;  ///< of every image
    std::string pixel;         ///< of every image, such as "r8" or "rgba32f"; "rgba8" if there is a size

    // One to three axes each.
    std::vector<std::int64_t> global;  ///< if empty, the first output's size, rounded up to `local`
    std::vector<std::int64_t> local;   ///< if empty, the driver's choice
    std::vector<std::int64_t> offset;

    NamedValues images;  ///< "WxH[xD][:FORMAT][:read-only|:write-only]", or the name of another image
    NamedValues args;  ///< a number, a vector as "1,2", a struct as "bytes:COUNT" or "hex:DIGITS", or "unset"
    NamedValues buffers;   ///< "BYTES[:read-only]", the name of another buffer, or "BYTES@OTHER+START"
    NamedValues samplers;  ///< such as "unnormalized,clamp-to-edge,nearest"
};

struct CheckOptions {
    std::string kernel;  ///< all, if it is empty
    LaunchOptions launch;

    std::vector<std::string> include_folders;
    std::vector<std::string> defines;  ///< NAME or NAME=VALUE
    std::string standard;              ///< "CL1.1", "CL1.2", which is the default, "CL2.0" or "CL3.0"
    std::vector<std::string> linked;   ///< files that each source is linked with
    /// As a host passes them to clBuildProgram: one text for all, or one for the source and each linked file.
    std::vector<std::string> build_options;

    /// As in EngineOptions, to add its limits and macros. If it is empty, no OpenCL driver is needed.
    std::string device;
    bool strict = false;  ///< a warning that is not suppressed fails too
    bool layout = false;  ///< fills CheckResult::structs

    std::vector<std::string> preludes;  ///< files that are included before each source
    /// A file of findings that are accepted. If it is empty, it is the project's.
    std::string baseline;
    bool update_baseline = false;  ///< accepts all that is found, and writes that file
};

struct KernelResult {
    std::string name;  ///< it may be empty if the file does not compile
    std::string file;
    Verdict verdict = Verdict::safe;
    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> assumptions;  ///< sentences
    RangeNeed needs = RangeNeed::as_given;
    /// What else the verdict rests on, beyond the kernel's contracts. Each can be stated as one.
    std::vector<std::string> requirements;
    std::string variant;   ///< the options of the project's variant that this is
    bool compiles = true;  ///< else the diagnostics are the compiler's
};

/// A struct or a union that an argument is, points to or holds, as the specification lays it out.
struct StructDescription {
    struct Argument {
        std::string kernel;
        std::string name;
        bool by_value = false;
    };
    struct Member {
        std::string name;
        std::string type;
        std::string extents;  ///< of an array, such as "[2][3]"
        std::int64_t offset = 0;
        std::int64_t bytes = 0;
    };
    struct Gap {
        std::int64_t offset = 0;
        std::int64_t bytes = 0;
    };

    std::string name;
    std::string file;
    std::string kind;  ///< "struct" or "union"
    std::int64_t bytes = 0;
    std::int64_t alignment = 1;
    std::vector<Argument> arguments;
    std::vector<Member> members;
    std::vector<Gap> padding;
    std::vector<std::string> notes;
    /// The same bytes in C11 and C++11. It follows `host_includes`, and the declarations before it.
    std::string host_declaration;
};

inline constexpr const char* host_includes =
    "#include <CL/cl_platform.h>\n#include <assert.h>\n#include <stddef.h>\n";

/// Why a file could not be checked. One that does not compile is checked, and has diagnostics.
struct FileError {
    std::string file;
    std::string message;
    std::exception_ptr exception;  ///< an InputError or a SystemError
};

struct [[nodiscard]] CheckResult {
    /// Every file was checked, and no diagnostic is an error. An unproven kernel passes unless `strict`.
    bool passed = false;
    std::vector<KernelResult> kernels;
    std::optional<std::vector<StructDescription>> structs;  ///< each after those that it holds
    std::vector<FileError> errors;
};

/// A folder stands for the kernel files below it. Each file has the settings of the nearest pixvet.toml.
/// A file that cannot be checked does not stop the others. An argument that only some of the kernels have is
/// for those. Throws InputError for an option that makes no sense, or a `kernel` that no file has, and as
/// Engine's constructor does.
PIXVET_API CheckResult check_files(const std::vector<std::string>& files, const CheckOptions& options = {});

/// The same for a text. Diagnostics call it `name`, and includes start from that path's folder.
PIXVET_API CheckResult check_source(const std::string& text, const CheckOptions& options = {},
                                    const std::string& name = "source.cl");

/// As `--format json` and `--format sarif` print it.
PIXVET_API std::string to_json(const CheckResult& result);
PIXVET_API std::string to_sarif(const CheckResult& result);

}  // namespace pixvet
