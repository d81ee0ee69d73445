#include <fmt/core.h>
#include <sys/stat.h>

#include <pixvet/plugin_entry.hpp>

#include "support/files.hpp"
#include "testing/program.hpp"

namespace pixvet::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// The scratch folder holds the plugin "sample.so".
class Plugins : public ProgramTest {
protected:
    Plugins() { folder.write("sample.so", bytes); }

    /// The complaint about a copy of the plugin in which each `from` is overwritten with `to`.
    std::string complaint_if_patched(const std::string& from, const std::string& to,
                                     std::string copy = {}) const {
        if (copy.empty()) copy = bytes;
        EXPECT_NE(copy.find(from), std::string::npos) << from;
        for (auto at = copy.find(from); at != std::string::npos; at = copy.find(from, at + 1))
            copy.replace(at, to.size(), to);
        folder.write("patched.so", copy);
        return complaint({"filters", "--plugin", "patched.so"});
    }

    std::string errors_of(const Words& arguments, const Words& settings) const {
        const ProcessResult result = pixvet(arguments, settings);
        EXPECT_EQ(result.status, 2) << result.errors;
        return result.errors;
    }

    const std::string bytes = read_file(program_folder() / "sample.so", 1 << 28);
};

TEST_F(Plugins, AreListedWithTheirFileAndPorts) {
    EXPECT_THAT(output_of({"filters", "--plugin", "sample.so"}),
                AllOf(HasSubstr("\nsample              Copies (sample.so)\n"), HasSubstr("\nsobel ")));
    EXPECT_THAT(output_of({"filters", "--plugin", "sample.so", "sample"}),
                AllOf(HasSubstr("Reads src, and writes dst."), HasSubstr("From the plugin sample.so")));
    const Json filter = json_of({"filters", "second", "--plugin", "sample.so"}).at("filters").at(0);
    EXPECT_EQ(filter.at("plugin"), "sample.so");
    EXPECT_THAT(filter.at("inputs"), ElementsAre("src"));
    EXPECT_THAT(filter.at("outputs"), ElementsAre("dst"));
}

TEST_F(Plugins, AreRunExplainedAndTimedLikeBuiltInFilters) {
    const ProcessResult run = pixvet({"run", "--plugin", "sample.so", "in.png", "-f", "sample,second", "-o",
                                      "out.png", "--verify", "--explain"});
    ASSERT_EQ(run.status, 0) << run.errors;
    EXPECT_THAT(run.output + run.errors, AllOf(HasSubstr("second"), HasSubstr("copy"), HasSubstr("safe")));
    EXPECT_EQ(read_file(folder / "out.png", 1 << 20), read_file(folder / "in.png", 1 << 20));
    const Json rows =
        json_of({"bench", "--plugin", "sample.so", "-f", "sample", "--size", "64x48", "--pixel", "r8"})
            .at("rows");
    EXPECT_GT(rows.at(0).at("ms").get<double>(), 0);
}

TEST_F(Plugins, ComeFromTheFoldersAndFilesOfThePath) {
    folder.write("all/sample.so", bytes);
    folder.write("all/notes.txt", "no plugin");
    for (const std::string path : {"all", ":all/sample.so:"})
        EXPECT_THAT(pixvet({"filters"}, {"PIXVET_PLUGIN_PATH=" + path}).output, HasSubstr("(all/sample.so)"));
    EXPECT_THAT(errors_of({"filters"}, {"PIXVET_PLUGIN_PATH=all:gone"}),
                AllOf(HasSubstr("No such file"), HasSubstr("PIXVET_PLUGIN_PATH names 'gone'")));
}

TEST_F(Plugins, NeverComeFromTheCurrentFolderOrALibrarySearch) {
    for (const std::string path : {"", ":", "::"})
        EXPECT_THAT(pixvet({"filters"}, {"PIXVET_PLUGIN_PATH=" + path}).output,
                    AllOf(HasSubstr("sobel"), Not(HasSubstr("sample"))));
    folder.write("libraries/other.so", bytes);
    EXPECT_THAT(errors_of({"filters", "--plugin", "other.so"}, {"LD_LIBRARY_PATH=libraries"}),
                HasSubstr("cannot load the plugin 'other.so': No such file"));
}

TEST_F(Plugins, LoadOnceHoweverOftenTheyAreNamed) {
    fs::create_symlink("sample.so", folder / "link.so");
    const ProcessResult result =
        pixvet({"filters", "--plugin", "sample.so", "--plugin", "link.so"}, {"PIXVET_PLUGIN_PATH=."});
    EXPECT_THAT(result.output, HasSubstr("Copies (sample.so)")) << result.errors;
}

TEST_F(Plugins, RefuseAFileThatIsNoPluginAndSayWhatItIs) {
    folder.write("text.so", "kernel void k() {}\n");
    folder.write("empty.so", "");
    ASSERT_EQ(mkfifo((folder / "pipe.so").c_str(), 0600), 0);
    const std::map<std::string, std::string> kinds{
        {"text.so", "a file of some other kind"},
        {"empty.so", "an empty file"},
        {"pipe.so", "a special file"},
        {".", "a folder"},
        {program_folder() / "mock-driver.so", "an ordinary library"},
        {program_folder() / "../lib/libpixvet.so", "an ordinary library"}};
    for (const auto& [file, kind] : kinds)
        EXPECT_THAT(complaint({"verify", "--plugin", file}),
                    HasSubstr(fmt::format("'{}': it is no pixvet plugin, but {}", file, kind)));
}

TEST_F(Plugins, RefuseOneThatIsCutShortAnywhere) {
    for (const std::size_t size :
         {std::size_t{10}, std::size_t{100}, std::size_t{5000}, bytes.size() / 2, bytes.size() - 1}) {
        folder.write("cut.so", bytes.substr(0, size));
        EXPECT_THAT(complaint({"filters", "--plugin", "cut.so"}), HasSubstr("cut short")) << size;
    }
}

TEST_F(Plugins, RefuseAnotherInterfaceEvenIfItsSymbolsAreGone) {
    const auto note_of = [](std::uint32_t interface) {
        const detail::PluginNote note{.interface = interface};
        return std::string(reinterpret_cast<const char*>(&note), sizeof(note));
    };
    EXPECT_THAT(complaint_if_patched("_ZN6pixvet4like", "_ZN6pixvet4lake"),
                HasSubstr("undefined symbol 'pixvet::lake(pixvet::ReadOnlyImage const&)'"));
    EXPECT_THAT(complaint_if_patched(note_of(detail::plugin_interface), note_of(99),
                                     read_file(folder / "patched.so", 1 << 28)),
                AllOf(HasSubstr("built for plugin interface 99"), HasSubstr("build it again")));
}

TEST_F(Plugins, RefuseOtherReleasesAndNameBoth) {
    EXPECT_THAT(complaint_if_patched("pixvet " PIXVET_VERSION, "pixvet 9"),
                AllOf(HasSubstr("built with pixvet 9"), HasSubstr("program with pixvet " PIXVET_VERSION)));
    EXPECT_THAT(complaint_if_patched("OpenCV 4", "OpenCV 3"),
                AllOf(HasSubstr("built with OpenCV 3"), HasSubstr("program with OpenCV 4")));
    EXPECT_THAT(complaint_if_patched("the C++11 ABI", "the C++98"),
                HasSubstr("with the C++98 ABI, and this"));
}

TEST_F(Plugins, RefuseATakenNameAndSayWhoHasIt) {
    EXPECT_THAT(errors_of({"filters", "--plugin", "sample.so"}, {"SAMPLE_NAME=sobel"}),
                HasSubstr("two filters named 'sobel': one is built in, and one in 'sample.so'"));
    folder.write("twin.so", bytes);
    EXPECT_THAT(complaint({"filters", "--plugin", "sample.so", "--plugin", "twin.so"}),
                HasSubstr("one is in 'sample.so', and one in 'twin.so'"));
}

TEST_F(Plugins, TurnAnyExceptionIntoAnErrorThatNamesThePlugin) {
    const Words run{"run", "in.png", "--plugin", "sample.so", "-f", "sample", "-o", "out.png", "--verify"};
    for (const std::string place : {"static", "constructor", "rule", "plan", "reference"}) {
        EXPECT_THAT(errors_of(run, {"SAMPLE_THROWS=" + place}),
                    AllOf(HasSubstr("'sample.so'"), HasSubstr("planted in " + place)));
        EXPECT_THAT(errors_of(run, {"SAMPLE_THROWS=" + place, "SAMPLE_THROWS_INT=1"}),
                    AllOf(HasSubstr("'sample.so'"), HasSubstr("no std::exception")));
    }
    EXPECT_FALSE(fs::exists(folder / "out.png"));
}

}  // namespace
}  // namespace pixvet::testing
