#include "fixture.hpp"
#include "image/noise.hpp"
#include "testing/sample.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Notices : public KernelFileTest {
protected:
    /// The standard error of a run on two pictures of different sizes, which must succeed, up to its summary.
    std::string errors_of(const std::string& chain) const {
        ImageInfo other = input.info();
        other.size = {20, 10};
        save_image(folder / "other.png", make_noise(other, 2));
        const ProcessResult result =
            pixvet({"run", "in.png", "other.png", "-f", chain, "-o", "out/{stem}.png"});
        EXPECT_EQ(result.status, 0) << result.errors;
        return result.errors.substr(0, result.errors.find("pixvet: 2 written"));
    }
};

int count_of(const std::string& part, const std::string& text) {
    int count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

TEST_F(Notices, ShowEachWarningOfARunOnce) {
    for (const auto& [rule, body] : std::map<std::string, std::string>{
             {"[uninitialized-value]", "float4 sum; sum += read_imagef(src, p); write_imagef(dst, p, sum);"},
             {"[comma-operator]", "write_imagef(dst, p, read_imagef(src, p) * (0.3f, 0.6f, 0.1f, 1.0f));"},
             {"[write-race]", "write_imagef(dst, p / 2, read_imagef(src, p));"}}) {
        write_kernel("", body);
        EXPECT_EQ(count_of(rule, errors_of("kernel=k.cl:partial=1,kernel=k.cl:partial=1")), 1) << rule;
    }
}

TEST_F(Notices, ShowEachWarningOfASweepOnce) {
    write_kernel(
        "", barrier_if_sampled() +
                "if (all(p < get_image_dim(dst))) write_imagef(dst, p, read_imagef(src, p) * (0.3f, 0.6f, "
                "0.1f, 1.0f));");
    const ProcessResult result = pixvet({"verify", "kernel=k.cl", "kernel=k.cl:widen=0"});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(count_of("[comma-operator]", result.errors), 1);
}

TEST_F(Notices, OfAnUnsetValueAreTheOnlyFindingOfASweep) {
    write_kernel("", barrier_if_sampled() +
                         "if (any(p >= get_image_dim(dst))) return;"
                         "float4 sum; sum += read_imagef(src, p); write_imagef(dst, p, sum);");
    const Json findings = json_of({"verify", "kernel=k.cl"}, 1).at("filters").at(0).at("findings");
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].at("message"),
              "the result is undefined, since k.cl:4 uses a value that was never set");
}

TEST_F(Notices, AreOneLineForAGuardedKernelAndNoneForASoundOne) {
    write_kernel("",
                 "write_imagef(dst, p, read_imagef(src, p + (int)(read_imagef(src, p).x * 0.5f + 0.1f * (1 - "
                 "read_imagef(src, p).w) * 8)));");
    set_input(Layout::rgb);
    EXPECT_EQ(errors_of("kernel=k.cl"),
              "pixvet: note: 'k' of k.cl runs guarded, since not all its accesses are proven\n");
    write_kernel("", "write_imagef(dst, p, read_imagef(src, p));");
    EXPECT_EQ(errors_of("kernel=k.cl,median,rotate=30"), "");
}

TEST_F(Notices, NameWhiteForAKernelOfIntegersOnSixteenBits) {
    write_kernel("", "write_imageui(dst, p, 255 - read_imageui(src, s, p));");
    EXPECT_EQ(errors_of("kernel=k.cl"), "");
    set_input(Layout::rgb, Depth::u16);
    EXPECT_EQ(count_of(":white=255", errors_of("kernel=k.cl")), 1);
    EXPECT_EQ(errors_of("kernel=k.cl:white=65535"), "");
}

TEST_F(Notices, ExplainShowsTheValuesThatWereFilledIn) {
    write_kernel("int width, int2 dim, int frame", "write_imagef(dst, p, p.x < width ? dim.x : frame);");
    const auto explained = [&](const std::string& chain) {
        return output_of({"run", "in.png", "-f", chain, "-o", "out.png", "--explain"});
    };
    EXPECT_THAT(explained("kernel=k.cl"), HasSubstr("filled in: dim=37|23, frame=frame, width=37\n"));
    EXPECT_THAT(explained("kernel=k.cl:width=3"), AllOf(HasSubstr("dim=37|23"), Not(HasSubstr("width=37"))));
    EXPECT_EQ(json_of({"run", "in.png", "-f", "kernel=k.cl", "-o",
                       "out.png"})["images"][0]["stages"][0]["filled"]["width"],
              "37");
}

}  // namespace
}  // namespace pixvet
