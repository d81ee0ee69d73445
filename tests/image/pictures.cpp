#include "pictures.hpp"

#include <cstring>
#include <pixvet/error.hpp>

#include "image/convert.hpp"

namespace pixvet::testing {
namespace {

std::vector<double> values_of(const Raster& raster) {
    const Raster doubles = convert_samples(raster, SampleType::f64);
    std::vector<double> values(doubles.bytes().size() / sizeof(double));
    std::memcpy(values.data(), doubles.bytes().data(), doubles.bytes().size());
    return values;
}

Metadata all_metadata(FileReader& reader) {
    Metadata metadata = reader.header().metadata;
    metadata.annotations = reader.annotations();
    return metadata;
}

}  // namespace

Picture::Picture(std::string_view file, std::size_t index) {
    FileReader reader(file, "sample", {});
    reader.seek(index);
    header = reader.header();
    annotations = reader.annotations();
    unwritable = reader.unwritable();
    values = values_of(reader.load());
}

std::vector<Role> roles_of(std::string_view file) {
    return FileReader(file, "sample", {}).roles();
}

std::vector<std::vector<double>> all_values(std::string_view file) {
    FileReader reader(file, "sample", {});
    std::vector<std::vector<double>> all;
    for (std::size_t i = 0; i < reader.roles().size(); ++i) {
        reader.seek(i);
        all.push_back(values_of(reader.load()));
    }
    return all;
}

std::string refusal_of(std::string_view file, std::size_t index) {
    try {
        const Picture picture(file, index);
        return "loaded";
    } catch (const InputError& error) {
        return error.what();
    }
}

std::string rewritten(std::string_view file, const char* name, const std::function<void(Metadata&)>& change) {
    FileReader reader(file, "sample", {});
    const std::vector<std::size_t> pages = reader.pictures(Role::page);
    ImageWriter writer(static_cast<int>(pages.size()));
    for (const std::size_t page : pages) {
        reader.seek(page);
        Metadata metadata = all_metadata(reader);
        if (change) change(metadata);
        const Raster raster = reader.load();
        writer.begin({name, raster.info(), metadata});
        writer.write(raster.bytes());
    }
    return writer.take();
}

std::string with_new_pixels(std::string_view file, const char* name, const ImageInfo& info) {
    FileReader reader(file, "sample", {});
    Image image(info);
    std::ranges::fill(image.bytes(), std::byte{0});
    return encode_file(name, rows_of(image), all_metadata(reader));
}

}  // namespace pixvet::testing
