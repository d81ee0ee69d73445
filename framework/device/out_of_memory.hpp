#pragma once

#include <pixvet/error.hpp>

namespace pixvet {

/// The driver has no room for the work, so less of it at a time may succeed. OpenCL may say so at an
/// allocation, or only at a later command that uses the memory.
class OutOfMemory : public SystemError {
public:
    using SystemError::SystemError;
};

}  // namespace pixvet
