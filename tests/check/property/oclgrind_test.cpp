// A second opinion, from a simulator that runs the kernels' real text. Faulty kernels run nowhere else.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <pixvet/error.hpp>

#include "idioms.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "testing/places.hpp"
#include "testing/sample.hpp"
#include "trial.hpp"

namespace pixvet::property {
namespace {

constexpr std::chrono::seconds time_limit{120};
constexpr std::size_t most_log_bytes = 1 << 20;

/// The launch, as oclgrind-kernel reads it. That has no way to give an image or an offset.
std::string simulation_of(const Kernel& kernel, const std::filesystem::path& source) {
    std::string text = fmt::format("{}\n{}\n{} 1\n{} 1\n", source.string(), kernel.name,
                                   fmt::join(kernel.global, " "), fmt::join(kernel.local, " "));
    for (const Object& object : kernel.objects)
        if (object.is_argument())
            text += fmt::format("<size={}{}>\n", object.size[0] * sizeof(float),
                                object.is_local() ? "" : " fill=1");
    for (const Scalar& scalar : kernel.scalars)
        text += fmt::format("<size={}> {}\n", scalar.type.bits / 8, scalar.value);
    return text;
}

std::string oclgrind_log(const Kernel& kernel) {
    const testing::ScratchFolder folder;
    const auto source = folder.write("k.cl", std::string(prelude) + source_of(kernel));
    const auto log = folder / "log";
    // Optimisation would delete faulty reads.
    const ProcessResult result = run_process(
        {"oclgrind-kernel", "--data-races", "--max-errors", "3", "--num-threads", "1", "--log", log,
         "--build-options", "-cl-opt-disable", folder.write("k.sim", simulation_of(kernel, source))},
        "", time_limit);
    if (!result.succeeded())
        throw SystemError(
            fmt::format("oclgrind-kernel {}: {}\n{}", result.ending(), result.errors, source_of(kernel)));
    return read_file(log, most_log_bytes);
}

class Oclgrind : public ::testing::Test {
protected:
    void SetUp() override {
        try {
            run_process({"oclgrind-kernel", "--version"}, "", time_limit);
        } catch (const SystemError&) {
            GTEST_SKIP() << "oclgrind-kernel was not found: install the package oclgrind";
        }
    }

    static void expect_agreement(Family family, int count) {
        int safe = 0;
        int unsafe = 0;
        for_each_trial(family, testing::case_count(count, 2 * count),
                       [&](const Trial& trial, const auto&...) {
                           const Verdict verdict = trial.report.verdict();
                           if (verdict == Verdict::unproven || trial.kernel.offset != Pair{}) return;
                           ++(verdict == Verdict::safe ? safe : unsafe);
                           const std::string log = oclgrind_log(trial.kernel);
                           EXPECT_EQ(log.empty(), verdict == Verdict::safe) << trial.describe() << log;
                       });
        fmt::print("{}: {} safe and {} unsafe kernels\n",
                   ::testing::UnitTest::GetInstance()->current_test_info()->name(), safe, unsafe);
        EXPECT_GE(safe, count / 5);
        EXPECT_GE(unsafe, count / 5);
    }
};

TEST_F(Oclgrind, ComplainsOfJustTheUnsafeBufferFilters) {
    expect_agreement(buffer_filter, 40);
}

TEST_F(Oclgrind, ComplainsOfJustTheUnsafeWorkGroupKernels) {
    expect_agreement(work_group, 50);
}

TEST_F(Oclgrind, FindsJustTheSameRacesInGlobalMemory) {
    expect_agreement(shared_output, 50);
}

}  // namespace
}  // namespace pixvet::property
