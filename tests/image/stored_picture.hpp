#pragma once

#include <gmock/gmock.h>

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

/// expect_every_cut_refused() for any picture, and without the disk.
inline void expect_cut_picture_refused(std::string_view file, std::size_t picture = 0) {
    ASSERT_EQ(picture_refusal(file, picture), "loaded");
    constexpr std::size_t enough_to_recognise = 12;
    for (std::size_t length = enough_to_recognise; length < file.size(); ++length)
        ASSERT_THAT(picture_refusal(file.substr(0, length), picture), ::testing::HasSubstr("it ends early"))
            << length;
}

}  // namespace pixvet::testing
