// Holds the requirements that are derived with no launch against brute force.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "condition.hpp"
#include "testing/sample.hpp"
#include "trial.hpp"

namespace pixvet::property {
namespace {

bool is_buffer(const Object& object) {
    return object.is_argument() && !object.is_image();
}

bool meets(const Kernel& kernel, const std::vector<std::string>& requirements) {
    return std::ranges::all_of(requirements, [&](const std::string& one) { return holds_for(one, kernel); });
}

/// With each buffer as small as they allow. Nothing if no sizes make it meet them.
std::optional<Kernel> just_meeting(Kernel kernel, const std::vector<std::string>& requirements) {
    constexpr std::int64_t plenty = 1 << 26;
    for (Object& object : kernel.objects)
        if (is_buffer(object)) object.size[0] = plenty;
    if (!meets(kernel, requirements)) return std::nullopt;
    for (Object& object : kernel.objects)
        for (std::int64_t step = plenty; is_buffer(object) && step > 0; step /= 2)
            if (object.size[0] -= step; object.size[0] < 0 || !meets(kernel, requirements))
                object.size[0] += step;
    return kernel;
}

struct Share {
    int all = 0;
    int tried = 0;
};

/// Gives `visit` each kernel that is safe, in a launch that just meets its requirements and has no fault.
Share for_each_tight_launch(Family family, int count,
                            const std::function<void(const Kernel&, const std::string&)>& visit) {
    Share share;
    for_each_trial(family, testing::case_count(count, 8 * count),
                   [&](const Trial& trial, const Checker& checker, const Solver&) {
                       ++share.all;
                       const Report report = checker.check_all_sizes({});
                       Kernel unshifted = trial.kernel;
                       unshifted.offset = {};
                       const std::optional<Kernel> kernel = just_meeting(unshifted, report.requirements);
                       if (report.verdict() != Verdict::safe || !kernel) return;
                       const std::string text =
                           fmt::format("// {}\n// requires {}\n{}", flags_of(*kernel),
                                       fmt::join(report.requirements, "; "), source_of(*kernel));
                       try {
                           for (int fill = 0; fill < (kernel->has_data() ? World::fills : 1); ++fill) {
                               const Outcome outcome = interpret(*kernel, {fill});
                               if (!outcome.overflowing.empty()) return;
                               ASSERT_TRUE(outcome.faults.empty())
                                   << outcome.faults[0].rule << " at site " << outcome.faults[0].site << ":\n"
                                   << text;
                           }
                       } catch (const Undefined&) {
                           return;
                       }
                       ++share.tried;
                       visit(*kernel, text);
                   });
    fmt::print("{} of {} kernels are safe, and have a launch that meets their requirements\n", share.tried,
               share.all);
    return share;
}

void expect_enough(Family family, int count, double least_share) {
    const Share share = for_each_tight_launch(family, count, [](const Kernel&, const std::string&) {});
    EXPECT_GE(share.tried, least_share * share.all);
}

TEST(DerivedRequirements, AreEnoughForBufferFilters) {
    expect_enough(buffer_filter, 100, 0.2);
}

TEST(DerivedRequirements, AreEnoughForSharedOutputs) {
    expect_enough(shared_output, 50, 0.1);
}

TEST(DerivedRequirements, AreEnoughForWorkGroups) {
    expect_enough(work_group, 50, 0.04);
}

TEST(DerivedRequirements, AreEnoughAndLeaveNoElementToSpare) {
    const Share share =
        for_each_tight_launch(sized_by_arguments, 150, [](const Kernel& kernel, const std::string& text) {
            for (std::size_t i = 0; i < kernel.objects.size(); ++i) {
                Kernel smaller = kernel;
                --smaller.objects[i].size[0];
                EXPECT_FALSE(interpret(smaller).faults.empty())
                    << kernel.objects[i].name << " is larger than it must be:\n"
                    << text;
            }
        });
    EXPECT_GE(share.tried, 0.5 * share.all);
}

}  // namespace
}  // namespace pixvet::property
