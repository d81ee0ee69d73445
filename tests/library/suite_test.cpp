#include <pixvet/suite.hpp>

#include "scratch.hpp"

namespace pixvet::testing {
namespace {

class Suites : public LibraryTest {
protected:
    Suites() {
        save_image("in.png", ramp());
        write("shift.cl", shifted_copy);
        write("suite.toml",
              "[[case]]\nname = 'good'\ninput = 'in.png'\nchain = 'invert'\nreference = 'good.png'\n"
              "[[case]]\nname = 'bad'\ninput = 'in.png'\nchain = 'kernel=shift.cl'\nreference = 'bad.png'\n");
    }
};

TEST_F(Suites, FailWithoutAReferenceAndPassAfterAnUpdate) {
    const SuiteResult missing = run_suite("suite.toml", {.cases = {"good"}});
    EXPECT_EQ(missing.cases.at(0).outcome, CaseResult::failed);
    EXPECT_EQ(missing.accept, "pixvet test suite.toml --update --case=good");
    EXPECT_EQ(run_suite("suite.toml", {.cases = {"g*"}, .update = true}).count(CaseResult::updated), 1);
    EXPECT_EQ(load_image("good.png"), negative(ramp()));

    const SuiteResult passed = run_suite("suite.toml", {.shard = {0, 2}});
    EXPECT_TRUE(passed.passed());
    EXPECT_EQ(brief_of(passed.cases.at(0)), "passed: good\n");
    EXPECT_THAT(summary_of(passed), HasSubstr("1 passed, on " + passed.device));
}

TEST_F(Suites, KeepARefusalWithItsCaseAndWriteReports) {
    std::vector<std::string> told;
    fs::path page;
    const SuiteResult result = run_suite(
        "suite.toml", {.reports = {"report", "junit.xml", [&](const fs::path& written) { page = written; }}},
        {.on_result = [&](const CaseResult& ended) { told.push_back(ended.name); }});
    EXPECT_THAT(told, ElementsAre("good", "bad"));
    EXPECT_EQ(thrown_as<RefusedError>(result.cases.at(1).exception).diagnostics().at(0).rule,
              Rule::write_out_of_bounds);
    EXPECT_EQ(nlohmann::json::parse(to_json(result))["counts"]["error"], 1);
    EXPECT_THAT(contents("junit.xml"), HasSubstr("write-out-of-bounds"));
    EXPECT_TRUE(fs::is_regular_file(page));
}

TEST_F(Suites, RefuseBadOptions) {
    EXPECT_THROW(std::ignore = run_suite("missing.toml"), InputError);
    for (const SuiteOptions& options : std::vector<SuiteOptions>{
             {.engine = {.timeout_seconds = 0}}, {.cases = {"other"}}, {.shard = {0, 0}}, {.shard = {2, 2}}})
        EXPECT_THROW(std::ignore = run_suite("suite.toml", options), InputError);
}

using Comparing = LibraryTest;

TEST_F(Comparing, HoldsTwoFilesToThresholds) {
    Image changed = ramp();
    changed.bytes()[3] = std::byte{5};
    save_image("a.png", ramp());
    save_image("b.png", changed);
    const CaseResult result = compare_paths("a.png", "b.png", {.diff = "heat.png"}).cases.at(0);
    EXPECT_EQ(result.comparison.metrics.value().worst, (Region{1, 0, 1, 1}));
    EXPECT_THAT(to_text(result), ::testing::StartsWith("failed: b.png\n"));
    EXPECT_EQ(nlohmann::json::parse(to_json(result))["max_diff"], 2);
    EXPECT_EQ(load_image("heat.png").info().size, (Size{16, 8}));
    EXPECT_TRUE(compare_paths("a.png", "b.png", {.thresholds = {.max_diff = 2}}).passed());

    EXPECT_THROW(std::ignore = compare_paths("a.png", "missing.png"), InputError);
    EXPECT_THROW(std::ignore = compare_paths("a.png", "."), InputError);
    EXPECT_THROW(std::ignore = compare_paths("a.png", "b.png", {.diff = "a.png"}), InputError);
    EXPECT_EQ(load_image("a.png"), ramp());
}

TEST_F(Comparing, PairsTheFilesOfTwoFolders) {
    for (const fs::path folder : {"old", "new"}) {
        fs::create_directory(folder);
        save_image(folder / "same.png", ramp());
    }
    save_image("old/gone.png", ramp());
    const SuiteResult result = compare_paths("old", "new");
    EXPECT_EQ(result.cases.at(0).message, "'new/gone.png' is missing");
    EXPECT_EQ(result.cases.at(1).outcome, CaseResult::passed);

    for (const ThresholdDescription& limit : all_thresholds()) {
        CompareOptions options;
        options.thresholds.*limit.value = limit.least - 1;
        EXPECT_THAT([&] { return compare_paths("old", "new", options); },
                    ThrowsMessage<InputError>(HasSubstr(std::string(limit.name))));
    }
}

}  // namespace
}  // namespace pixvet::testing
