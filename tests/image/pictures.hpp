#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/codec.hpp"

namespace pixvet::testing {

/// One of a file's pictures, read by a reader that has skipped those before it.
struct Picture {
    Picture(std::string_view file, std::size_t index);

    StoredHeader header;
    Annotations annotations;
    std::vector<std::string> unwritable;
    std::vector<double> values;
};

std::vector<Role> roles_of(std::string_view file);

/// The values of each picture, read in turn.
std::vector<std::vector<double>> all_values(std::string_view file);

/// The message of the InputError for that picture, or "loaded".
std::string refusal_of(std::string_view file, std::size_t index);

/// Every page with its annotations, in the format of `name`. `change` gets each one's metadata.
std::string rewritten(std::string_view file, const char* name,
                      const std::function<void(Metadata&)>& change = {});

/// Another picture under the first page's metadata and annotations.
std::string with_new_pixels(std::string_view file, const char* name, const ImageInfo& info);

}  // namespace pixvet::testing
