// PIXVET_PROPERTY_SHOW_UNPROVEN=1 prints the kernels that get no verdict.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/process.hpp"
#include "testing/sample.hpp"
#include "trial.hpp"

namespace pixvet::property {
namespace {

bool is_at(const Diagnostic& error, const Fault& fault) {
    const std::vector<double>& coord = error.witness->coord;
    const auto x = static_cast<double>(fault.at[0]);
    if (fault.rule == "buffer-out-of-bounds") {
        const auto bytes = static_cast<double>(long_type.wrap(fault.at[0] * sizeof(float)));
        return coord == std::vector{x} || coord == std::vector{bytes};
    }
    return !fault.rule.ends_with("out-of-bounds") ||
           coord == std::vector{x, static_cast<double>(fault.at[1])};
}

/// Whether the witness commits that fault, on that line, at that coordinate.
bool is_real(const Diagnostic& error, const Outcome& truth) {
    if (!error.witness) return false;
    const bool in_helper = error.where.text.starts_with("void put(");
    return std::ranges::any_of(truth.faults, [&](const Fault& fault) {
        return fault.rule == to_string(error.rule) &&
               std::ranges::equal(fault.global_id, error.witness->global_id) &&
               (in_helper || error.where.text.ends_with(site_marker(fault.site))) && is_at(error, fault);
    });
}

void expect_right_verdicts(Family family, int count) {
    double all = 0;
    int faulty = 0;
    int decided = 0;
    for_each_trial(family, testing::case_count(count, 2 * count), [&](const Trial& trial) {
        const Verdict verdict = trial.report.verdict();
        const bool faults = !trial.truth.faults.empty();
        ++all;
        faulty += faults ? 1 : 0;
        decided += verdict == Verdict::unproven ? 0 : 1;
        if (verdict == Verdict::unproven && !environment("PIXVET_PROPERTY_SHOW_UNPROVEN").empty())
            fmt::print("{}\n", trial.describe());
        ASSERT_FALSE(faults && verdict == Verdict::safe) << "wrongly safe:\n" << trial.describe();
        ASSERT_FALSE(!faults && verdict == Verdict::unsafe) << "wrongly unsafe:\n" << trial.describe();
        for (const Diagnostic& found : trial.report.diagnostics)
            ASSERT_TRUE(found.severity() != Severity::error || is_real(found, trial.truth))
                << "false witness on line " << found.where.line << ":\n"
                << trial.describe();
    });
    fmt::print("{}: {} kernels, {:.1f}% faulty, {:.1f}% decided\n",
               ::testing::UnitTest::GetInstance()->current_test_info()->name(), all, 100 * faulty / all,
               100 * decided / all);
    EXPECT_NEAR(faulty / all, 0.5, 0.15);
    EXPECT_GE(decided / all, 0.95);
}

TEST(Verdicts, AgreeWithBruteForceOnImageFilters) {
    expect_right_verdicts(image_filter, 500);
}

TEST(Verdicts, AgreeWithBruteForceOnBufferFilters) {
    expect_right_verdicts(buffer_filter, 400);
}

TEST(Verdicts, AgreeWithBruteForceOnArbitraryArithmetic) {
    expect_right_verdicts(arithmetic, 500);
}

TEST(Verdicts, AgreeWithBruteForceOnBarriersAndLocalMemory) {
    expect_right_verdicts(work_group, 400);
}

}  // namespace
}  // namespace pixvet::property
