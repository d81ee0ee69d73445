#include "support/process.hpp"

#include <gtest/gtest.h>

namespace pixvet {
namespace {

using namespace std::chrono_literals;

TEST(Coprocess, DoesJobsInOneProcessUntilOneEndsIt) {
    Coprocess shell({"sh", "-c", R"(while read -r job <&3; do eval "$job"; echo >&3; done)"});
    const std::string first = shell.run("echo $$", "", 60s, 0).output;
    EXPECT_EQ(shell.run("cat", "a long input", 60s, 0).output, "a long input");
    EXPECT_EQ(shell.run("cat", "short", 60s, 0).output, "short");
    EXPECT_EQ(shell.run("echo $$", "", 60s, 0).output, first);

    const ProcessResult failed = shell.run("echo no >&2; exit 7", "", 60s, 0);
    EXPECT_EQ(failed.status, 7);
    EXPECT_EQ(failed.errors, "no\n");
    EXPECT_TRUE(shell.run("exec sleep 60", "", 50ms, 0).timed_out);
    const ProcessResult again = shell.run("echo $$", "", 60s, 0);
    EXPECT_TRUE(again.succeeded());
    EXPECT_NE(again.output, first);
}

}  // namespace
}  // namespace pixvet
