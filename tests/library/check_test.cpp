#include <pixvet/check.hpp>

#include "scratch.hpp"

namespace pixvet::testing {
namespace {

using Checking = LibraryTest;

TEST_F(Checking, NamesTheWorkItemAtFault) {
    const CheckResult result =
        check_source(unguarded_copy, {.launch = {.size = Size{100, 64}, .local = {16, 16}}}, "copy.cl");
    EXPECT_FALSE(result.passed);
    const KernelResult& kernel = result.kernels.at(0);
    EXPECT_EQ(kernel.name, "copy");
    EXPECT_EQ(kernel.verdict, Verdict::unsafe);
    const Diagnostic& fault = kernel.diagnostics.at(0);
    EXPECT_EQ(fault.rule, Rule::write_out_of_bounds);
    EXPECT_EQ(fault.severity(), Severity::error);
    EXPECT_EQ(fault.where.line, 3);
    EXPECT_THAT(fault.witness.value().global_id, ElementsAre(100, 0));
    EXPECT_THAT(to_text(fault), ::testing::StartsWith("copy.cl:3:5: error: "));
    EXPECT_EQ(nlohmann::json::parse(to_json(result))["kernels"][0]["diagnostics"][0]["rule"],
              to_string(fault.rule));
    EXPECT_EQ(nlohmann::json::parse(to_sarif(result))["runs"][0]["results"][0]["ruleId"],
              to_string(fault.rule));

    EXPECT_TRUE(check_source(unguarded_copy, {.launch = {.size = Size{96, 64}, .local = {16, 16}}}).passed);
}

TEST_F(Checking, WithNoLaunchSaysWhatTheRangeMustBe) {
    const CheckResult result = check_source(unguarded_copy);
    EXPECT_TRUE(result.passed);
    EXPECT_EQ(result.kernels.at(0).needs, RangeNeed::exact_size);
    EXPECT_FALSE(check_source(unguarded_copy, {.strict = true}).passed);  // for its missing guard
}

TEST_F(Checking, TakesArgumentsAndBuffersByName) {
    const auto verdict = [](const std::string& bytes) {
        const std::string fill = "kernel void k(global int* out, int at) { out[at + get_global_id(0)] = 1; }";
        return check_source(fill,
                            {.launch = {.global = {8}, .args = {{"at", "2"}}, .buffers = {{"out", bytes}}}})
            .kernels.at(0)
            .verdict;
    };
    EXPECT_EQ(verdict("40"), Verdict::safe);
    EXPECT_EQ(verdict("36"), Verdict::unsafe);
}

TEST_F(Checking, LaysOutStructs) {
    const CheckResult result =
        check_source("typedef struct { float a; float4 b[2]; } S;\nkernel void k(S s) {}", {.layout = true});
    const StructDescription& layout = result.structs.value().at(0);
    EXPECT_EQ(layout.bytes, 48);
    EXPECT_EQ(layout.members.at(1).offset, 16);
    EXPECT_EQ(layout.members.at(1).extents, "[2]");
    EXPECT_EQ(layout.padding.at(0).bytes, 12);
}

TEST_F(Checking, GoesOnAfterAFileThatIsMissingOrDoesNotCompile) {
    write("broken.cl", "kernel void k() { nothing; }");
    write("copy.cl", unguarded_copy);
    const CheckResult result = check_files({"missing.cl", "broken.cl", "copy.cl"});
    EXPECT_FALSE(result.passed);
    EXPECT_EQ(result.errors.at(0).file, "missing.cl");
    EXPECT_THAT(thrown_as<InputError>(result.errors.at(0).exception).what(), HasSubstr("missing.cl"));
    EXPECT_EQ(result.kernels.at(0).diagnostics.at(0).rule, Rule::compile_error);
    EXPECT_EQ(result.kernels.at(1).file, "copy.cl");
}

TEST_F(Checking, RefusesOptionsThatMakeNoSense) {
    for (const auto& bad : std::vector<std::pair<CheckOptions, std::string>>{
             {{.kernel = "cpy"}, "did you mean 'copy'"},
             {{.launch = {.size = Size{0, 4}}}, "at least 1"},
             {{.launch = {.global = {1, 1, 1, 1}}}, "three axes"},
             {{.launch = {.global = {8, -1}}}, "negative"},
             {{.launch = {.images = {{"src", "4x4"}, {"src", "4x4"}}}}, "twice"},
             {{.standard = "CL9"}, "CL9"},
             {{.device = "no such device"}, "no such device"}})
        EXPECT_THAT([&] { return check_source(unguarded_copy, bad.first); },
                    ThrowsMessage<InputError>(HasSubstr(bad.second)));
    EXPECT_THROW(std::ignore = check_files({}), InputError);
}

TEST_F(Checking, ARefusalHasItsStageKernelAndDiagnostics) {
    write("shift.cl", shifted_copy);
    try {
        Engine().prepare("invert,kernel=shift.cl", ramp().info());
        FAIL() << "it was admitted";
    } catch (const RefusedError& error) {
        const RefusedError reworded(std::string("in a test: ") + error.what(), error);
        EXPECT_THAT(reworded.what(), ::testing::StartsWith("in a test: kernel=shift.cl: refused"));
        EXPECT_EQ(reworded.stage(), "kernel=shift.cl");
        EXPECT_EQ(reworded.kernel(), "shift");
        EXPECT_THAT(reworded.diagnostics().at(0).witness.value().coord, ElementsAre(16, 0));
    }
}

}  // namespace
}  // namespace pixvet::testing
