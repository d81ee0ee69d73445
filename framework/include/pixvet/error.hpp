#pragma once

#include <memory>
#include <pixvet/export.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace pixvet {

struct Diagnostic;  // in <pixvet/diagnostic.hpp>

/// The base of pixvet's exceptions. what() says what was wrong, with the values, and what to do.
class PIXVET_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The checker refused a launch before it ran, or a guard stopped it. what() shows the diagnostics as text.
class PIXVET_API RefusedError : public Error {
public:
    using Error::Error;
    RefusedError(const std::string& message, std::string kernel, std::vector<Diagnostic> diagnostics);
    /// The same refusal as `cause` in other words, such as its own with some context or a note.
    RefusedError(const std::string& message, const RefusedError& cause);

    /// The same refusal, as one of that stage. Its message begins with the stage.
    RefusedError in_stage(const std::string& stage) const;

    /// Empty if no rule is broken, as when a chain cannot be tiled.
    const std::vector<Diagnostic>& diagnostics() const;
    /// The kernel's name, if there are diagnostics.
    const std::string& kernel() const;
    /// The filter as the chain spells it, such as "blur.cl:radius=2". Empty if the refusal is of none.
    const std::string& stage() const;

private:
    struct Details;
    const Details& details() const;

    std::shared_ptr<const Details> details_;  // shared, so that a copy cannot throw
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
