#include "testing/program.hpp"

namespace pixvet::testing {
namespace {

using ::testing::HasSubstr;

class Manual : public ProgramTest {
protected:
    /// What bash offers for the last of the words.
    std::string offers(const std::string& words) const {
        const std::string script =
            output_of({"--generate", "bash"}) + "COMP_WORDS=(pixvet " + words +
            "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pixvet; echo \"${COMPREPLY[*]}\"";
        const ProcessResult result = run_process({"bash"}, script, std::chrono::minutes(1));
        return result.output + result.errors;
    }
};

TEST_F(Manual, BashCompletesCommandsFlagsChoicesAndFilters) {
    EXPECT_EQ(offers("wa"), "watch\n");
    EXPECT_EQ(offers("run a.png --no"), "--no-optimize\n");
    EXPECT_EQ(offers("check k.cl --format ''"), "text json sarif\n");
    EXPECT_EQ(offers("run a.png -f gaus"), "gaussian\n");
    EXPECT_EQ(offers("filters med"), "median\n");
    EXPECT_EQ(offers("run a.png -o ''"), "\n") << "the shell's own file names";
}

TEST_F(Manual, CommonSlipsAreLedToTheFix) {
    const auto run = [&](const std::string& chain) {
        return complaint({"run", "in.png", "-f", chain, "-o", "o.png"});
    };
    folder.write("k.cl", "kernel void k(read_only image2d_t src, write_only image2d_t dst) {}");
    EXPECT_THAT(run("resize=50x40"), HasSubstr("write 50:40"));
    EXPECT_THAT(run("vignette"), HasSubstr("needs --plugin FILE"));
    EXPECT_THAT(run("kernel=k.cl:local=8x8"), HasSubstr("did you mean 'group'?"));
    EXPECT_THAT(complaint({"run", "in.png", "-f", "gray", "-o", "o", "--format", "png"}),
                HasSubstr("--output-format"));
    EXPECT_THAT(complaint({"run", "in.png", "-f", "gray", "-f", "sobel", "-o", "o.png"}),
                HasSubstr("--filters is given more than once"));
    EXPECT_EQ(output_of({"help", "test"}), output_of({"test", "--help"}));
    folder.write("k.cl", "kernel void k(read_only image2d_t src, write_only image2d_t dst) { oops }");
    EXPECT_THAT(pixvet({"run", "in.png", "-f", "kernel=k.cl", "-o", "o.png"}).errors,
                HasSubstr("which does not compile"));
}

TEST_F(Manual, EveryFormHasEveryCommandsFlags) {
    const std::string page = output_of({"--generate", "man"});
    EXPECT_THAT(page,
                HasSubstr("\\fBpixvet compare\\fR [\\fIFLAG\\fR]... \\fIEXPECTED\\fR \\fIACTUAL\\fR\n"));
    EXPECT_THAT(page, HasSubstr(".TP\n\\fB\\-\\-tile\\fR \\fIWxH\\fR\nWork in tiles"));
    EXPECT_THAT(page, HasSubstr(".TP\n\\fB\\-\\-block\\fR\nFail an unsafe launch"));
    EXPECT_THAT(output_of({"--generate", "zsh"}), HasSubstr("--format) offers='text json sarif'"));
    EXPECT_THAT(output_of({"--generate", "fish"}), HasSubstr("from watch' -l capture -r -F -d 'Save each"));
}

}  // namespace
}  // namespace pixvet::testing
