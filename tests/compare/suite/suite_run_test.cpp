#include "device/drivers/mock.hpp"
#include "image/chart.hpp"
#include "image/convert.hpp"
#include "image/noise.hpp"
#include "suite_fixture.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;
using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using SuiteRun = SuiteTest;

TEST_F(SuiteRun, HasTheInputsThatTheProjectDraws) {
    const Image chart = make_chart({67, 42});
    for (const auto& [name, image] :
         std::map<std::string, Image>{{"rgb8", chart},
                                      {"r8", convert_image(chart, Layout::gray, Depth::u8)},
                                      {"rgba16", make_slopes({{23, 14}, Layout::rgba, Depth::u16}, 1)}}) {
        const std::string file = "images/in/" + name + ".png";
        if (!environment("PIXVET_UPDATE_IMAGES").empty()) save_image(file, image);
        EXPECT_TRUE(load_image(file) == image) << "to draw it again, set PIXVET_UPDATE_IMAGES=1";
    }
}

TEST_F(SuiteRun, AMissingReferenceFailsWithACommandThatCreatesItAlone) {
    const Words command =
        suite(entry("-a $(b) \"c\"", "invert", "g/a.png") + entry("other", "gray", "g/other.png"));
    EXPECT_THAT(output_of(command, 1), AllOf(HasSubstr("there is no reference 's/g/a.png'"),
                                             HasSubstr("to create it, run: pixvet test")));
    const std::string accept = json_of(command, 1).at("cases").at(0).at("accept");
    const ProcessResult result = run_process(
        {"env", "-C", folder.path(), "PATH=" + program_folder().string(), "/bin/sh", "-c", accept}, "",
        std::chrono::minutes(2));
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(outcomes(command, 1), ElementsAre("-a $(b) \"c\" passed", "other failed"));
}

TEST_F(SuiteRun, HoldsAChainToAnother) {
    EXPECT_THAT(
        outcomes(suite(entry("same", "hflip,vflip", "chain: vflip,hflip") +
                       entry("other", "hflip", "chain:vflip") + entry("unknown", "hflip", "chain:vflop")),
                 2),
        ElementsAre("same passed", "other failed", "unknown error"));
}

TEST_F(SuiteRun, AnUpdateWritesOnlyNewDamagedAndFailingReferences) {
    for (const char* name : {"s/near.png", "s/far.png"}) fs::copy(folder / "s/in.png", folder / name);
    folder.write("s/damaged.png", "\x89PNG");
    const std::string text = entry("near", "invert", "near.png", "max_diff = 255") +
                             entry("far", "invert", "far.png") + entry("new", "invert", "new.png") +
                             entry("damaged", "invert", "damaged.png");
    EXPECT_THAT(outcomes(suite(text, {"--update"}), 0),
                ElementsAre("near passed", "far updated", "new updated", "damaged updated"));
    EXPECT_THAT(output_of(suite(text)), HasSubstr("passed: near (off by at most 255)\npassed: far\n"));
    EXPECT_EQ(load_image(folder / "s/near.png"), load_image(folder / "s/in.png"));
    EXPECT_THAT(outcomes(suite(text), 0),
                ElementsAre("near passed", "far passed", "new passed", "damaged passed"));
}

TEST_F(SuiteRun, AnUpdateSparesInputsAndEarlierCasesAndRefusesALossyFormat) {
    const std::string text = entry("input", "invert", "in.png") + entry("first", "invert", "one.png") +
                             entry("second", "gray", "one.png") + entry("lossy", "invert", "one.jpg");
    EXPECT_THAT(outcomes(suite(text, {"--update"}), 2),
                ElementsAre("input failed", "first updated", "second failed", "lossy error"));
    EXPECT_EQ(load_image(folder / "s/in.png"), make_chart({101, 67}));
    EXPECT_THAT(files(), ElementsAre("s", "s/in.png", "s/one.png", "s/suite.toml"));
}

TEST_F(SuiteRun, ARefusedOrStoppedCaseIsNeverRecordedAndStopsNoOther) {
    write_kernel("refused.cl", "write_imagef(dst, p + 1, v);");
    write_kernel("stopped.cl", "write_imagef(dst, p, t[(int)(v.x * 255)]);");
    write_kernel("fine.cl", "write_imagef(dst, p, v * t[0]);");
    std::string text;
    for (const std::string name : {"refused", "stopped", "fine"})
        text += entry(name, "kernel=file=" + name + ".cl:t=1", "g/{name}.png");
    EXPECT_THAT(outcomes(suite(text, {"--update"}), 1),
                ElementsAre("refused error", "stopped error", "fine updated"));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / "s/g"), {}), 1);
    EXPECT_THAT(output_of(suite(text), 1), AllOf(HasSubstr("s/refused.cl:3:"), HasSubstr("a guard stopped"),
                                                 HasSubstr("1 passed, 2 could not")));
    EXPECT_THAT(output_of(suite(entry("a", "kernel=fine.cl:t=1", "opencv")), 2),
                HasSubstr("has no OpenCV reference"));
}

TEST_F(SuiteRun, TakesFurtherInputsAnOutputAndAMask) {
    const Image black(ImageInfo{{101, 67}, Layout::rgb});
    Image spot = black;
    spot.bytes()[0] = std::byte{255};
    save_image(folder / "s/black.png", black);
    save_image(folder / "s/spot.png", spot);
    const std::string ends = "with = {b = 'spot.png'}\noutput = 'y'\n";
    const std::string chain = "gray;[b]erode=1[y]";
    EXPECT_THAT(outcomes(suite(entry("plain", chain, "black.png", ends) +
                               entry("masked", chain, "black.png", ends + "mask = 'spot.png'") +
                               entry("cut", chain, "black.png", ends + "ignore = [0, 0, 1, 1]")),
                         1),
                ElementsAre("plain failed", "masked passed", "cut passed"));
}

TEST_F(SuiteRun, NamesTheFirstStageThatDivergesFromOpenCv) {
    fs::copy(program_folder() / "sample.so", folder / "s/sample.so");
    const std::string chain = "invert,sample,second,sobel";
    Words command = suite("plugins = ['sample.so']\n" + entry("a", chain, "opencv") +
                          entry("b", chain, "opencv", "max_diff = 3") +
                          entry("c", chain, "opencv", "ignore = [[0, 0, 1, 1]]"));
    EXPECT_THAT(outcomes(command, 0), ElementsAre("a passed", "b passed", "c passed"));
    command.insert(command.end(), {"--format", "json"});
    const Json cases = Json::parse(pixvet(command, {"SAMPLE_OFF_BY=2"}).output).at("cases");
    EXPECT_EQ(cases.at(0).at("stage"), "sample");
    EXPECT_EQ(cases.at(0).at("max_diff"), 2);
    EXPECT_EQ(cases.at(1).at("passed"), true);
    EXPECT_EQ(cases.at(2).at("stage"), "sample");
}

TEST_F(SuiteRun, ACaseWithNoInputMayUseAPluginAndItsTypoStopsNoOther) {
    fs::copy(program_folder() / "sample.so", folder / "s/sample.so");
    const Json cases = json_of(suite("plugins = ['sample.so']\n[defaults]\nreference = 'opencv'\n"
                                     "[[case]]\nname = 'a'\nchain = 'chart=9:7,gry'\n"
                                     "[[case]]\nname = 'b'\nchain = 'chart=9:7,sample'\n"),
                               2)
                           .at("cases");
    EXPECT_THAT(cases.at(0).at("message"), HasSubstr("did you mean 'gray'?"));
    EXPECT_EQ(cases.at(1).at("outcome"), "passed");
}

TEST_F(SuiteRun, TakesALimitOnPixels) {
    const std::string text = entry("a", "invert", "opencv");
    EXPECT_THAT(outcomes(suite(text, {"--max-pixels", "6767"}), 0), ElementsAre("a passed"));
    EXPECT_THAT(output_of(suite(text, {"--max-pixels", "6766"}), 2), HasSubstr("over the limit of 6766"));
}

TEST_F(SuiteRun, NamesTheFirstStageThatDivergesFromAnotherDevice) {
    // The mock device computes nothing, and each pixel of its pictures is 77.
    const std::string mock = mock_environment(program_folder())[0].second;
    fs::copy("/etc/OpenCL/vendors", folder / "vendors");
    folder.write("vendors/mock.icd", mock);
    const std::string others = environment("OCL_ICD_FILENAMES");
    const std::string real = json_of({"run", "s/in.png", "-f", "invert", "-o", "o.png"}).at("device");
    save_image(folder / "s/in.png", make_flat({{64, 8}, Layout::gray}, 77 / 255.0f));
    write_kernel("faint.cl", "write_imagef(dst, p, v + t[0]);");
    const ProcessResult result = pixvet(
        suite(entry("same", "erode=1", "device:mock") +
                  entry("differs", "erode=1,invert,dilate=1", "device:mock") +
                  entry("grows", "kernel=faint.cl:t=0.004:widen=0,invert", "device:mock", "max_diff = 1"),
              {"--device", real, "--format", "json"}),
        {"OCL_ICD_VENDORS=" + (folder / "vendors").string(),
         "OCL_ICD_FILENAMES=" + mock + (others.empty() ? "" : ":" + others)});
    ASSERT_EQ(result.status, 1) << result.errors << result.output;
    const Json cases = Json::parse(result.output).at("cases");
    EXPECT_EQ(cases.at(0).at("passed"), true);
    EXPECT_EQ(cases.at(1).at("message"), "stage 2 of 3, invert, is the first that diverges from mock device");
    EXPECT_THAT(cases.at(2).at("message"),
                AllOf(HasSubstr("stage 2 of 2"), HasSubstr("already differs within the limits")));
}

TEST_F(SuiteRun, ACaseThatWouldTestNothingDoesNotPass) {
    save_image(folder / "s/in.pfm", make_chart({64, 8}));
    const std::string text =
        "[defaults]\nchain = 'invert'\ninput = 'in.pfm'\nreference = 'in.pfm'\nmax_diff = 1\n"
        "[[case]]\nname = 'inherited'\n[[case]]\nname = 'own'\nmax_diff = 1\n" +
        entry("blind", "invert", "opencv", "ignore = [0, 0, 101, 67]\nmax_diff = false") +
        entry("self", "invert", "device:0");
    EXPECT_THAT(outcomes(suite(text, {"--device", "0"}), 2),
                ElementsAre("inherited error", "own passed", "blind failed", "self error"));
    EXPECT_THAT(output_of(suite(text, {"--case", "own"})), HasSubstr("allows any picture"));
}

TEST_F(SuiteRun, OffersNoUpdateThatCannotWork) {
    const std::string text =
        output_of(suite(entry("a", "invert", "a.jpg") + entry("b", "invert", "b.txt")), 1);
    EXPECT_THAT(text, AllOf(HasSubstr("does not hold 101x67 rgb8"), HasSubstr("must end in .png"),
                            ::testing::Not(HasSubstr("run:"))));
}

TEST_F(SuiteRun, APatternLeavesOutItsReferencesAndMissesNoInputSilently) {
    fs::copy(folder / "s/in.png", folder / "s/two.png");
    const std::string text =
        "[[case]]\nname = 'a'\ninput = '*[no].png'\nchain = 'invert'\nreference = '{stem}.golden.png'";
    output_of(suite(text, {"--update"}));
    EXPECT_THAT(outcomes(suite(text, {"--update"}), 0), ElementsAre("a/in passed", "a/two passed"));
    EXPECT_EQ(pixvet(suite(text)).errors, "");
    fs::remove(folder / "s/two.png");
    fs::rename(folder / "s/two.golden.png", folder / "s/gone.golden.png");
    EXPECT_THAT(pixvet(suite(replace_all(text, "*[no]", "?[no]"))).errors,
                HasSubstr("no case uses 's/gone.golden.png'"));
}

TEST_F(SuiteRun, LeavesNoOldReportStandingAndReplacesNoOtherFile) {
    const Words reports{"--junit", "junit.xml", "--report", "report"};
    output_of(suite(entry("a", "invert", "opencv"), reports));
    output_of(suite("typo = 1", reports), 2);
    for (const char* file : {"junit.xml", "report/index.html"})
        EXPECT_THAT(read_file(folder / file, 1 << 20), HasSubstr("there is no key"));
    EXPECT_THAT(complaint(suite(entry("a", "invert", "opencv"), {"--junit", "s/suite.toml"})),
                HasSubstr("is no JUnit report"));
}

TEST_F(SuiteRun, ANameStaysTextOnATerminal) {
    const std::string text = R"([[case]]
name = "<img src=x onerror=alert(1)>&\"\u001b[2J\npassed: b"
input = "in.png"
chain = "invert"
reference = "in.png")";
    EXPECT_THAT(output_of(suite(text), 1),
                ::testing::StartsWith(R"(failed: <img src=x onerror=alert(1)>&"\x1b[2J\npassed: b)"));
}

}  // namespace
}  // namespace pixvet
