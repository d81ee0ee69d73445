#include "verify/sweep/saving.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <pixvet/error.hpp>

#include "support/files.hpp"
#include "testing/pixels.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <class T>
FailedTrial failed_with(Depth depth, const std::vector<T>& actual, const std::vector<double>& expected) {
    const Image image = image_of({{2, 1}, Layout::gray_alpha, depth}, actual);
    return {{parse_chain("invert").at(0), {image}},
            {.actual = image, .expected = expected, .expected_is_reference = true}};
}

template <class T>
std::vector<T> values_in_npy(const std::filesystem::path& path, const std::string& type) {
    const std::string bytes = read_file(path, 1000);
    EXPECT_EQ(bytes.substr(0, 10), std::string("\x93NUMPY\1\0\x76\0", 10));
    EXPECT_THAT(bytes, HasSubstr("{'descr': '" + type + "', 'fortran_order': False, 'shape': (1, 2, 2), }"));
    std::vector<T> values((bytes.size() - 128) / sizeof(T));
    std::memcpy(values.data(), &bytes[128], bytes.size() - 128);
    return values;
}

std::ptrdiff_t entries_in(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

TEST(Saving, KeepsIntegersAsPngAndTheReferenceUnrounded) {
    const ScratchFolder scratch;
    const FailedTrial failed = failed_with<std::uint16_t>(Depth::u16, {1, 2, 3, 60000}, {1, 2, 3, 59997.25});
    const auto [folder, files] = save_failure(scratch / "new/deep", failed);
    EXPECT_THAT(files, ElementsAre("input.png", "actual.png", "expected.png", "expected.npy",
                                   "difference.png", "difference.npy"));
    EXPECT_EQ(load_image(folder / "input.png"), failed.trial.inputs[0]);
    EXPECT_THAT(code_values(load_image(folder / "expected.png")), ElementsAre(1, 2, 3, 59997));
    EXPECT_THAT(code_values(load_image(folder / "difference.png")), ElementsAre(0, 255));
    EXPECT_THAT(values_in_npy<double>(folder / "difference.npy", "<f8"), ElementsAre(0, 0, 0, 2.75));
}

TEST(Saving, KeepsFloatsWithTheirNansSignsAndAlpha) {
    const ScratchFolder scratch;
    const SavedFailure saved =
        save_failure(scratch.path(), failed_with<float>(Depth::f32, {NAN, -2, 1e-9f, 7}, {0, -2, 1e-9f, 7}));
    EXPECT_THAT(values_in_npy<float>(saved.folder / "actual.npy", "<f4"),
                ElementsAre(::testing::IsNan(), -2, 1e-9f, 7));
    EXPECT_THAT(code_values(load_image(saved.folder / "difference.png")), ElementsAre(255, 0));
}

TEST(Saving, GivesEachFailureOneFolderWithASafeName) {
    const ScratchFolder scratch;
    FailedTrial failed = failed_with<std::uint8_t>(Depth::u8, {1, 2, 3, 4}, {0, 0, 0, 0});
    failed.trial.use.entry = std::make_shared<FilterEntry>(FilterEntry{.name = "../a b"});
    const SavedFailure first = save_failure(scratch.path(), failed);
    EXPECT_THAT(first.folder.lexically_relative(scratch.path()).string(),
                ::testing::MatchesRegex("___a_b-[0-9a-f]{8}"));
    EXPECT_EQ(save_failure(scratch.path(), failed).folder, first.folder);
    failed.failure.expected[0] = 9;
    EXPECT_NE(save_failure(scratch.path(), failed).folder, first.folder);
    EXPECT_EQ(entries_in(scratch.path()), 2);
}

TEST(Saving, LeavesNothingIfItCannotFinish) {
    const ScratchFolder scratch;
    const FailedTrial failed = failed_with<std::uint8_t>(Depth::u8, {1, 2, 3, 4}, {0, 0, 0, 0});
    const std::string name = save_failure(scratch / "one", failed).folder.filename();
    scratch.write("two/" + name, "a file is in the way");
    EXPECT_THAT([&] { save_failure(scratch / "two", failed); },
                ::testing::ThrowsMessage<InputError>(HasSubstr("name another folder with --save")));
    EXPECT_EQ(entries_in(scratch / "two"), 1);
}

}  // namespace
}  // namespace pixvet
