#pragma once

#include <vector>

#include "memory.hpp"
#include "programs.hpp"

namespace pixvet::layer {

struct SetArgument {
    watch::SeenArgument seen;            ///< as a value
    std::shared_ptr<Resource> resource;  ///< that its bytes were the handle of, when it was set
    bool was_accepted = false;
};

struct KernelRecord {
    std::string name;
    cl_program parent = nullptr;  ///< which it keeps alive
    std::shared_ptr<ProgramRecord> program;
    std::vector<SetArgument> arguments;

    void on_last_release() const {
        if (parent != nullptr) Programs::release(parent);
    }
};

using Kernels = Registry<cl_kernel, KernelRecord>;

}  // namespace pixvet::layer
