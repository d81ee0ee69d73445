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
    const bool is_float = error.where.text.find("(float2)") != std::string::npos;
    return !fault.rule.ends_with("out-of-bounds") || is_float ||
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

void expect_real_errors(const Trial& trial) {
    for (const Diagnostic& found : trial.report.diagnostics)
        for (const Outcome& truth : trial.truths)
            ASSERT_TRUE(found.severity() != Severity::error || is_real(found, truth))
                << "false witness on line " << found.where.line << ":\n"
                << trial.describe();
}

/// As written, the kernel is safe only if it is so whatever an overflow gives.
void expect_overflow_to_count(const Trial& trial) {
    const std::vector<Pair>& overflowing = trial.truths[0].overflowing;
    for (const Diagnostic& found : trial.report_as_written.diagnostics) {
        if (found.rule != Rule::signed_overflow || !found.witness) continue;
        const Pair id{found.witness->global_id[0], found.witness->global_id[1]};
        ASSERT_EQ(std::ranges::count(overflowing, id), 1) << "false overflow:\n" << trial.describe();
    }
    if (overflowing.empty() || trial.report_as_written.verdict() != Verdict::safe) return;
    try {
        ASSERT_TRUE(interpret(trial.kernel, {.wraps = false}).faults.empty()) << "safe only if it wraps:\n"
                                                                              << trial.describe();
    } catch (const Undefined&) {  // NOLINT(bugprone-empty-catch): the other value has no single right verdict
    }
}

/// A fault that only some data brings about can have no verdict, so it does not count as undecided.
void expect_right_verdicts(Family family, int count) {
    double all = 0;
    int faulty = 0;
    int undecided = 0;
    int overflows = 0;
    for_each_trial(family, testing::case_count(count, 2 * count), [&](const Trial& trial, const auto&...) {
        const Verdict verdict = trial.report.verdict();
        const bool faults = trial.first_faulty() != nullptr;
        const bool is_undecided = verdict == Verdict::unproven && !(faults && trial.kernel.has_data());
        ++all;
        faulty += faults ? 1 : 0;
        undecided += is_undecided ? 1 : 0;
        overflows += trial.report_as_written.has(Rule::signed_overflow) ? 1 : 0;
        if (is_undecided && !environment("PIXVET_PROPERTY_SHOW_UNPROVEN").empty())
            fmt::print("{}\n", trial.describe());
        ASSERT_FALSE(faults && verdict == Verdict::safe) << "wrongly safe:\n" << trial.describe();
        expect_real_errors(trial);
        expect_overflow_to_count(trial);
    });
    fmt::print("{}: {} kernels, {:.1f}% faulty, {:.1f}% undecided, {:.1f}% with signed-overflow\n",
               ::testing::UnitTest::GetInstance()->current_test_info()->name(), all, 100 * faulty / all,
               100 * undecided / all, 100 * overflows / all);
    EXPECT_NEAR(faulty / all, 0.5, 0.15);
    EXPECT_LE(undecided / all, 0.05);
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

TEST(Verdicts, AgreeWithBruteForceOnRacesInGlobalMemory) {
    expect_right_verdicts(shared_output, 300);
}

TEST(Verdicts, AgreeWithBruteForceOnFloatCoordinates) {
    expect_right_verdicts(resampling, 200);
}

TEST(Verdicts, AgreeWithBruteForceOnIndicesFromData) {
    expect_right_verdicts(data_dependent, 150);
}

}  // namespace
}  // namespace pixvet::property
