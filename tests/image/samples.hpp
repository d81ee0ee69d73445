#pragma once

#include <initializer_list>
#include <pixvet/image.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "image/reader.hpp"
#include "testing/pixels.hpp"

namespace pixvet::testing {

/// tools/fuzz/build gathers the small files that the tests load, for its fuzzers to start from.
void keep_as_seed(std::string_view file);

/// The same random pixels at every call. Floats lie in 0..1.
Image noise(const ImageInfo& info);

/// The mean absolute difference in code values; infinite unless size, layout and depth agree.
double mean_difference(const Image& a, const Image& b);

std::string bytes_of(std::initializer_list<int> values);

/// What save_image() writes for the extension.
std::string encoded(const Image& image, std::string_view extension);

/// load_image() of a file with these bytes, named "sample".
Image decoded(std::string_view file);

/// load_file() likewise.
LoadedImage loaded(std::string_view file, const ReadOptions& options = {});

/// The message of the InputError that decoded() throws, or "loaded".
std::string refusal(std::string_view file);

/// Fails the test unless the file loads, and each shorter length of it is refused by name.
void expect_every_cut_refused(std::string_view file);

/// Fails the test unless the file is refused for `cause` with little memory in use at any time.
void expect_cheap_refusal(std::string_view file, std::string_view cause);

}  // namespace pixvet::testing
