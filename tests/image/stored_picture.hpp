#pragma once

#include <cstring>
#include <pixvet/error.hpp>
#include <string>
#include <vector>

#include "image/convert.hpp"
#include "image/file_reader.hpp"
#include "samples.hpp"

namespace pixvet::testing {

/// One picture of a file as it is stored.
struct StoredPicture {
    explicit StoredPicture(std::string_view file, std::size_t picture = 0) {
        FileReader reader(file, "sample", {});
        reader.seek(picture);
        roles = reader.roles();
        header = reader.header();
        annotations = reader.annotations();
        unwritable = reader.unwritable();
        const Raster raster = convert_samples(reader.load(), SampleType::f64);
        values.resize(raster.bytes().size() / sizeof(double));
        std::memcpy(values.data(), raster.bytes().data(), raster.bytes().size());
        keep_as_seed(file);
    }

    std::vector<Role> roles;
    StoredHeader header;
    Annotations annotations;
    std::vector<std::string> unwritable;
    std::vector<double> values;
};

/// The message of the InputError for that picture, or "loaded".
inline std::string picture_refusal(std::string_view file, std::size_t picture,
                                   const ReadOptions& options = {}) {
    try {
        FileReader reader(file, "sample", options);
        reader.seek(picture);
        reader.load();
        keep_as_seed(file);
        return "loaded";
    } catch (const InputError& error) {
        return error.what();
    }
}

}  // namespace pixvet::testing
