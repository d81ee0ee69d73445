#include <gmock/gmock.h>

#include <cmath>

#include "samples.hpp"
#include "stored_picture.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Pfm, KeepsEveryBit) {
    const Image image =
        image_of<float>({{1, 2}, Layout::rgb, Depth::f32}, {NAN, -INFINITY, -0.0f, 1e-42f, 3e38f, 0.1f});
    EXPECT_EQ(decoded(encoded(image, ".pfm")), image);
}

TEST(Pfm, HasItsRowsFromTheBottomInEitherByteOrder) {
    EXPECT_THAT(code_values(decoded("Pf\n1 2\n1.0\n" + bytes_of({0x3F, 0x80, 0, 0, 0x40, 0, 0, 0}))),
                ElementsAre(2, 1));
    for (const std::string header : {"Pf 1 2 -1\n", "Pf\n#made 2\n1 2\n-1\n", "Pf\r\n1 2\r\n-1.000000\r\n"})
        EXPECT_THAT(code_values(decoded(header + bytes_of({0, 0, 0x80, 0x3F, 0, 0, 0, 0x40}))),
                    ElementsAre(2, 1));
}

TEST(Pfm, IsRefusedCheaplyIfItClaimsTooMuch) {
    expect_cheap_refusal("PF\n16000 16000\n-1\nabcd", "it ends early");
}

TEST(Pfm, HasAPageForEachPictureThatFollows) {
    const std::string one = "Pf\n1 1\n-1\n" + bytes_of({0, 0, 0x80, 0x3F});
    const std::string two = "Pf\r\n1 1\r\n-1\r\n" + bytes_of({0, 0, 0, 0x40});
    EXPECT_EQ(StoredPicture(one + two + one).roles.size(), 3);
    EXPECT_THAT(StoredPicture(one + two + one, 1).values, ElementsAre(2));
    EXPECT_THAT(picture_refusal(one + "Pf\n1", 1), ::testing::HasSubstr("page 2"));
}

TEST(Pfm, ListsWhatItsWriterWouldLose) {
    EXPECT_THAT(StoredPicture("Pf\n1 1\n1.0\n#bcd").unwritable, IsEmpty());
    EXPECT_THAT(StoredPicture("Pf\n#a\n1 1\n-0.5\nabcde").unwritable,
                ElementsAre("its scale", "its comments", "what follows its pixels"));
}

}  // namespace
}  // namespace pixvet
