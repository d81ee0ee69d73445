#include <gmock/gmock.h>

#include "device/opencl.hpp"
#include "planned.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"
#include "testing/interpose.hpp"

namespace {
bool refuses_binaries = false;  // those come from a helper, which has the real driver
}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                                const cl_device_id* device_list, const size_t* lengths,
                                                const unsigned char** binaries, cl_int* binary_status,
                                                cl_int* errcode_ret) {
    if (!refuses_binaries)
        return LOADERS(clCreateProgramWithBinary)(context, num_devices, device_list, lengths, binaries,
                                                  binary_status, errcode_ret);
    *errcode_ret = CL_INVALID_BINARY;
    return nullptr;
}

// A driver whose float3 takes 12 bytes, for the sources that ask for it. The checker does not see this.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cl_program clCreateProgramWithSource(cl_context context, cl_uint /*count*/, const char** strings,
                                                const size_t* lengths, cl_int* errcode_ret) {
    std::string text(strings[0], lengths[0]);
    if (text.find("ON_THE_NARROW_DEVICE") != std::string::npos)
        text.insert(0, "typedef struct { float x, y, z; } narrow3;\n#undef float3\n#define float3 narrow3\n");
    const char* start = text.c_str();
    return LOADERS(clCreateProgramWithSource)(context, 1, &start, nullptr, errcode_ret);
}

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Binds `value` to `data`, which `parameter` declares. Pixel i becomes `result`.
template <class T>
WithFilter passing(const T& value, const std::string& types, const std::string& parameter,
                   const std::string& result = "0") {
    return {types + "\nkernel void first(write_only image2d_t dst, " + parameter +
                ") { const int i = get_global_id(0); write_imagef(dst, P, (float)(" + result + ")); }",
            [value](Plan& plan, const Planned& f) { plan.launch(f.first).bind("data", value); }};
}

const std::string light = "typedef struct { float gain; float3 colour; int count; } Light;";

template <class Colour, class Count = int>
struct LightWith {
    float gain;
    Colour colour;
    Count count;
};
using Light = LightWith<Vec<float, 3>>;
using ClLight = LightWith<cl_float3>;
using PackedLight = LightWith<std::array<float, 3>>;
using UnsignedLight = LightWith<Vec<float, 3>, unsigned>;
using UnlistedLight = LightWith<Vec<float, 4>>;
PIXVET_STRUCT(Light, gain, colour, count);
PIXVET_STRUCT(ClLight, gain, colour, count);
PIXVET_STRUCT(PackedLight, gain, colour, count);
PIXVET_STRUCT(UnsignedLight, gain, colour, count);
PIXVET_STRUCT(UnlistedLight, gain, colour);

TEST(StructLayout, AStructThatMatchesArrivesByValueAndInABuffer) {
    const std::string sum = "data.gain + data.colour.z + data.count";
    EXPECT_THAT(passing(Light{1, {2, 3, 40}, 500}, light, "Light data", sum).run({0}), ElementsAre(541));
    EXPECT_THAT(passing(ClLight{1, {{2, 3, 40}}, 500}, light, "Light data", sum).run({0}), ElementsAre(541));
    const std::vector<Light> lights{{0, {1, 2, 3}, 10}, {0, {4, 5, 6}, 20}};
    for (const std::string space : {"global const", "constant"})
        EXPECT_THAT(
            passing(lights, light, space + " Light* data", "data[i].colour.y + data[i].count").run({0, 0}),
            ElementsAre(12, 25));
}

TEST(StructLayout, ThreeFloatsForAFloat3AreShownSideBySideWithTheFix) {
    for (const std::string& complaint :
         {passing(PackedLight{}, light, "Light data").complaint(),
          passing(std::vector<PackedLight>(9), light, "global const Light* data").complaint()})
        EXPECT_THAT(
            complaint,
            AllOf(HasSubstr("'colour' is at offset 4 on the host, and at 16 on the device [struct-layout]"),
                  ContainsRegex(R"(\* colour +4 +12  float\[3\] +\| +16 +16  float3)"),
                  ContainsRegex(R"(\(all\) +0 +20  PackedLight +\| +0 +48  Light)"),
                  HasSubstr("make 'colour' a pixvet::Vec<float, 3>")));
}

TEST(StructLayout, AMemberOfAnotherTypeOrLeftOutIsRefused) {
    EXPECT_THAT(passing(UnsignedLight{}, light, "Light data").complaint(),
                HasSubstr("'count' is uint on the host, and int on the device"));
    EXPECT_THAT(passing(UnlistedLight{}, light, "Light data").complaint(),
                AllOf(HasSubstr("'count' is missing on the host"), HasSubstr("add 'count'")));
}

TEST(StructLayout, ADeviceWhoseFloat3Takes12BytesIsRefusedWhateverTheHostHas) {
    const std::string types = "#define ON_THE_NARROW_DEVICE\n" + light;
    refuses_binaries = true;
    const auto advice = HasSubstr("make 'colour' a float4 in the kernel and in C++");
    EXPECT_THAT(
        passing(Light{}, types, "Light data").complaint(),
        AllOf(HasSubstr("'colour' is at offset 16 on the host, and at 4 on the device [struct-layout]"),
              ContainsRegex(R"(colour +16 +16  float3 +\| +4 +12  float3)"), advice));
    EXPECT_THAT(passing(PackedLight{}, types, "Light data").complaint(),
                AllOf(HasSubstr("by the specification"), advice));
    refuses_binaries = false;
}

enum class Mode : std::uint8_t { dim, bright };

struct Scene {
    Mode mode;
    std::array<char, 15> padding;
    Light lights[2];  // NOLINT(modernize-avoid-c-arrays)
    std::array<std::array<short, 3>, 2> grid;
    float level;
};
PIXVET_STRUCT(Scene, mode, padding, lights, grid, level);

TEST(StructLayout, NestedStructsArraysUnionsAndPaddingAreFollowed) {
    const Scene scene{Mode::bright, {}, {{}, {0, {0, 20, 0}, 0}}, {{{}, {0, 0, 300}}}, 4000};
    const std::string rest =
        " struct Scene { uchar mode; Light lights[2]; short grid[2][3]; union { float level; int bits; }; };";
    EXPECT_THAT(passing(scene, light + rest, "struct Scene data",
                        "data.mode + data.lights[1].colour.y + data.grid[1][2] + data.level")
                    .run({0}),
                ElementsAre(4321));
    EXPECT_THAT(passing(scene, "typedef struct { float gain; int3 colour; int count; } Light;" + rest,
                        "struct Scene data")
                    .complaint(),
                HasSubstr("'lights.colour' is float3 on the host, and int3 on the device"));
}

TEST(HostData, NumbersAndVectorsArriveByValue) {
    EXPECT_THAT(passing(std::int8_t{-3}, "", "char data", "data").run({0}), ElementsAre(-3));
    EXPECT_THAT(passing(Vec<std::uint16_t, 2>{1, 2}, "", "ushort2 data", "data.y").run({0}), ElementsAre(2));
    EXPECT_THAT(passing(cl_float3{{1, 2, 3}}, "", "float3 data", "data.z").run({0}), ElementsAre(3));
}

TEST(HostData, OfAnotherTypeIsRefused) {
    for (const std::string& complaint :
         {passing(1.0, "", "float data").complaint(), passing(Light{}, "", "float data").complaint(),
          passing(1, light, "Light data").complaint(),
          passing(std::vector<double>(4), "", "global const float* data").complaint(),
          passing(std::vector<float>(12), "", "global const float3* data").complaint(),
          passing(std::vector<std::array<float, 3>>(4), "", "global const float3* data").complaint(),
          passing(std::vector<Vec<float, 3>>(4), "", "global const float* data").complaint(),
          passing(std::vector<float>(48), light, "global const Light* data").complaint(),
          passing(std::vector<Light>(4), "", "global const float* data").complaint(),
          passing(std::vector<float>(4), "", "local float* data").complaint(),
          passing(std::vector<float>(), "", "global const float* data").complaint()})
        EXPECT_THAT(complaint, HasSubstr("[argument-mismatch]"));
}

TEST(HostData, OfSeveralLanesMustMakeWholeVectorsOfTheKernel) {
    const std::string parameter = "global const float4* data";
    EXPECT_THAT(passing(std::vector<std::array<float, 3>>(8), "", parameter).complaint(),
                HasSubstr("a float4 takes 16 bytes, and each of the host's elements 12"));
    EXPECT_THAT(passing(std::vector<Vec<float, 2>>(8), "", parameter).complaint(),
                HasSubstr("[argument-mismatch]"));
    EXPECT_THAT(
        passing(std::vector<std::array<float, 8>>{{1, 2, 3, 4, 5, 6, 7, 8}}, "", parameter, "data[1].y")
            .run({0}),
        ElementsAre(6));
    EXPECT_THAT(passing(std::vector<float>{1, 2, 3, 4}, "", parameter, "data[0].w").run({0}), ElementsAre(4));
    EXPECT_THAT(
        passing(std::vector<std::array<float, 3>>{{1, 2, 3}}, "", "global const float* data", "data[2]")
            .run({0}),
        ElementsAre(3));
}

const std::string ragged = "#include <pixvet/ragged.h>";

TEST(Ragged, GivesEachRowItsLengthAndElements) {
    const Ragged rows(std::vector<std::vector<float>>{{1, 2}, {}, {3, 4, 5}});
    EXPECT_THAT(
        passing(rows, ragged, "RAGGED(float, data)", "ragged_length(data, i - 1) + 10 * ragged_rows(data)")
            .run({0, 0, 0, 0, 0}),
        ElementsAre(30, 32, 30, 33, 30));
    EXPECT_THAT(passing(rows, ragged, "RAGGED(float, data)", "ragged_at(data, 2, i)").run({0, 0, 0}),
                ElementsAre(3, 4, 5));
}

TEST(Ragged, IsProvenWhateverItIsAskedAndEvenIfEmpty) {
    const std::string wild = "ragged_at(data, i * 1000 - 7, ragged_length(data, i - 9) - 77 * i)";
    for (const auto& [words, expected] :
         std::map<std::vector<std::string>, float>{{{}, 0}, {{""}, 0}, {{"aa", "a"}, 'a'}}) {
        const WithFilter filter = passing(Ragged(words), ragged, "RAGGED(char, data)", wild);
        const Schedule schedule = make_schedule(shared_runner(), filter.chain(), {row_of({0, 0}).info()}, {});
        EXPECT_EQ(std::get<CheckedLaunch>(schedule.stages[0].steps.back()).report().verdict(), Verdict::safe);
        EXPECT_THAT(filter.run({0, 0}), ElementsAre(expected, expected));
    }
}

TEST(Ragged, MayHoldStructs) {
    const Ragged rows(std::vector<std::vector<Light>>{{{1, {}, 0}}, {{2, {}, 0}, {3, {}, 0}}});
    EXPECT_THAT(
        passing(rows, ragged + "\n" + light, "RAGGED(Light, data)", "ragged_at(data, 1, i).gain").run({0, 0}),
        ElementsAre(2, 3));
}

}  // namespace
}  // namespace pixvet
