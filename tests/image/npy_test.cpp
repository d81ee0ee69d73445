#include <fmt/core.h>
#include <gmock/gmock.h>

#include "image/formats/byte_cursor.hpp"
#include "pictures.hpp"
#include "samples.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// As numpy.save() lays it out.
std::string npy_of(const char* type, const char* shape, const std::string& values,
                   const char* by_columns = "False") {
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", type, by_columns, shape);
    return "\x93NUMPY" + bytes_of({1, 0, 118, 0}) + fmt::format("{:117}\n", header) + values;
}

TEST(Npy, ReadsEveryTypeInEitherByteOrder) {
    EXPECT_THAT(Picture(npy_of("|i1", "1, 1", "\xFE"), 0).values, ElementsAre(-2));
    EXPECT_THAT(Picture(npy_of(">i2", "1, 1", "\xFF\xFE"), 0).values, ElementsAre(-2));
    EXPECT_THAT(Picture(npy_of("<u4", "1, 1", "\1\2\3\xF4"), 0).values, ElementsAre(0xF4030201));
    EXPECT_THAT(Picture(npy_of(">f2", "1, 1", bytes_of({0xB8, 0})), 0).values, ElementsAre(-0.5));
    EXPECT_THAT(Picture(npy_of(">f8", "1, 1", bytes_of({0x40, 4, 0, 0, 0, 0, 0, 0})), 0).values,
                ElementsAre(2.5));
    EXPECT_THAT(Picture(npy_of("|b1", "1, 2", bytes_of({0, 1})), 0).values, ElementsAre(0, 255));
}

TEST(Npy, ReadsPagesThatAreStoredByColumns) {
    const std::string file =
        npy_of("|u1", "2, 1, 3, 2", bytes_of({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}), "True");
    EXPECT_THAT(all_values(file),
                ElementsAre(ElementsAre(0, 6, 2, 8, 4, 10), ElementsAre(1, 7, 3, 9, 5, 11)));
}

TEST(Npy, WritesBackTheBytesThatNumpyWrote) {
    for (const char* shape : {"2, 3", "1, 1, 6", "3, 1, 1, 2", "2, 1, 3, 1"}) {
        const std::string file = npy_of("<i8", shape, "eight bytes each of six numbers, all different..");
        EXPECT_EQ(rewritten(file, "a.npy"), file);
        EXPECT_THAT(Picture(file, 0).unwritable, ElementsAre());
    }
    EXPECT_THAT(Picture(npy_of("|u1", "1, 2, 1", "ab"), 0).unwritable, ElementsAre("its axes of length 1"));
}

TEST(Npy, GivesArraysThatFollowEachOtherAsPages) {
    const std::string file = npy_of("|u1", "2, 1, 1, 1", "\1\2") + npy_of("|u1", "1, 2", "\3\4");
    EXPECT_THAT(all_values(file), ElementsAre(ElementsAre(1), ElementsAre(2), ElementsAre(3, 4)));
    EXPECT_THAT(refusal_of(file + npy_of("|u1", "1, 1, 1, 1, 5", "abcde"), 3), HasSubstr("up to four axes"));
}

TEST(Npy, SaysWhatIsWrong) {
    EXPECT_THAT(refusal(npy_of("<c8", "1, 1", "12345678")), HasSubstr("not booleans, integers or floats"));
    EXPECT_THAT(refusal(npy_of("|u1", "1, -1", "")), HasSubstr("not whole numbers"));
    expect_cheap_refusal(npy_of("<f8", "16000, 16000", "x", "True"), "ends early");
    expect_every_cut_refused(npy_of("|u1", "2, 2", "abcd"));
}

}  // namespace
}  // namespace pixvet
