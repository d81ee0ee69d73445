#include <gmock/gmock.h>

#include <filesystem>
#include <iomanip>
#include <set>
#include <sstream>

#include "checking/launch_text.hpp"
#include "runtime/schedule.hpp"
#include "support/files.hpp"
#include "support/option_text.hpp"
#include "support/text.hpp"
#include "testing/chains.hpp"
#include "testing/sample.hpp"
#include "trip.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// Reads flags of `pixvet check`, up to a "=>".
LaunchOptions read_flags(std::string_view text, Source& source) {
    LaunchOptions flags;
    const std::map<std::string, std::string*> single{{"--pixel", &flags.pixel}, {"--kernel", &source.kernel}};
    const std::map<std::string, std::vector<std::int64_t>*> axes{
        {"--global", &flags.global}, {"--local", &flags.local}, {"--offset", &flags.offset}};
    const std::map<std::string, NamedValues*> named{{"--image", &flags.images},
                                                    {"--arg", &flags.args},
                                                    {"--buffer", &flags.buffers},
                                                    {"--sampler", &flags.samplers}};
    std::istringstream words{std::string(text)};
    for (std::string flag, value; words >> flag >> std::ws && flag != "=>" &&
                                  words >> std::quoted(value, words.peek() == '"' ? '"' : '\'');) {
        if (single.contains(flag)) {
            *single.at(flag) = value;
        } else if (flag == "--std") {
            source.standard = 100 * (value.at(value.size() - 3) - '0') + 10 * (value.back() - '0');
        } else if (flag == "--size") {
            flags.size = parse_size(value);
        } else if (flag == "-D") {
            source.defines.push_back(value);
        } else if (axes.contains(flag)) {
            *axes.at(flag) = parse_axes(value);
        } else {
            named.at(flag)->push_back(parse_named_value(value));
        }
    }
    return flags;
}

/// The cases whose output depends on the order of their work-items, or on what a driver makes of the source.
const std::set<std::string> unrepeatable{
    "atomic_ticket", "from_pixel_data",       "reload_after_store", "searches",
    "three_lanes",   "constant_float3_table", "overflow_elsewhere", "driver_macro_as_value"};

/// Their copies get other verdicts. The writer settles the doubt about a narrow cast, has no way to spell the
/// end of a table, and keeps pointers in an array of bytes, where the checker does not follow them.
const std::set<std::string> told_apart{"narrow_cast", "end_pointer", "row_pointers"};

struct Counts {
    int checked = 0;
    int run = 0;
};

/// Each line that begins with `mark` gives a launch. A file is run once, since builds are slow. The writer
/// takes only some assembly.
Counts round_trips(const std::filesystem::path& folder, std::string_view mark, Run run, int one_in) {
    Counts counts;
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& file : std::filesystem::recursive_directory_iterator(folder))
        if (file.extension() == ".cl" && file.parent_path().filename() != "assembly" &&
            !told_apart.contains(file.stem().string()))
            files.push_back(file);
    std::ranges::sort(files);
    for (const std::filesystem::path& file : sample_of(files, one_in)) {
        const std::string text = read_file(file, Source::most_bytes);
        bool is_done = unrepeatable.contains(file.stem().string());
        for (const std::string_view line : split(text, "\n")) {
            if (!line.starts_with(mark)) continue;
            SCOPED_TRACE(file.string() + ": " + std::string(line));
            Source source{file.string(), text};
            const LaunchOptions flags = read_flags(line.substr(mark.size()), source);
            const auto program = analysed(source);
            if (!program->compiles || !program->suppressions.empty()) {
                EXPECT_EQ(run, Run::if_safe) << "the corpus must compile";
                continue;
            }
            const Signature& signature =
                (source.kernel.empty() ? program->kernels[0] : program->kernel(source.kernel)).signature;
            source.kernel = signature.name;
            ++counts.checked;
            if (!expect_round_trip(source, launch_for(flags, signature), is_done ? Run::never : run))
                continue;
            is_done = true;
            ++counts.run;
        }
    }
    return counts;
}

TEST(RoundTrip, KeepsTheVerdictAndTheOutputOfTheCorpus) {
    const Counts counts = round_trips("tests/compiler/backend/corpus", "// launch:", Run::unless_unsafe, 1);
    EXPECT_GE(counts.checked, 14);
    EXPECT_GE(counts.run, test_device().kind == DeviceInfo::gpu ? 8 : 12);
}

TEST(RoundTrip, KeepsTheVerdictAndTheOutputOfTheCheckersCases) {
    const Counts counts = round_trips("tests/cases", "// case:", Run::if_safe, 8);
    EXPECT_GE(counts.checked, runs_full_sweeps() ? 120 : 10);
    EXPECT_GE(counts.run, runs_full_sweeps() ? 25 : 2);
}

TEST(RoundTrip, KeepsTheVerdictAndTheOutputOfTheBuiltInFilters) {
    const Size size{48, 21};  // rows have no padding, which a tuned kernel may fill with anything
    std::set<std::string> seen;
    for (const std::string& name : sample_of<std::string>(
             {"invert", "gaussian", "median", "dilate", "sobel", "rotate", "bilateral"}, 3)) {
        for (const bool optimize : {false, true}) {
            const std::string text = name == "gaussian" ? "gaussian=1" : name;
            const Schedule schedule =
                make_schedule(shared_runner(), parse_chain(text), {ImageInfo{size}}, {optimize});
            for (const auto& step : schedule.stages.at(0).steps) {
                const auto* checked = std::get_if<CheckedLaunch>(&step);
                // The writer takes no instruction of a whole warp, which a tuned kernel may have on NVIDIA's.
                if (checked == nullptr ||
                    checked->program().resolved.find("__asm__ volatile") != std::string::npos)
                    continue;
                const Source source{.name = name + ".cl",
                                    .text = checked->program().resolved,
                                    .dialect = test_device().dialect,
                                    .kernel = checked->signature().name};
                if (!seen.insert(source.kernel + source.text).second) continue;
                SCOPED_TRACE(source.kernel);
                // Blocks of a local tile overlap at an edge, and store the same values. In a user's kernel
                // that is a race.
                const bool has_local_tiles =
                    test_device().kind == DeviceInfo::gpu && source.kernel.ends_with("_fused");
                EXPECT_TRUE(expect_round_trip(source, checked->launch(), Run::if_safe) || has_local_tiles);
            }
        }
    }
    EXPECT_GE(seen.size(), runs_full_sweeps() ? 9U : 2U);
}

Rewritten written_kernel(const std::string& text) {
    return written({.name = "k.cl", .text = text, .kernel = "k"});
}

TEST(Writer, KeepsOnlyTheLoadsVolatileThatWere) {
    const std::string body = " int* in, global int* out) { *out = *in; }";
    EXPECT_THAT(written_kernel("kernel void k(global volatile" + body).text,
                HasSubstr("= *(global volatile px_uint*)"));
    EXPECT_THAT(written_kernel("kernel void k(global" + body).text, Not(HasSubstr("volatile")));
}

TEST(Writer, KeepsUnrollPragmas) {
    EXPECT_THAT(written_kernel("kernel void k(global int* a) {\n#pragma unroll 4\n"
                               "for (int i = 0; i < 8; ++i) a[i] = i; }")
                    .text,
                HasSubstr("#pragma unroll 4\n    for (;;)"));
}

TEST(Writer, KeepsAssemblyThatComputesOneWord) {
    const std::string text = written_kernel(R"(kernel void k(global uint* a) {
        uint b;
        __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(b) : "r"(a[0]), "r"(a[1]), "r"(0x7440));
        a[2] = b; })")
                                 .text;
    EXPECT_THAT(text, HasSubstr(R"(__asm__("prmt.b32 %0, %1, %2, %3;" : "=r"()"));
    const auto copy = analysed({.name = "written.cl", .text = text});
    ASSERT_TRUE(copy->compiles);
    EXPECT_TRUE(copy->kernels.at(0).unmodelled.empty());
}

TEST(Writer, EscapesWhatPrintfIsGiven) {
    EXPECT_THAT(written_kernel(R"(kernel void k() { printf("\"%s\"\n", "a\\1"); })").text,
                HasSubstr(R"(printf("\042%s\042\012", "a\1341"))"));
}

TEST(Writer, NamesWhatItCannotWriteAndItsLine) {
    const auto error = [](const std::string& text) { return written_kernel(text).error; };
    EXPECT_THAT(
        error("int f(int n) { return n ? f(n - 1) : 0; }\nkernel void k(global int* a) { *a = f(*a); }"),
        AllOf(HasSubstr("k.cl:1: cannot write the call of 'f'"), HasSubstr("recursive")));
    EXPECT_THAT(error("int g(int);\nkernel void k(global int* a) { *a = g(1); }"),
                HasSubstr("k.cl:2: cannot write the call of 'g', which has no body"));
    EXPECT_THAT(error("constant int x = 1; constant int* constant p[2] = {&x, &x};\n"
                      "kernel void k(global int* a) { *a = *p[*a & 1]; }"),
                HasSubstr("an initialiser that holds an address"));
    EXPECT_THAT(error("kernel void k(global int* a) { typedef int Many __attribute__((vector_size(128)));"
                      "*(global Many*)a += 1; }"),
                HasSubstr("'<32 x i32>'"));
    EXPECT_THAT(error("kernel void k(global int* a, int uint) { *a = uint; }"),
                HasSubstr("the parameter 'uint'"));
}

}  // namespace
}  // namespace pixvet::testing
