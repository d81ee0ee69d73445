#include <gmock/gmock.h>

#include <pixvet/reference.hpp>

#include "planned.hpp"
#include "testing/chains.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct SumAndDifference : Filter {
    ReadOnlyImage a{this, "a"};
    ReadOnlyImage b{this, "b"};
    WriteOnlyImage sum{this, "sum", like(a)};
    WriteOnlyImage difference{this, "difference", like(a)};
    Kernel kernel{this, "planned.cl"};

    void reference(Reference& r) const override {
        r[sum] = r[a] + r[b];
        r[difference] = r[a] - r[b];
    }
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(2); }
};

WithFilter sum_and_difference(const std::string& sign = "-") {
    return {std::make_shared<SumAndDifference>(),
            "kernel void k(write_only image2d_t difference, read_only image2d_t b, write_only image2d_t sum,"
            "              read_only image2d_t a) {"
            "    write_imagef(sum, P, read_imagef(a, P) + read_imagef(b, P));"
            "    write_imagef(difference, P, read_imagef(a, P) " +
                sign + " read_imagef(b, P)); }"};
}

/// The first pixel of each output, by label, for inputs of one pixel in the order of inputs_of().
std::map<std::string, double> outputs(const Chain& chain, const std::vector<float>& inputs) {
    Pipeline pipeline(shared_runner(), chain, row_of({0}).info(), false);
    for (std::size_t i = 0; i < inputs.size(); ++i) pipeline.upload(row_of({inputs[i]}), i);
    pipeline.enqueue();
    pipeline.enqueue();  // which needs the inputs to be intact
    std::map<std::string, double> found;
    for (std::size_t i = 0; i < pipeline.schedule().outputs.size(); ++i)
        found[pipeline.schedule().outputs[i].label] = code_values(pipeline.download(i))[0];
    return found;
}

TEST(Ports, AreLinkedAsTheChainSays) {
    using Outputs = std::map<std::string, double>;
    const WithFilter filter = sum_and_difference();
    EXPECT_EQ(outputs(filter.chain("planned"), {5, 3}), (Outputs{{"out", 8}, {"difference", 2}}));
    EXPECT_EQ(outputs(filter.chain("planned,planned[s][d]"), {5, 3}), (Outputs{{"s", 10}, {"d", 6}}));
    // A label takes the first port, and the comma the next.
    EXPECT_EQ(outputs(filter.chain("invert,[x]planned[s][d]"), {5, 3}), (Outputs{{"s", -1}, {"d", 7}}));
    EXPECT_EQ(outputs(filter.chain("[in][late]planned[s][d]; [in]invert[late]"), {5}),
              (Outputs{{"s", 1}, {"d", 9}}));
    EXPECT_EQ(outputs(filter.chain("[in][in]planned[v][d];[v]invert[v];[v]invert,invert[v]"), {5}),
              (Outputs{{"v", -9}, {"d", 0}}));
    // The second input is first needed when the first stages have left room behind.
    EXPECT_EQ(outputs(filter.chain("invert,invert,invert[x];[x][y]planned[s][d]"), {5, 3}),
              (Outputs{{"s", -1}, {"d", -7}}));
}

TEST(Ports, EachOutputIsJudged) {
    const Image a = row_of({5});
    const Image b = row_of({3});
    for (const std::string sign : {"-", "*"}) {
        const WithFilter filter = sum_and_difference(sign);
        Pipeline pipeline(shared_runner(), filter.chain(), a.info(), false);
        Judge judge;
        EXPECT_EQ(trace_run(pipeline, {&a, &b}, &judge)[0].agreement->passed(), sign == "-");
    }
}

TEST(Ports, ASecondInputThatIsTooSmallIsRefused) {
    const WithFilter filter = sum_and_difference();
    const std::vector infos{row_of({0, 0}).info(), row_of({0}).info()};
    EXPECT_THAT([&] { Pipeline(shared_runner(), filter.chain(), infos, {}); },
                ::testing::ThrowsMessage<RefusedError>(HasSubstr("[read-out-of-bounds]")));
}

TEST(Passes, ShareAScratchBufferThatIsZeroAtEachRun) {
    const WithFilter filter(
        "kernel void first(read_only image2d_t src, global int* total) { atomic_add(total, "
        "(int)read_imagef(src, P).x); }"
        "kernel void second(write_only image2d_t dst, global const int* total) { write_imagef(dst, P, "
        "(float)*total); }",
        [](Plan& plan, const Planned& f) {
            const Scratch total = plan.scratch<int>(1);
            plan.launch(f.first).bind("total", total);
            plan.launch(f.second).bind("total", total);
        });
    const Image input = row_of({1, 2, 4});
    Pipeline pipeline(shared_runner(), filter.chain(), input.info(), false);
    pipeline.upload(input);
    pipeline.enqueue();
    pipeline.enqueue();
    EXPECT_THAT(code_values(pipeline.download()), ElementsAre(7, 7, 7));
}

WithFilter reversing(std::size_t room) {
    return {
        "kernel void first(PORTS, local float* tile) {"
        "    tile[get_local_id(0)] = read_imagef(src, P).x;"
        "    barrier(CLK_LOCAL_MEM_FENCE);"
        "    write_imagef(dst, P, tile[3 - get_local_id(0)]); }",
        [room](Plan& plan, const Planned& f) {
            plan.launch(f.first).local<float>("tile", room).over(plan.info(f.dst).size, {4, 1});
        }};
}

TEST(Passes, GetTheLocalMemoryThatTheyAskFor) {
    EXPECT_THAT(reversing(4).run({1, 2, 3, 4}), ElementsAre(4, 3, 2, 1));
    EXPECT_THAT(reversing(3).complaint(), HasSubstr("[buffer-out-of-bounds]"));
    EXPECT_THAT(reversing(SIZE_MAX).complaint(), HasSubstr("[device-limit]"));
}

TEST(Passes, GetTheirSamplerAndTheFrame) {
    const WithFilter filter(
        "kernel void first(PORTS, sampler_t s, ushort frame) { write_imagef(dst, P, read_imagef(src, s, P + "
        "(int2)(frame, 0))); }",
        [](Plan& plan, const Planned& f) {
            plan.launch(f.first).bind("s", Sampler{.address = Sampler::clamp}).bind("frame", FrameIndex{});
        });
    const Image input = row_of({1, 2, 3});
    Pipeline pipeline(shared_runner(), filter.chain(), input.info(), false);
    pipeline.upload(input);
    pipeline.set_frame(2);
    pipeline.enqueue();
    EXPECT_THAT(code_values(pipeline.download()), ElementsAre(3, 0, 0));
}

TEST(Passes, MayNotReadATemporaryThatNoneHasWritten) {
    const WithFilter filter("kernel void first(PORTS) { write_imagef(dst, P, read_imagef(src, P)); }",
                            [](Plan& plan, const Planned& f) {
                                plan.launch(f.first).bind("src", plan.temporary(plan.info(f.src)));
                            });
    EXPECT_THAT(filter.complaint(), HasSubstr("'src' is read before any launch has written it"));
}

TEST(Passes, APartialOutputIsZeroWhereItIsNotWritten) {
    const Probe corner(kernel_with("if (p.x == 0) write_imagef(dst, p, read_imagef(src, p));"),
                       WriteOnlyImage::partial);
    EXPECT_THAT(code_values(run_chain(corner.chain("invert,invert,probe"), row_of({5, 6}), false)),
                ElementsAre(5, 0));
}

TEST(Plan, ThatMisusesItsInterfaceIsNamed) {
    const auto complaint = [](const Planned::Planner& planner) {
        return WithFilter("", planner).complaint();
    };
    EXPECT_THAT(complaint([](Plan& plan, const Planned& f) {
                    plan.launch(f.first).over({4, 1}, {0, 1});
                }),
                HasSubstr("the filter 'planned' threw an exception in plan(): each size given to over()"));
    EXPECT_THAT(
        complaint([](Plan& plan, const Planned& f) { plan.launch(f.first).bind("src", Temporary{}); }),
        HasSubstr("not made by this plan"));
    EXPECT_THAT(complaint([](Plan&, const Planned&) {}), HasSubstr("no launch writes its output 'dst'"));
}

}  // namespace
}  // namespace pixvet
