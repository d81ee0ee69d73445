// Usage, and the commands other than `run` and `check`.

#include "testing/program.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

using Usage = ProgramTest;
using FiltersCommand = ProgramTest;
using DevicesCommand = ProgramTest;
using BenchCommand = ProgramTest;

TEST_F(Usage, PrintsTheVersion) {
    EXPECT_EQ(output_of({"--version"}), "pixvet " PIXVET_VERSION "\n");
}

TEST_F(Usage, ListsEachCommandWhoseOwnHelpHasExamples) {
    const std::string help = output_of({"--help"});
    EXPECT_THAT(help, AllOf(HasSubstr("Examples:"), HasSubstr("Exit status:")));
    for (const std::string command : {"run", "check", "verify", "bench", "filters", "devices", "new"}) {
        EXPECT_THAT(help, HasSubstr("\n  " + command + " "));
        EXPECT_THAT(output_of({command, "--help"}),
                    AllOf(HasSubstr("Examples:\n  pixvet " + command), HasSubstr("--format text|json")));
    }
}

TEST_F(Usage, ShowsHelpAsAnErrorWithoutACommand) {
    const ProcessResult result = pixvet({});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("Usage: pixvet"));
}

TEST_F(Usage, SuggestsWhatAMistypedCommandOrFlagMeant) {
    EXPECT_THAT(complaint({"chekc"}), HasSubstr("there is no command 'chekc': did you mean 'check'?"));
    EXPECT_THAT(complaint({"run", "in.png", "-f", "gray", "--ouput=out.png"}),
                HasSubstr("there is no flag '--ouput': did you mean '--output'?"));
    EXPECT_THAT(complaint({"run", "in.png", "-f", "gray", "-o", "out.png", "--no-optimise"}),
                HasSubstr("did you mean '--no-optimize'?"));
    EXPECT_THAT(complaint({"--verison"}), HasSubstr("did you mean '--version'?"));
}

TEST_F(Usage, NamesWhatIsMissingOrWrongAndPointsToTheHelp) {
    EXPECT_THAT(complaint({"run", "in.png", "-f", "gray"}),
                AllOf(HasSubstr("--output"), HasSubstr("see 'pixvet run --help'")));
    EXPECT_THAT(complaint({"filters", "--format", "xml"}), HasSubstr("xml"));
}

TEST_F(Usage, NamesTheFlagWhoseValueItCannotRead) {
    for (const std::string flag : {"--tile", "--memory", "--shard", "--jobs", "--quality", "--max-pixels"})
        EXPECT_THAT(complaint({"run", "in.png", "-f", "gray", "-o", "out.png", flag, "x"}),
                    AllOf(HasSubstr(flag + ": 'x' is "), HasSubstr("see 'pixvet run --help'")));
}

TEST_F(FiltersCommand, ListsEachFilterAndShowsOnesParameters) {
    EXPECT_THAT(output_of({"filters"}), AllOf(HasSubstr("bilateral           Blurs"), HasSubstr("\nsobel ")));
    EXPECT_THAT(
        output_of({"filters", "median"}),
        AllOf(HasSubstr("median=size:border\n"),
              HasSubstr("Takes an odd number from 1 to 31. The default is 3."), HasSubstr("median=5")));
    EXPECT_THAT(complaint({"filters", "medain"}), HasSubstr("did you mean 'median'?"));
}

TEST_F(FiltersCommand, DescribesParametersAsJson) {
    EXPECT_GE(json_of({"filters"}).at("filters").size(), 9U);
    const Json filter = json_of({"filters", "bilateral"}).at("filters").at(0);
    EXPECT_THAT(keys_of(filter),
                ElementsAre("definition", "examples", "inputs", "name", "outputs", "parameters", "summary"));
    const Json& parameters = filter.at("parameters");
    EXPECT_THAT(keys_of(parameters.at(1)),
                ElementsAre("default", "help", "max", "min", "name", "odd", "takes", "type"));
    EXPECT_EQ(parameters.at(1).at("default"), 0.1);
    EXPECT_EQ(parameters.at(3).at("default"), "reflect101");
    EXPECT_EQ(parameters.at(3).at("choices").size(), 5U);
}

TEST_F(DevicesCommand, MarksTheDeviceThatRunsUse) {
    const Json devices = json_of({"devices"}).at("devices");
    Words chosen;
    for (const Json& device : devices) {
        EXPECT_THAT(keys_of(device), ElementsAre("compute_units", "default", "driver", "index",
                                                 "memory_bytes", "name", "platform", "type", "usable"));
        if (device.at("default") == true) chosen.push_back(device.at("name"));
    }
    const std::string used = json_of({"run", "in.png", "-f", "gray", "-o", "out.png"}).at("device");
    EXPECT_THAT(chosen, ElementsAre(used));
    EXPECT_THAT(output_of({"devices"}), AllOf(HasSubstr(used), HasSubstr("the default")));
}

TEST_F(DevicesCommand, WithoutADriverOnlyCheckingWorksAndTheRestSayWhatToInstall) {
    const Words no_drivers{"-u", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS=" + folder.path().string()};
    if (pixvet({"devices"}, no_drivers).status == 0) GTEST_SKIP() << "this loader ignores OCL_ICD_VENDORS";
    for (const Words& command :
         {Words{"devices"}, {"verify"}, {"bench"}, {"run", "in.png", "-f", "gray", "-o", "out.png"}}) {
        const ProcessResult result = pixvet(command, no_drivers);
        EXPECT_EQ(result.status, 3);
        EXPECT_THAT(result.errors, HasSubstr("install pocl-opencl-icd"));
    }
    folder.write("idle.cl", "kernel void idle() {}");
    EXPECT_THAT(pixvet({"check", "idle.cl"}, no_drivers).output, ::testing::StartsWith("idle: safe\n"));
}

TEST_F(BenchCommand, TimesAChainBesideACopyAndOpenCv) {
    const Json report = json_of({"bench", "-f", "gaussian=1:5", "--size", "64x48", "--pixel", "rgb8"});
    EXPECT_THAT(keys_of(report), IsSupersetOf({"device", "rows"}));
    ASSERT_EQ(report.at("rows").size(), 1U);
    const Json& row = report.at("rows").at(0);
    EXPECT_EQ(row.at("chain"), "gaussian=1:5");
    EXPECT_EQ(row.at("pixel"), "rgb8");
    EXPECT_EQ(row.at("size"), "64x48");
    for (const char* time : {"ms", "plain_ms", "copy_ms"}) EXPECT_GT(row.at(time).get<double>(), 0) << time;
    EXPECT_GT(row.at("peers").at("opencv").get<double>(), 0);
}

TEST_F(BenchCommand, PrintsARowForEachUsualFormat) {
    EXPECT_THAT(output_of({"bench", "-f", "invert", "--size", "16x16"}),
                AllOf(::testing::ContainsRegex("\ninvert +rgba8 +[0-9]"),
                      ::testing::ContainsRegex("\ninvert +r8 +[0-9]")));
}

TEST_F(BenchCommand, KeepsItsColumnsAfterALongChain) {
    EXPECT_THAT(
        output_of({"bench", "-f", "invert,invert,invert,invert", "--size", "16x16", "--pixel", "r8"}),
        ::testing::ContainsRegex("\nchain {18}pixel .*\ninvert,invert,invert,invert\n {23}r8 +[0-9]"));
}

TEST_F(BenchCommand, RefusesBadSizesAndFormats) {
    EXPECT_THAT(complaint({"bench", "--size", "big"}), HasSubstr("'big' is no size"));
    EXPECT_THAT(complaint({"bench", "--size", "99999x99999"}), HasSubstr("over the limit"));
    EXPECT_THAT(complaint({"bench", "--pixel", "rgb9"}), HasSubstr("did you mean 'rgb8'?"));
}

}  // namespace
}  // namespace pixvet
