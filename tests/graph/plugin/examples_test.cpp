#include <pixvet/image.hpp>

#include "testing/program.hpp"
#include "testing/sample.hpp"

namespace pixvet::testing {
namespace {

class ExampleProjects : public ProgramTest {
protected:
    const std::filesystem::path built = program_folder() / "../examples";
};

TEST_F(ExampleProjects, PluginsAgreeWithTheirReferences) {
    for (const std::string& name : sample_of<std::string>({"spotlight", "labels"}, 2)) {
        const Json result = json_of({"verify", name, "--plugin", built / (name + ".so")}).at("filters").at(0);
        EXPECT_EQ(result.at("passed"), true) << result;
        EXPECT_GT(result.at("runs"), 10) << name;
    }
}

TEST_F(ExampleProjects, LibraryProgramGivesWhatTheCommandGives) {
    const ProcessResult result = run_process({built / "edges", folder / "in.png", folder / "library.png"}, "",
                                             std::chrono::minutes(5));
    ASSERT_TRUE(result.succeeded()) << result.errors;
    output_of({"run", "in.png", "-f", "gray,gaussian=sigma=2,sobel", "-o", "command.png", "--verify"});
    EXPECT_EQ(load_image(folder / "library.png"), load_image(folder / "command.png"));
}

}  // namespace
}  // namespace pixvet::testing
