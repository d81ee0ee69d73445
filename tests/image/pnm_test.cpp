#include <fmt/core.h>
#include <gmock/gmock.h>

#include "pictures.hpp"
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

TEST(Pnm, FindsTheNextPictureAfterTextOrBlanks) {
    EXPECT_THAT(all_values("P2 1 1 255 # P2 1\n7\nP5 1 1 255 P\n\nP1 1 1 0"),
                ElementsAre(ElementsAre(7), ElementsAre('P'), ElementsAre(255)));
    EXPECT_THAT(all_values("P5 1 1 255\r\naP5 1 1 255\r\nb"),
                ElementsAre(ElementsAre('a'), ElementsAre('b')));
}

std::string pam_of(const std::string& tuple_type, const std::string& pixel) {
    return fmt::format("P7\nWIDTH 1\nHEIGHT 1\nDEPTH {}\nMAXVAL 255\nTUPLTYPE {}\nENDHDR\n{}", pixel.size(),
                       tuple_type, pixel);
}

TEST(Pam, SaysByItsTupleTypeWhatItsBandsAre) {
    EXPECT_TRUE(Picture(pam_of("RGB_ALPHA", "abcd"), 0).header.info.has_alpha(Alpha::straight));
    EXPECT_TRUE(Picture(pam_of("RGB", "abcd"), 0).header.info.has_alpha(Alpha::data));
    const Picture six(pam_of("RGB_ALPHA", "\1\2\3\4\5\6"), 0);
    EXPECT_THAT(six.values, ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(six.header.metadata.band_names, ElementsAre("R", "G", "B", "", "", "A"));
    EXPECT_THAT(Picture(pam_of("CMYK", bytes_of({255, 0, 0, 55})), 0).values, ElementsAre(0, 200, 200));
}

TEST(Pnm, WritesBackItsCommentsAndItsTupleType) {
    for (const std::string& file : {pam_of("RGB", "abcd"), pam_of("GRAYSCALE", "abc"),
                                    pam_of("RGB_ALPHA", "abcde"), pam_of("SIX SENSORS", "abcdef")})
        EXPECT_EQ(rewritten(file, "a.pam"), file);
    EXPECT_EQ(rewritten("P2 # one\n1 1 #two\n255 97", "a.pgm"), "P5\n# one\n#two\n1 1\n255\na");
}

TEST(Pnm, NamesWhatItCannotWriteBack) {
    EXPECT_THAT(Picture("P2 1 1 1023 5", 0).unwritable, ElementsAre("its maximum value of 1023"));
    EXPECT_THAT(Picture("P5 1 1 255 a and more", 0).unwritable, ElementsAre("what follows its end"));
    EXPECT_THAT(Picture("P5 1 1 255 a\n", 0).unwritable, ElementsAre());
}

}  // namespace
}  // namespace pixvet
