#include "fixture.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using WatchGuard = WatchTest;

TEST_F(WatchGuard, NamesTheLineTheWorkItemAndTheIndexOfAnOverrun) {
    EXPECT_EQ(watch({host(), "look-up", "8"}).process.status, 0);
    const Watched watched = watch({host(), "look-up", "8"}, {"--guard"});
    EXPECT_EQ(watched.process.status, 1);
    EXPECT_THAT(watched.counts(), ElementsAre(0, 1, 1, 0));
    const Json error = errors_in(watched.report).at(0);
    EXPECT_EQ(error.at("line"), 2);
    EXPECT_EQ(error.at("witness").at("global_id"), Json::array({41}));
    EXPECT_THAT(watched.process.errors, HasSubstr("keep the index below 8 (it is 8)"));
}

TEST_F(WatchGuard, LeavesALaunchThatStaysInsideAsItWas) {
    const Watched watched = watch({host(), "look-up", "7"}, {"--guard"});
    EXPECT_EQ(watched.process.status, 0) << watched.process.errors;
    EXPECT_EQ(watched.process.output, "launched\nlaunched\n");
    EXPECT_EQ(watched.report.at("kernels").at(0).at("guarded"), 2);
}

TEST_F(WatchGuard, SaysWhyALaunchHasNone) {
    const Watched watched = watch_source(
        "kernel void k(global int* c) { if (c[get_global_id(0)]) barrier(CLK_GLOBAL_MEM_FENCE); }", "",
        {"--guard"});
    EXPECT_THAT(watched.process.errors, HasSubstr("not guarded (no guard can settle its doubts)"));
}

class SourceNames : public WatchTest {
protected:
    /// Of the first error, when the text is what the script prints.
    std::string place_for(const std::string& script) const {
        const Json found = watch_script("{ " + script + "; } | host source", {"--block"})
                               .report.at("kernels")
                               .at(0)
                               .at("diagnostics")
                               .at(0);
        return found.at("file").get<std::string>() + ":" + found.at("line").dump();
    }
};

TEST_F(SourceNames, AreThoseOfTheWorkingTree) {
    const std::string text =
        "\n// It writes too far.\nkernel void k(global int* cells) {\n    cells[8] = 0;\n}\n";
    folder.write("gpu/k.cl", text);
    EXPECT_EQ(place_for("cat gpu/k.cl"), "gpu/k.cl:4");
    EXPECT_EQ(place_for("echo '#define N 3'; cat gpu/k.cl; echo '// end'"), "gpu/k.cl:4");
    EXPECT_EQ(place_for("sed 's/$/\\r/' gpu/k.cl"), "gpu/k.cl:4");
    EXPECT_THAT(place_for("sed s/8/9/ gpu/k.cl"), ::testing::MatchesRegex("program-.*cl:4"));
    std::filesystem::rename(folder / "gpu/k.cl", folder / "gpu/k.txt");
    folder.write("app.py", "import sys\nSOURCE = \"\"\"" + text + "\"\"\"\n");
    EXPECT_EQ(place_for("cat gpu/k.txt"), "app.py:5");
}

}  // namespace
}  // namespace pixvet::testing
