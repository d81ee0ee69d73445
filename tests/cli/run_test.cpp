#include <filesystem>

#include "image/chart.hpp"
#include "image/noise.hpp"
#include "support/files.hpp"
#include "testing/pixels.hpp"
#include "testing/program.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

const std::string edges = "gray,gaussian=sigma=2,sobel";

class RunCommand : public ProgramTest {
protected:
    std::string bytes_of(std::string_view name) const { return read_file(folder / name, 1 << 20); }
};

TEST_F(RunCommand, VerifiesEachStageOfAChainFromJpegToPng) {
    save_image(folder / "photo.jpg", make_chart({320, 200}));
    EXPECT_THAT(
        output_of({"run", "photo.jpg", "-f", edges, "-o", "edges.png", "--verify"}),
        AllOf(HasSubstr("photo.jpg, 320x200 rgb8, on "), HasSubstr("gray agrees with OpenCV"),
              HasSubstr("gaussian=sigma=2 agrees with OpenCV"), HasSubstr("sobel agrees with OpenCV")));
    EXPECT_EQ(load_image(folder / "edges.png").info(), (ImageInfo{{320, 200}, Layout::gray, Depth::u8}));
}

TEST_F(RunCommand, VerifiesRealPhotographs) {
    const auto photos = outside_images("photos");
    if (!photos) GTEST_SKIP() << "there is no ../shared/images/photos";
    Words command{"run", "-f", edges, "-o", "{stem}.png", "--verify"};
    for (const auto& photo : std::filesystem::directory_iterator(std::filesystem::absolute(*photos)))
        if (photo.path().extension() == ".png") command.push_back(photo.path());
    const Json images = json_of(command).at("images");
    ASSERT_FALSE(images.empty());
    for (const Json& image : images) EXPECT_EQ(image.at("stages").at(2).at("verify").at("passed"), true);
}

TEST_F(RunCommand, WritesTheRightPixelsAtTheInputsDepthAndPrintsNothing) {
    const Image input = make_noise({{31, 17}, Layout::rgb, Depth::u16}, 1);
    save_image(folder / "deep.png", input);
    EXPECT_EQ(output_of({"run", "deep.png", "-f", "invert", "-o", "out.png"}), "");
    std::vector<double> negative = code_values(input);
    for (double& value : negative) value = 65535 - value;
    EXPECT_EQ(code_values(load_image(folder / "out.png")), negative);
}

TEST_F(RunCommand, WritesTheSameFileWhetherOrNotItVerifies) {
    output_of({"run", "in.png", "-f", edges, "-o", "quick.png"});
    output_of({"run", "in.png", "-f", edges, "-o", "verified.png", "--verify"});
    EXPECT_EQ(bytes_of("quick.png"), bytes_of("verified.png"));
}

TEST_F(RunCommand, ExplainsEachLaunchWithItsVerdictAndTime) {
    EXPECT_THAT(
        output_of({"run", "in.png", "-f", edges, "-o", "out.png", "--explain", "--no-optimize"}),
        AllOf(HasSubstr("gray -> 101x67 r8\n"), Not(HasSubstr("OpenCV")),
              ContainsRegex("kernel slope, range 128x[0-9]+ in groups of [0-9x]+: safe, [0-9.]+ ms")));
}

TEST_F(RunCommand, UsesATunedKernelUnlessToldNotToOptimize) {
    Words command{"run", "in.png", "-f", "gaussian=2", "-o", "out.png", "--explain", "--verify"};
    EXPECT_THAT(output_of(command), AllOf(HasSubstr("kernel "), Not(HasSubstr("kernel separable,"))));
    command.emplace_back("--no-optimize");
    EXPECT_THAT(output_of(command), HasSubstr("kernel separable,"));
}

TEST_F(RunCommand, ReportsStagesAndLaunchesAsJson) {
    const Json report = json_of({"run", "in.png", "-f", edges, "-o", "out.png", "--verify"});
    EXPECT_THAT(keys_of(report), ElementsAre("counts", "device", "images", "passed"));
    const Json& image = report.at("images").at(0);
    EXPECT_EQ(image.at("input"), "in.png");
    EXPECT_EQ(image.at("output"), "out.png");
    const Json& stage = image.at("stages").at(1);
    EXPECT_EQ(stage.at("filter"), "gaussian=sigma=2");
    EXPECT_EQ(stage.at("size"), "101x67");
    EXPECT_EQ(stage.at("pixel"), "r8");
    EXPECT_THAT(keys_of(stage.at("verify")),
                ElementsAre("allowed", "differing_pixels", "max_diff", "passed"));
    EXPECT_THAT(keys_of(stage.at("launches").at(0)),
                IsSupersetOf({"name", "verdict", "diagnostics", "global", "local", "ms"}));
}

TEST_F(RunCommand, SavesOnlyTheDifferenceIfAStageDiffersFromOpenCv) {
    // The slope overflows a float, and not the reference's double.
    save_image(folder / "sun.hdr", image_of<float>({{3, 1}, Layout::gray, Depth::f32}, {0, 0, 1.5e38f}));
    const ProcessResult result = pixvet({"run", "sun.hdr", "-f", "sobel", "-o", "out.hdr", "--verify"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, HasSubstr("'out.hdr' is not written, since sobel differs from OpenCV"));
    EXPECT_THAT(result.errors, HasSubstr("note: saved in pixvet-failures/sobel-"));
    EXPECT_THAT(files(), ::testing::Contains(::testing::EndsWith("/difference.png")));
    EXPECT_FALSE(std::filesystem::exists(folder / "out.hdr"));

    std::vector<float> row(3000);
    row[2000] = 1.5e38F;
    save_image(folder / "wide.hdr", image_of<float>({{3000, 1}, Layout::gray, Depth::f32}, row));
    EXPECT_THAT(
        pixvet({"run", "wide.hdr", "-f", "sobel", "-o", "out.hdr", "--verify", "--save", "kept"}).errors,
        ::testing::AllOf(HasSubstr("saved in kept/"), HasSubstr(", from (1487, 0): input.npy")));
}

TEST_F(RunCommand, NamesTheInputWhoseLaunchIsRefusedAndGoesOn) {
    save_image(folder / "wide.png", Image({{1 << 20, 1}, Layout::gray, Depth::u8}));
    const ProcessResult result =
        pixvet({"run", "wide.png", "in.png", "-f", "equalize", "-o", "{stem}.bmp", "--no-optimize"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("'wide.png': equalize: "), HasSubstr("cannot be tiled")));
    EXPECT_THAT(files(), ElementsAre("in.bmp", "in.png", "wide.png"));
}

TEST_F(RunCommand, GivesARefusalTheDiagnosticsThatCheckHas) {
    folder.write("k.cl",
                 "kernel void k(read_only image2d_t src, write_only image2d_t dst) {\n"
                 "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
                 "    write_imagef(dst, p + (int2)(1, 0), read_imagef(src, p));\n}\n");
    const Json checked =
        json_of({"check", "k.cl", "--size", "101x67"}, 1).at("kernels")[0].at("diagnostics")[0];
    save_image(folder / "b.png", Image({{101, 67}, Layout::rgb}));
    const Json batch = json_of({"run", "in.png", "b.png", "-f", "kernel=k.cl", "-o", "out/{stem}.png"}, 1);
    const ProcessResult raw =
        pixvet({"run", "-", "--raw", "101x67:rgba", "-f", "kernel=k.cl", "-o", "-", "--format", "json"});
    EXPECT_EQ(raw.status, 1);
    for (const Json& failed : {batch.at("images")[0], batch.at("images")[1], Json::parse(raw.errors)}) {
        const Json& refusal = failed.at("refusal");
        EXPECT_EQ(refusal.at("stage"), "kernel=k.cl");
        EXPECT_EQ(refusal.at("kernel"), "k");
        EXPECT_EQ(keys_of(refusal.at("diagnostics")[0]), keys_of(checked));
        EXPECT_EQ(refusal.at("diagnostics")[0].at("witness"), checked.at("witness"));
    }

    folder.write("k.cl", "kernel void k() { nothing; }");
    const Json broken = json_of({"run", "in.png", "-f", "kernel=k.cl", "-o", "out.png"}, 1);
    EXPECT_EQ(broken.at("refusal").at("diagnostics")[0].at("rule"), "compile-error");
}

TEST_F(RunCommand, NotesWhatTheOutputsFormatLoses) {
    save_image(folder / "deep.png", make_noise({{8, 8}, Layout::rgba, Depth::u16}, 1));
    const ProcessResult result = pixvet({"run", "deep.png", "-f", "invert", "-o", "out.jpg"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.errors,
                HasSubstr("note: out.jpg: JPEG blends alpha onto white and keeps only 8 bits"));
}

TEST_F(RunCommand, FillsInAPatternForInputsOfAnySizeAndMakesItsFolders) {
    save_image(folder / "b.tga", make_noise({{5, 9}, Layout::gray, Depth::u8}, 1));
    output_of({"run", "in.png", "b.tga", "-f", "invert", "-o", "out/{stem}/{stem}.png"});
    EXPECT_EQ(load_image(folder / "out/in/in.png").info().size, (Size{101, 67}));
    EXPECT_EQ(load_image(folder / "out/b/b.png").info().size, (Size{5, 9}));
}

TEST_F(RunCommand, GoesOnPastADamagedInputAndEndsWithStatusTwo) {
    folder.write("cut.png", bytes_of("in.png").substr(0, 200));
    const Json images =
        json_of({"run", "cut.png", "in.png", "-f", "gray", "-o", "out/{stem}.png"}, 2).at("images");
    EXPECT_THAT(images.at(0).at("message").get<std::string>(), HasSubstr("cannot read 'cut.png' as PNG"));
    EXPECT_THAT(files(), ElementsAre("cut.png", "in.png", "out", "out/in.png"));
}

TEST_F(RunCommand, GivesEachOutputItsOwnInputThoughItReadsAhead) {
    Words arguments{"run", "-f", "invert,invert", "-o", "out/{stem}.png"};
    for (const int width : {5, 6, 7, 8}) {
        const std::string name = std::to_string(width) + ".png";
        arguments.push_back(name);
        if (width != 6) save_image(folder / name, Image({{width, 3}, Layout::gray}));
    }
    EXPECT_EQ(pixvet(arguments).status, 2);
    for (const int width : {5, 7, 8})
        EXPECT_EQ(load_image(folder / "out" / (std::to_string(width) + ".png")).info().size.width, width);
}

TEST_F(RunCommand, TakesAnyFileName) {
    const Words stems{"two words", "-dash",       "{stem}",    "{}%s", "a.b",
                      "żółć",      "it's \"$x\"", "new\nline", "\xFF"};
    Words command{"run", "-f", "invert", "-o", "out/{stem}.png", "--format", "json", "--"};
    for (const std::string& stem : stems) {
        folder.write(stem + ".PNG", bytes_of("in.png"));
        command.push_back(stem + ".PNG");
    }
    EXPECT_EQ(Json::parse(output_of(command)).at("images").size(), stems.size());
    for (const std::string& stem : stems) EXPECT_THAT(files(), ::testing::Contains("out/" + stem + ".png"));
}

TEST_F(RunCommand, CanReplaceItsOwnInput) {
    output_of({"run", "in.png", "-f", "gray", "-o", "in.png"});
    EXPECT_EQ(load_image(folder / "in.png").info().layout, Layout::gray);
}

TEST_F(RunCommand, LeavesNoFileOrFolderAfterBadInput) {
    folder.write("empty.png", "");
    folder.write("notes.jpg", "some text");
    folder.write("cut.png", bytes_of("in.png").substr(0, 200));
    for (const auto& [input, cause] : {std::pair{"missing.png", "No such file"},
                                       {"empty.png", "it is empty"},
                                       {"notes.jpg", "it is not a PNG"},
                                       {"cut.png", "it ends early"}})
        for (const char* output : {"out.png", "new/folder/{stem}.png"})
            EXPECT_THAT(complaint({"run", input, "-f", edges, "-o", output}),
                        AllOf(HasSubstr("cannot read '" + std::string(input)), HasSubstr(cause)));
}

TEST_F(RunCommand, KeepsAnOldOutputAfterBadInput) {
    folder.write("out.png", "old");
    complaint({"run", "missing.png", "-f", edges, "-o", "out.png"});
    EXPECT_EQ(bytes_of("out.png"), "old");
}

TEST_F(RunCommand, PointsAtAMistakeInTheChain) {
    EXPECT_THAT(complaint({"run", "in.png", "-f", "gray,sobl", "-o", "out.png"}),
                HasSubstr("    gray,sobl\n         ^~~~\n  help: did you mean 'sobel'?\n"));
    EXPECT_THAT(complaint({"run", "in.png", "-f", "gaussian=-1", "-o", "out.png"}),
                HasSubstr("-1 is out of range"));
}

TEST_F(RunCommand, RefusesAnUnusableOutputBeforeItReadsAnything) {
    for (const auto& [output, cause] : {std::pair{"out.gif", "its name must end in .png"},
                                        {"new/{stem}.gif", "its name must end in .png"},
                                        {"in.png/new/out.png", "'in.png' is not a folder"},
                                        {"in.png/{stem}.png", "'in.png' is not a folder"},
                                        {"in.png/new/{stem}.png", "'in.png' is not a folder"},
                                        {"{name}.png", "has {name}, but the only placeholders are"}})
        EXPECT_THAT(complaint({"run", "missing.png", "-f", "gray", "-o", output}), HasSubstr(cause));
}

TEST_F(RunCommand, RefusesOutputsThatWouldDestroyEachOtherOrAnotherInput) {
    const auto with = [&](const char* second, const char* output) {
        return complaint({"run", "in.png", second, "-f", "gray", "-o", output});
    };
    EXPECT_THAT(with("b.png", "out.png"), HasSubstr("the output must be a pattern"));
    EXPECT_THAT(with("in.jpg", "out/{stem}.png"), HasSubstr("would both be written to 'out/in.png'"));
    EXPECT_THAT(with("./in2.png", "{stem}2.png"), HasSubstr("would replace the input './in2.png'"));
}

TEST_F(RunCommand, ComplainsOnceOfADeviceThatIsNotThere) {
    folder.write("b.png", bytes_of("in.png"));
    const std::string message =
        complaint({"run", "in.png", "b.png", "-f", "gray", "-o", "out/{stem}.png", "--device", "abacus"});
    EXPECT_THAT(message, HasSubstr("no OpenCL device matches 'abacus'"));
    EXPECT_EQ(message.rfind("pixvet: error"), 0U);
}

TEST_F(RunCommand, EndsWithStatusThreeIfItsHelperIsMissing) {
    std::filesystem::copy_file(program_folder() / "pixvet", folder / "pixvet");
    const std::string libraries = (program_folder() / "../lib").string();  // a bundle's
    const ProcessResult result = run_process(
        {"env", "-C", folder.path(), "LD_LIBRARY_PATH=" + libraries + ":" + environment("LD_LIBRARY_PATH"),
         "./pixvet", "run", "in.png", "-f", "gray", "-o", "out.png"},
        "", std::chrono::minutes(1));
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.errors, HasSubstr("it belongs beside pixvet"));
    EXPECT_THAT(files(), ElementsAre("in.png", "pixvet"));
}

TEST_F(RunCommand, KeepsAnalysesWhereTheEnvironmentSaysAndWorksWithoutThem) {
    const Words command{"run", "in.png", "-f", "invert", "-o", "out.png"};
    EXPECT_EQ(pixvet(command, {"PIXVET_CACHE_DIR=cache"}).status, 0);
    EXPECT_THAT(files(), ::testing::Contains(::testing::StartsWith("cache/")));
    EXPECT_EQ(pixvet(command, {"PIXVET_CACHE_DIR=in.png/cache"}).status, 0);
}

}  // namespace
}  // namespace pixvet
