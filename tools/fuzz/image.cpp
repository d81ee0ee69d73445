// Each picture of a file must give its pixels and metadata, or an InputError. What it gives must be written
// again in its own format. $PIXVET_FUZZ_TARGET is the format's extension, without the dot.

#include <algorithm>
#include <cstdlib>
#include <pixvet/error.hpp>

#include "image/file_reader.hpp"
#include "image/formats/all.hpp"
#include "image/writer.hpp"

namespace pixvet {
namespace {

/// Its extension, or empty if the file is of another format than the target's.
std::string own_extension(std::string_view file) {
    static const std::string target = std::string(".") + std::getenv("PIXVET_FUZZ_TARGET");
    const auto codec = std::ranges::find_if(codecs(), [&](const Codec& one) {
        return one.reader != nullptr && one.recognises(file.substr(0, signature_bytes));
    });
    return codec != codecs().end() && std::ranges::count(codec->extensions, target) > 0 ? target : "";
}

template <class Work>
void unless_refused(Work work) {
    try {
        work();
    } catch (const InputError&) {
        return;
    }
}

void read_picture(FileReader& file, std::size_t picture, const std::string& extension) {
    file.seek(picture);
    Metadata metadata = file.header().metadata;
    unless_refused([&] { metadata.annotations = file.annotations(); });
    unless_refused([&] { file.unwritable(); });
    to_string(metadata.colour);
    const Raster pixels = file.load();
    if (!metadata.band_names.empty() && std::ssize(metadata.band_names) != pixels.info().bands) std::abort();

    // Only for small pictures, so that the time goes to the parsers.
    if (file.codec().writer != nullptr && pixels.bytes().size() <= 4096)
        unless_refused([&] {
            ImageWriter writer;
            writer.begin({"copy" + extension, pixels.info(), metadata});
            writer.write(pixels.bytes());
            writer.take();
        });
    if (file.header().converted_from.empty()) return;
    file.seek(picture);
    file.leave_unconverted();
    file.load();
}

void read_pictures(std::string_view bytes, const std::string& extension) {
    constexpr std::size_t most_pictures = 8;
    FileReader file(bytes, "file", {.max_pixels = 1 << 16});
    file.search_for_pictures();
    for (std::size_t i = 0; i < std::min(file.roles().size(), most_pictures); ++i)
        unless_refused([&] { read_picture(file, i, extension); });
}

}  // namespace
}  // namespace pixvet

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string extension = pixvet::own_extension({data, size});
    if (extension.empty()) return -1;
    pixvet::unless_refused([&] { pixvet::read_pictures({data, size}, extension); });
    return 0;
}

/// libheif 1.15 leaks what it gave dav1d if that cannot decode it.
// NOLINTNEXTLINE(readability-identifier-naming): LeakSanitizer's name
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
    return "leak:libdav1d";
}
