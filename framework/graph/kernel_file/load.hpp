#pragma once

#include <memory>

#include "check/program.hpp"
#include "graph/kernel_file/given.hpp"

namespace pixvet {

struct LoadedKernel {
    Source source;  ///< with its kernel's name
    std::shared_ptr<const Program> program;
    const Summary* summary = nullptr;  ///< in `program`
};

/// Takes the options that find and compile the kernel, and has it analysed. Throws InputError for these, and
/// RefusedError if the file does not compile.
LoadedKernel load_kernel(GivenValues& given);

}  // namespace pixvet
