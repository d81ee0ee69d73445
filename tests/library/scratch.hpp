#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <pixvet/pixvet.hpp>

// These tests see what an application sees: the public headers and libpixvet.so.

namespace pixvet::testing {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// It writes outside its image if the range is rounded up.
inline const std::string unguarded_copy =
    "kernel void copy(read_only image2d_t src, write_only image2d_t dst) {\n"
    "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
    "    write_imagef(dst, p, read_imagef(src, CLK_ADDRESS_CLAMP, p));\n}\n";

/// It does so in any launch.
inline const std::string shifted_copy =
    "kernel void shift(read_only image2d_t src, write_only image2d_t dst) {\n"
    "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
    "    write_imagef(dst, p + (int2)(1, 0), read_imagef(src, p));\n}\n";

/// 16x8 in RGB, with samples that count up from `first`.
inline Image ramp(int first = 0) {
    Image image({{16, 8}, Layout::rgb});
    for (std::byte& sample : image.bytes()) sample = static_cast<std::byte>(first++);
    return image;
}

inline Image negative(Image image) {
    for (std::byte& sample : image.bytes()) sample = ~sample;
    return image;
}

inline std::string contents(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

/// Any other exception is thrown on.
template <class Thrown>
Thrown thrown_as(const std::exception_ptr& exception) {
    if (!exception) throw std::logic_error("nothing was thrown");
    try {
        std::rethrow_exception(exception);
    } catch (const Thrown& error) {
        return error;
    }
}

struct Cancelled {};

/// Works in an empty folder, and fails if anything is printed.
class LibraryTest : public ::testing::Test {
protected:
    LibraryTest() {
        fs::create_directory(folder_);
        fs::current_path(folder_);
        ::testing::internal::CaptureStdout();
        ::testing::internal::CaptureStderr();
    }
    ~LibraryTest() override {
        const std::string printed =
            ::testing::internal::GetCapturedStdout() + ::testing::internal::GetCapturedStderr();
        EXPECT_EQ(printed, "");
        fs::current_path(before_);
        fs::remove_all(folder_);
    }

    static void write(const fs::path& file, const std::string& text) { std::ofstream(file) << text; }

private:
    fs::path before_ = fs::current_path();
    fs::path folder_ = fs::temp_directory_path() / ("pixvet-library-" + std::to_string(getpid()));
};

}  // namespace pixvet::testing
