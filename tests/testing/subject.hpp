#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "check/checker.hpp"
#include "compiler/client/analyser.hpp"

namespace pixvet {

inline void PrintTo(Verdict verdict, std::ostream* out) {
    *out << to_string(verdict);
}

}  // namespace pixvet

namespace pixvet::testing {

/// A source with one kernel, analysed with no cache.
class Subject {
public:
    /// The file is called "k.cl".
    explicit Subject(const std::string& text) : Subject(Source{"k.cl", text}) {}
    explicit Subject(const Source& source);

    const Program& program() const { return *program_; }
    const Checker& checker() const { return checker_; }
    Report check(const Launch& launch) const { return checker_.check(launch); }
    Verdict verdict(const Launch& launch) const { return check(launch).verdict(); }

private:
    Analyser analyser_{Cache("")};
    std::shared_ptr<const Program> program_;
    Checker checker_;
};

/// A kernel `k` from `src` to `dst`, whose work-item is `p`. The body begins on line 3.
std::string filter(std::string_view body, std::string_view more_parameters = "");

inline constexpr std::string_view guard = "    if (any(p >= get_image_dim(dst))) return;\n";
inline constexpr std::string_view copy = "    write_imagef(dst, p, read_imagef(src, p));\n";
inline constexpr std::string_view fill = "    write_imagef(dst, p, (float4)(1));\n";

/// The filter that guards and copies.
std::string guarded_copy(std::string_view more_parameters = "");

/// `src` and `dst` are rgba8 images of that size, and the range is the size rounded up to square groups.
Launch launch_over(Size size, int group_side = 16);

ImageArgument& image(Launch& launch, const std::string& name);
NumberArgument int_argument(int value);

/// A device called "the device", which only reads and writes rgba8.
DeviceLimits small_device();

/// Each error as "message [rule]".
std::vector<std::string> errors(const Report& report);

/// The one diagnostic of that rule. Throws if there is none, or several.
Diagnostic only(const Report& report, Rule rule);

/// Every diagnostic, as it is printed.
std::string text_of(const Report& report);

/// Throws if `text` lacks `old`.
std::string replaced(std::string text, std::string_view old, std::string_view with);

}  // namespace pixvet::testing
