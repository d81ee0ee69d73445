// How `pixvet check` reads its flags and reports. The rules themselves are tested with the checker.

#include "testing/program.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

class CheckCommand : public ProgramTest {
protected:
    CheckCommand() {
        folder.write("copy.cl", R"(kernel void copy(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, p));
})");
        folder.write("more.cl", R"(
kernel void fill(global int* out, int2 span, uchar value) {
    const int i = get_global_id(0);
    if (i >= span.x && i < span.y) out[i] = value;
}
kernel void sample(read_only image2d_t src, write_only image2d_t dst, sampler_t how) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, how, p + 1));
})");
    }

    /// The first kernel's verdict, and then the rules that fire.
    Words findings(Words flags) const {
        flags.insert(flags.begin(), {"check", "--format", "json"});
        const ProcessResult result = pixvet(flags);
        EXPECT_EQ(result.errors, "");
        const Json kernel = Json::parse(result.output).at("kernels").at(0);
        EXPECT_EQ(result.status, kernel.at("verdict") == "unsafe" ? 1 : 0);
        Words found{kernel.at("verdict").get<std::string>()};
        for (const Json& diagnostic : kernel.at("diagnostics")) found.push_back(diagnostic.at("rule"));
        return found;
    }
};

const auto safe = ElementsAre("safe");

auto unsafe_by(const char* rule) {
    return IsSupersetOf({"unsafe", rule});
}

TEST_F(CheckCommand, ShowsTheLineTheWorkItemAndTheCure) {
    EXPECT_THAT(output_of({"check", "copy.cl", "--size", "100x70", "--local", "16,16"}, 1),
                AllOf(HasSubstr("copy.cl:3:5: error: write to 'dst' at (100, 0) is outside the 100x70 image "
                                "[write-out-of-bounds]\n    3 |     write_imagef(dst"),
                      HasSubstr("note: work-item (100, 0) gets here"),
                      HasSubstr("help: before this line, add: "), ::testing::EndsWith("copy: unsafe\n")));
}

TEST_F(CheckCommand, ReportsAWitnessAsJson) {
    const Json kernel =
        json_of({"check", "copy.cl", "--size", "100x70", "--image", "src=101x70", "--global", "101,70"}, 1)
            .at("kernels")
            .at(0);
    EXPECT_EQ(kernel.at("name"), "copy");
    const Json& diagnostic = kernel.at("diagnostics").at(0);
    EXPECT_THAT(keys_of(diagnostic),
                IsSupersetOf({"rule", "severity", "file", "line", "column", "message", "help", "witness"}));
    EXPECT_EQ(diagnostic.at("severity"), "error");
    EXPECT_EQ(diagnostic.at("witness").dump(), R"({"coord":[100,0],"global_id":[100,0]})");
}

TEST_F(CheckCommand, TakesTheRangeFromTheOutputUnlessItIsGiven) {
    EXPECT_EQ(output_of({"check", "copy.cl", "--size", "100x70"}), "copy: safe\n");
    EXPECT_THAT(findings({"copy.cl", "--image", "src=200x200", "--image", "dst=100x70"}), safe);
    EXPECT_THAT(findings({"copy.cl", "--size", "100x70", "--local", "10,10"}), safe);
    EXPECT_THAT(findings({"copy.cl", "--size", "100x70", "--offset", "0,1"}),
                unsafe_by("write-out-of-bounds"));
    EXPECT_THAT(findings({"copy.cl", "--size", "100x70", "--global", "100,70", "--local", "16,16"}),
                unsafe_by("ndrange-not-divisible"));
}

TEST_F(CheckCommand, TakesAFormatForAllImagesOrForOne) {
    for (const char* format : {"r32f", "rgb8", "ra16"})
        EXPECT_THAT(findings({"copy.cl", "--size", "8x8", "--pixel", format}), safe) << format;
    EXPECT_THAT(findings({"copy.cl", "--size", "8x8", "--pixel", "r16ui"}),
                unsafe_by("channel-type-mismatch"));
    EXPECT_THAT(findings({"copy.cl", "--size", "8x8", "--image", "dst=8x8:rgba32i"}),
                unsafe_by("channel-type-mismatch"));
}

TEST_F(CheckCommand, TakesVectorsAndBufferSizes) {
    const auto with = [&](const char* span) {
        return findings(
            {"more.cl", "--kernel", "fill", "--global", "64", "--buffer", "out=40", "--arg", span});
    };
    EXPECT_THAT(with("span=-3,10"), safe);
    EXPECT_THAT(with("span=0,0xB"), unsafe_by("buffer-out-of-bounds"));
    EXPECT_THAT(with("span=10"), unsafe_by("argument-mismatch"));
    EXPECT_THAT(with("spam=0,10"), unsafe_by("argument-mismatch"));
}

TEST_F(CheckCommand, HoldsAStructToItsSizeWithOrWithoutARange) {
    folder.write("pair.cl", "typedef struct { int a, b; } Pair; kernel void k(Pair pair) {}");
    for (const Words& range : {Words{}, Words{"--global", "1"}}) {
        const auto with = [&](const char* value) {
            Words words{"pair.cl", "--arg", value};
            words.insert(words.end(), range.begin(), range.end());
            return findings(words);
        };
        EXPECT_THAT(with("pair=bytes:8"), safe);
        EXPECT_THAT(with("pair=bytes:12"), unsafe_by("struct-layout"));
    }
}

TEST_F(CheckCommand, TakesSamplers) {
    const auto with = [&](const char* sampler) {
        return findings({"more.cl", "--kernel", "sample", "--size", "8x8", "--sampler", sampler});
    };
    EXPECT_THAT(with("how=unnormalized,clamp-to-edge,nearest"), safe);
    EXPECT_THAT(with("how=unnormalized,none,nearest"), unsafe_by("read-out-of-bounds"));
    EXPECT_THAT(with("how=unnormalized,clamp,linear"), unsafe_by("sampler-integer-coords"));
}

TEST_F(CheckCommand, FailsForADoubtOnlyIfStrict) {
    Words command{"check", "more.cl", "--kernel", "fill", "--global", "64", "--buffer", "out=40"};
    EXPECT_THAT(output_of(command, 0), HasSubstr("fill: unproven"));
    command.emplace_back("--strict");
    EXPECT_THAT(output_of(command, 1), HasSubstr("[unproven-access]"));
}

TEST_F(CheckCommand, TakesIncludeFoldersAndMacros) {
    folder.write("headers/index.h", "#define INDEX (LAST + 1)\n");
    folder.write("macro.cl", "#include <index.h>\nkernel void k() { volatile int a[4]; a[INDEX] = 0; }");
    EXPECT_THAT(findings({"-I", "headers", "-D", "LAST=2", "macro.cl", "--global", "1"}), safe);
    EXPECT_THAT(findings({"-Iheaders", "-DLAST=3", "macro.cl", "--global", "1"}),
                unsafe_by("buffer-out-of-bounds"));
    EXPECT_THAT(findings({"macro.cl"}), unsafe_by("compile-error"));
}

TEST_F(CheckCommand, KnowsLimitsOnlyOfADeviceThatItIsGiven) {
    EXPECT_THAT(findings({"copy.cl", "--size", "1000000x1"}), safe);
    EXPECT_THAT(findings({"copy.cl", "--size", "1000000x1", "--device", "0"}), unsafe_by("device-limit"));
}

TEST_F(CheckCommand, NamesTheFlagThatItCannotRead) {
    for (const auto& [flags, cause] : std::vector<std::pair<Words, std::string>>{
             {{"--size", "100"}, "--size 100: '100' is no size"},
             {{"--size", "0x5"}, "--size 0x5: '0x5' is no size"},
             {{"--pixel", "rgba9"}, "--pixel rgba9: "},
             {{"--image", "src"}, "--image src: write NAME=VALUE"},
             {{"--arg", "value=many"}, "--arg value=many: 'many' is not a number"},
             {{"--arg", "value=256"}, "256 does not fit the type uchar"},
             {{"--arg", "value=1", "--arg", "value=2"}, "'value' is given twice"},
             {{"--buffer", "out=-1"}, "--buffer out=-1: '-1' is no whole number"},
             {{"--buffer", "out=4:write-only"}, "no rule checks that a buffer is only written"},
             {{"--sampler", "how=clamp"}, "write COORDS,ADDRESS,FILTER"},
             {{"--sampler", "how=normalized,repaet,linear"}, "did you mean 'repeat'?"},
             {{"--global", "1,2,3,4"}, "at most three axes"},
             {{"--global", "4294967296"}, "--global 4294967296: the limit is"},
             {{"--global", "8", "--local", "2,2"}, "cannot have more axes than --global"},
             {{"--local", "16"}, "need --global"},
             {{"--kernel", "fil"}, "did you mean 'fill'?"},
             {{"--std", "2.1"}, "--std 2.1: the versions of OpenCL C are"}}) {
        Words command{"check", "more.cl"};
        command.insert(command.end(), flags.begin(), flags.end());
        EXPECT_THAT(complaint(command), HasSubstr(cause));
    }
}

}  // namespace
}  // namespace pixvet
