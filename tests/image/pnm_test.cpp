#include <gmock/gmock.h>

#include "samples.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Pnm, ReadsTextWithCommentsAndAnyLineEnds) {
    EXPECT_THAT(code_values(decoded("P1\n# bits\n3 1\n10\n1")), ElementsAre(0, 255, 0));
    EXPECT_THAT(code_values(decoded("P2\r\n2 1 # a note\r\n15\r\n15 1\r\n")), ElementsAre(255, 17));
    EXPECT_THAT(code_values(decoded("P3 1 1 1023 1023 0 1")), ElementsAre(65535, 0, 64));
}

TEST(Pnm, ReadsBinaryPixelsThatLookLikeBlanks) {
    EXPECT_THAT(code_values(decoded("P4\n3 2\n\xA0\x20")), ElementsAre(0, 255, 0, 255, 255, 0));
    EXPECT_THAT(code_values(decoded("P5\n2 1\n255\n\n#")), ElementsAre(10, 35));
    EXPECT_THAT(code_values(decoded("P5\r\n2 1\r\n255\r\n\n#")), ElementsAre(10, 35));
    EXPECT_THAT(code_values(decoded("P5 1 1 65535 \x01\x02")), ElementsAre(258));
}

TEST(Pnm, KeepsAlphaInPam) {
    for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
        const Image image = noise({{5, 3}, layout, Depth::u16});
        EXPECT_EQ(decoded(encoded(image, ".pam")), image);
    }
}

TEST(Pnm, SaysWhatIsWrong) {
    EXPECT_THAT(refusal("P2 1 1 15 16"), HasSubstr("the value 16, and its white is 15"));
    EXPECT_THAT(refusal("P2 2 1 15 3"), HasSubstr("ends early"));
    EXPECT_THAT(refusal("P5 1 1 0 x"), HasSubstr("its white is 0"));
    expect_cheap_refusal("P6 16000 16000 255 x", "ends early");
}

}  // namespace
}  // namespace pixvet
