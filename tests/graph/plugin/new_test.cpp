#include "support/files.hpp"
#include "testing/program.hpp"

// tests/package/installed builds and runs a new project.

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class NewCommand : public ProgramTest {
protected:
    std::string text_of(std::string_view file) const { return read_file(folder / file, 1 << 20); }
};

TEST_F(NewCommand, MakesAProjectAndPrintsWhatToDoNext) {
    EXPECT_THAT(output_of({"new", "soft_glow"}),
                AllOf(HasSubstr("cmake -S soft_glow -B soft_glow/build\n"),
                      HasSubstr("--plugin soft_glow/build/soft_glow.so -f soft_glow")));
    EXPECT_THAT(files(),
                ElementsAre("in.png", "soft_glow", "soft_glow/.gitignore", "soft_glow/CMakeLists.txt",
                            "soft_glow/soft_glow.cl", "soft_glow/soft_glow.cpp"));
    EXPECT_THAT(text_of("soft_glow/soft_glow.cpp"),
                AllOf(HasSubstr("PIXVET_FILTER(SoftGlowFilter, \"soft_glow\""), Not(HasSubstr("@"))));
}

TEST_F(NewCommand, TakesAPathAndAnEmptyFolder) {
    std::filesystem::create_directories(folder / "my work/demo");
    const Json made = json_of({"new", "my work/demo/"});
    EXPECT_EQ(made.at("name"), "demo");
    EXPECT_EQ(made.at("next").at(1), "cmake --build 'my work/demo/build'");
    EXPECT_THAT(text_of("my work/demo/demo.cl"), HasSubstr("kernel void"));
}

TEST_F(NewCommand, LeavesWhatExistsAlone) {
    folder.write("demo/demo.cl", "mine");
    folder.write("plain", "mine");
    EXPECT_THAT(complaint({"new", "demo"}), HasSubstr("it exists, and is no empty folder"));
    EXPECT_THAT(complaint({"new", "plain"}), HasSubstr("it exists, and is no empty folder"));
    EXPECT_THAT(complaint({"new", "gone/demo"}), HasSubstr("cannot create 'gone/demo': No such file"));
    EXPECT_EQ(text_of("demo/demo.cl"), "mine");
}

TEST_F(NewCommand, RefusesABadOrTakenNameAndOffersOneThatWorks) {
    const std::map<std::string, std::string> offers{
        {"my-filter", "my_filter"}, {"3d", "filter_3d"},
        {"Glow", "glow"},           {"_x", "x"},
        {"sobel", "my_sobel"},      {"Gray", "my_gray"},
        {"kernel", "my_kernel"},    {std::string(300, 'a'), std::string(64, 'a')}};
    for (const auto& [name, offer] : offers) {
        EXPECT_THAT(complaint({"new", name}), HasSubstr("try 'pixvet new " + offer + "'"));
        output_of({"new", offer});
    }
    for (const char* name : {"", ".", "..", "/"})
        EXPECT_THAT(complaint({"new", name}), HasSubstr("cannot name a filter"));
}

TEST_F(NewCommand, TakesKeywordsAndTheNamesOfBuiltInFunctions) {
    Words check{"check", "--strict"};
    for (const std::string name : {"float", "global", "mix", "main", "class"}) {
        output_of({"new", name});
        check.push_back((std::filesystem::path(name) / name).concat(".cl"));
    }
    EXPECT_THAT(output_of(check), HasSubstr("mix_pixel: safe"));
    EXPECT_EQ(json_of({"new", "test"}).at("plugin"), "test/build/test_plugin.so");
}

}  // namespace
}  // namespace pixvet::testing
