#include "trip.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/client/analyser.hpp"
#include "device/build.hpp"
#include "execute.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

Analyser& analyser() {
    static Analyser shared;
    return shared;
}

void expect_same_signature(const Signature& copy, const Signature& original) {
    EXPECT_EQ(copy.name, original.name);
    EXPECT_EQ(copy.required_group, original.required_group);
    const auto essence = [](const Parameter& p) {
        return std::tie(p.name, p.kind, p.access, p.space, p.type);
    };
    EXPECT_TRUE(std::ranges::equal(copy.parameters, original.parameters, {}, essence, essence));
}

bool suits_the_device(const std::string& text) {
    return std::ranges::all_of(std::array{"cl_khr_fp16", "cl_khr_fp64"}, [&](const char* extension) {
        return text.find(extension) == std::string::npos ||
               std::ranges::count(test_device().dialect.extensions, extension) > 0;
    });
}

}  // namespace

Rewritten written(const Source& source) {
    return analyser().rewrite({source});
}

std::shared_ptr<const Program> analysed(const Source& source) {
    return analyser().analyse(source);
}

bool expect_round_trip(const Source& source, const Launch& launch, Run run) {
    const auto [text, error] = written(source);
    EXPECT_EQ(error, "");
    if (!error.empty()) return false;
    const auto original = analysed(source);
    const auto copy = analysed({.name = "written.cl", .text = text, .standard = source.standard});
    const Signature& signature = original->kernel(source.kernel).signature;
    const auto check = [&](const std::shared_ptr<const Program>& program) {
        return Checker(program, program->kernel(source.kernel), analyser().solver()).check(launch);
    };
    const Report first = check(original);
    const Verdict verdict = first.verdict();
    const Report report = check(copy);
    std::string diagnostics;
    for (const Diagnostic& diagnostic : report.diagnostics) diagnostics += to_text(diagnostic);
    EXPECT_TRUE(copy->compiles) << diagnostics;
    if (!copy->compiles) return false;
    expect_same_signature(copy->kernel(source.kernel).signature, signature);
    // The copy has defined what those leave open, but for local memory, which this trip does not clear.
    const auto is_settled = [](const Diagnostic& d) {
        return is_any_of(d.rule, Rule::signed_overflow, Rule::division_by_zero, Rule::uninitialized_value);
    };
    for (const Diagnostic& found : report.diagnostics)
        EXPECT_TRUE(!is_settled(found) ||
                    (found.rule == Rule::uninitialized_value && text.find("local ") != std::string::npos))
            << to_text(found);
    if (std::ranges::none_of(first.diagnostics, is_settled)) {
        EXPECT_EQ(to_string(report.verdict()), to_string(verdict)) << diagnostics;
    }

    const bool allows_doubt = run == Run::unless_unsafe && test_device().kind != DeviceInfo::gpu;
    const Verdict worst = std::max(verdict, report.verdict());
    const bool is_repeatable = !first.has(Rule::write_race) && !first.has(Rule::uninitialized_value);
    if (run == Run::never || !is_repeatable || source.standard > 120 ||
        worst > (allows_doubt ? Verdict::unproven : Verdict::safe) || !suits_the_device(text) ||
        !can_execute(signature, launch))
        return false;
    const std::vector<std::string> expected =
        execute(driver_text(*original, test_device()), signature, launch);
    const std::vector<std::string> got = execute(driver_text(*copy, test_device()), signature, launch);
    for (std::size_t i = 0; i < got.size(); ++i)
        EXPECT_TRUE(got[i] == expected[i]) << signature.parameters[i].name << " differs at byte "
                                           << std::ranges::mismatch(got[i], expected[i]).in1 - got[i].begin();
    return true;
}

}  // namespace pixvet::testing
