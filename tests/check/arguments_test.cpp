#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

Launch passing(const std::string& name, const Argument& argument) {
    Launch launch = launch_over({32, 32});
    launch.arguments[name] = argument;
    return launch;
}

TEST(ImageAliased, FiresOnlyWhenInputAndOutputAreOneImage) {
    const Subject subject(guarded_copy());
    Launch launch = launch_over({32, 32});
    EXPECT_THAT(errors(subject.check(launch)), IsEmpty());
    image(launch, "src").memory = 1;
    image(launch, "dst").memory = 2;
    EXPECT_THAT(errors(subject.check(launch)), IsEmpty());
    image(launch, "dst").memory = 1;
    EXPECT_THAT(
        errors(subject.check(launch)),
        ElementsAre("one image is bound to 'src' for reading and to 'dst' for writing [image-aliased]"));
}

TEST(ImageAliased, AllowsOneImageOnTwoInputs) {
    Launch launch = launch_over({32, 32});
    image(launch, "src").memory = 1;
    image(launch, "dst").memory = 2;
    launch.arguments["mask"] = image(launch, "src");
    EXPECT_EQ(Subject(guarded_copy("read_only image2d_t mask")).verdict(launch), Verdict::safe);
}

TEST(ImageAliased, FindsAnInputThatFollowsTheOutput) {
    Launch launch = launch_over({32, 32});
    image(launch, "dst").memory = 0;
    launch.arguments["mask"] = image(launch, "dst");
    EXPECT_THAT(
        errors(Subject(guarded_copy("image2d_t mask")).check(launch)),
        ElementsAre("one image is bound to 'mask' for reading and to 'dst' for writing [image-aliased]"));
}

TEST(PortAccess, HoldsEachQualifierToWhatTheHostAllows) {
    const Subject subject(guarded_copy());
    Launch launch = launch_over({32, 32});
    image(launch, "src").allowed = Access::read_only;
    image(launch, "dst").allowed = Access::write_only;
    EXPECT_THAT(errors(subject.check(launch)), IsEmpty());
    std::swap(image(launch, "src"), image(launch, "dst"));
    EXPECT_THAT(errors(subject.check(launch)),
                ElementsAre("'src' is read_only in the kernel, but write_only on the host [port-access]",
                            "'dst' is write_only in the kernel, but read_only on the host [port-access]"));
}

TEST(PortAccess, ForbidsEveryKindOfWriteToAReadOnlyBuffer) {
    for (const char* write : {"data[0] = 1;", "atomic_inc(data);", "vstore2((int2)(1), 0, data);"}) {
        SCOPED_TRACE(write);
        const Subject subject(filter(write, "global int* data"));
        EXPECT_THAT(errors(subject.check(passing("data", BufferArgument{8}))), IsEmpty());
        EXPECT_THAT(errors(subject.check(passing("data", BufferArgument{.bytes = 8, .read_only = true}))),
                    ElementsAre("'data' is written, but is read-only on the host [port-access]"));
    }
}

TEST(PortAccess, AllowsReadingAReadOnlyBufferThroughAPlainPointer) {
    const Subject subject(filter("write_imagef(dst, p, (float4)(data[0]));", "global float* data"));
    EXPECT_EQ(subject.verdict(passing("data", BufferArgument{.bytes = 4, .read_only = true})), Verdict::safe);
}

TEST(PortAccess, NamesAMisuseOfAPortInTheSource) {
    for (const std::string& source :
         {filter("write_imagef(src, p, (float4)(0));"), filter("read_imagef(dst, p);"),
          "int width(image2d_t image) { return get_image_width(image); }\n" + filter("width(dst);")})
        EXPECT_THAT(errors(Subject(source).check({})), ElementsAre(EndsWith("[port-access]"))) << source;
}

TEST(ArgumentMismatch, AnAbsentArgumentIsAnErrorOnlyInACompleteLaunch) {
    const Subject subject(guarded_copy("int radius"));
    Launch launch = launch_over({32, 32});
    EXPECT_THAT(errors(subject.check(launch)), IsEmpty());
    launch.complete = true;
    EXPECT_THAT(errors(subject.check(launch)),
                ElementsAre("the host passes nothing for 'radius' [argument-mismatch]"));
}

TEST(ArgumentMismatch, AMisspelledNameGetsASuggestion) {
    const Diagnostic found =
        only(Subject(guarded_copy("int radius")).check(passing("raduis", int_argument(1))),
             Rule::argument_mismatch);
    EXPECT_EQ(found.message, "the host passes 'raduis', but 'k' has no such parameter");
    EXPECT_EQ(found.help, "did you mean 'radius'?");
}

TEST(ArgumentMismatch, EachTypeOfParameterTakesOnlyItsOwnTypeOfArgument) {
    const std::vector<std::pair<std::string, Argument>> types = {
        {"int", int_argument(1)},
        {"uint", NumberArgument{{int32, false}, {1}}},
        {"long", NumberArgument{{int64}, {1}}},
        {"float", NumberArgument{{float32}, {0}}},
        {"float3", NumberArgument{{float32, true, 3}, {0, 0, 0}}},
        {"float4", NumberArgument{{float32, true, 4}, {0, 0, 0, 0}}},
        {"sampler_t", Sampler{}},
        {"global int*", BufferArgument{4}},
        {"image2d_t", ImageArgument{}}};
    for (const auto& [declared, unused] : types) {
        const Subject subject(guarded_copy(declared + " value"));
        for (const auto& [passed, argument] : types)
            EXPECT_EQ(subject.check(passing("value", argument)).has(Rule::argument_mismatch),
                      passed != declared)
                << passed << " for " << declared;
    }
}

TEST(ArgumentMismatch, SaysBothTypes) {
    EXPECT_THAT(
        errors(Subject(guarded_copy("float gain")).check(passing("gain", int_argument(1)))),
        ElementsAre("'gain' has type float, but the host passes a value of type int [argument-mismatch]"));
}

TEST(ArgumentMismatch, SeesThroughATypedef) {
    const Subject subject("typedef int count;\n" + guarded_copy("const count n"));
    EXPECT_EQ(subject.verdict(passing("n", int_argument(1))), Verdict::safe);
}

TEST(ArgumentMismatch, ATwoDimensionalImageDoesNotSuitAVolume) {
    EXPECT_TRUE(Subject(guarded_copy("read_only image3d_t volume"))
                    .check(passing("volume", ImageArgument{Size{8, 8}}))
                    .has(Rule::argument_mismatch));
}

}  // namespace
}  // namespace pixvet::testing
