#pragma once

#include <pixvet/export.hpp>
#include <stdexcept>

namespace pixvet {

/// The base of pixvet's exceptions. what() says what was wrong, with the values, and what to do.
class PIXVET_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The checker refused a launch before it ran, or a guard stopped it. what() holds the diagnostics.
class PIXVET_API RefusedError : public Error {
public:
    using Error::Error;
};

/// A file, a chain or a value that the caller gave cannot be used.
class PIXVET_API InputError : public Error {
public:
    using Error::Error;
};

/// The device, its driver or the system failed.
class PIXVET_API SystemError : public Error {
public:
    using Error::Error;
};

}  // namespace pixvet
