#include <gmock/gmock.h>

#include <pixvet/engine.hpp>
#include <pixvet/plugin.hpp>

#include "graph/registry.hpp"
#include "image/chart.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

using ::testing::ElementsAre;

TEST(LoadPlugin, AddsNothingIfItFailsAndMayBeTriedAgain) {
    const std::filesystem::path plugin = program_folder() / "sample.so";
    setenv("SAMPLE_NAME", "sobel", 1);
    EXPECT_THROW(load_plugin(plugin), InputError);
    unsetenv("SAMPLE_NAME");
    EXPECT_EQ(Registry::global().find("second"), nullptr);

    EXPECT_THAT(load_plugin(plugin), ElementsAre("sample", "second"));
    EXPECT_THAT(load_plugin(plugin), ElementsAre("sample", "second"));
    const Image chart = make_chart({40, 30});
    EXPECT_EQ(Engine().run("sample,second", chart), chart);
}

TEST(LoadPlugin, WorksInALibraryThatWasOpenedLocally) {
    const std::filesystem::path bin = program_folder();
    const ProcessResult result = run_process(
        {bin / "local-host", bin / "../lib/libpixvet.so", bin / "sample.so"}, "", std::chrono::minutes(1));
    EXPECT_EQ(result.output, "sample\nsecond\n") << result.ending() << '\n' << result.errors;
}

}  // namespace
}  // namespace pixvet
