#include "samples.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cmath>
#include <cstdint>
#include <fstream>
#include <limits>
#include <pixvet/error.hpp>
#include <random>

#include "image/convert.hpp"
#include "support/files.hpp"
#include "testing/places.hpp"

namespace pixvet::testing {
namespace {

using ::testing::HasSubstr;

long peak_memory_mib() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

}  // namespace

void keep_as_seed(std::string_view file) {
    const char* const folder = std::getenv("PIXVET_FUZZ_SEEDS");
    if (folder == nullptr || file.size() > 8192) return;
    const std::string name = std::to_string(std::hash<std::string_view>()(file));
    std::ofstream(std::filesystem::path(folder) / name, std::ios::binary) << file;
}

Image noise(const ImageInfo& info) {
    Image image({info.size, info.layout, std::min(info.depth, Depth::u16)});
    std::mt19937 random(1);
    for (std::byte& byte : image.bytes()) byte = static_cast<std::byte>(random());
    return convert_image(image, info.layout, info.depth);
}

double mean_difference(const Image& a, const Image& b) {
    if (a.info() != b.info()) return std::numeric_limits<double>::infinity();
    const std::vector<double> first = code_values(a);
    const std::vector<double> second = code_values(b);
    double sum = 0;
    for (std::size_t i = 0; i < first.size(); ++i) sum += std::abs(first[i] - second[i]);
    return sum / first.size();
}

std::string bytes_of(std::initializer_list<int> values) {
    return {values.begin(), values.end()};
}

std::string encoded(const Image& image, std::string_view extension) {
    const ScratchFolder folder;
    const std::filesystem::path path = (folder / "sample").concat(extension);
    save_image(path, image);
    return read_file(path, 1 << 26);
}

Image decoded(std::string_view file) {
    const ScratchFolder folder;
    std::ofstream(folder / "sample", std::ios::binary) << file;  // write_file() would wait for the disk
    Image image = load_image(folder / "sample");
    keep_as_seed(file);
    return image;
}

LoadedImage loaded(std::string_view file, const ReadOptions& options) {
    FileReader reader(file, "sample", options);
    keep_as_seed(file);
    return load_page(reader, options);
}

std::string refusal(std::string_view file) {
    try {
        decoded(file);
        return "loaded";
    } catch (const InputError& error) {
        return error.what();
    }
}

void expect_every_cut_refused(std::string_view file) {
    ASSERT_EQ(refusal(file), "loaded");
    constexpr std::size_t enough_to_recognise = 18;
    const std::size_t spare = file.starts_with("\xFF\xD8") ? 2 : 0;  // JPEG's end marker
    for (std::size_t length = 0; length < file.size() - spare; ++length) {
        const std::string message = refusal(file.substr(0, length));
        ASSERT_THAT(message, HasSubstr("/sample'")) << length << " bytes of " << file.size();
        if (length < enough_to_recognise) continue;
        ASSERT_THAT(message, HasSubstr("it ends early")) << length << " bytes of " << file.size();
    }
}

void expect_cheap_refusal(std::string_view file, std::string_view cause) {
    [[maybe_unused]] const long before = peak_memory_mib();
    EXPECT_THAT(refusal(file), HasSubstr(std::string(cause)));
#ifndef __SANITIZE_ADDRESS__  // it writes a byte of its own for each eight that are reserved and never
                              // touched
    EXPECT_LT(peak_memory_mib() - before, 32);
#endif
}

}  // namespace pixvet::testing
