#pragma once

#include <gmock/gmock.h>

#include "runtime/pipeline.hpp"
#include "testing/own_kernels.hpp"

namespace pixvet::testing {

/// `for_gpu` has a GPU's tuned and lowered kernels, on a device of another kind.
enum class KernelForm { as_written, optimized, for_gpu };

class TileTest : public ::testing::TestWithParam<KernelForm>, protected OwnKernels {
protected:
    void SetUp() override;

    static Runner& runner();
    static RunSettings settings() { return {.optimize = GetParam() != KernelForm::as_written}; }

    /// Each input of a chain gets the one image.
    static std::unique_ptr<Pipeline> tiled(const std::string& chain, const ImageInfo& input,
                                           const TileSettings& tiles);
    static std::vector<Image> whole_results(const std::string& chain, const Image& input);
    static std::vector<Image> results_of(Pipeline& pipeline, const Image& input);
    static std::vector<Image> streamed_results_of(Pipeline& pipeline, const Image& input);

    /// Expects the whole images' bytes from tiles of each size, by turns in memory and streamed.
    static void expect_same(const std::string& chain, const Image& input, const std::vector<Size>& tiles);

    /// Why the chain cannot be tiled; empty if it can.
    static std::string refusal_of(const std::string& chain, const ImageInfo& input,
                                  const TileSettings& tiles);
};

/// Where two lists of images first differ; empty if they do not.
std::string first_difference(const std::vector<Image>& expected, const std::vector<Image>& actual);

std::string name_of_form(const ::testing::TestParamInfo<KernelForm>& form);

#define PIXVET_FOR_FORMS(Suite, ...) \
    INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values(__VA_ARGS__), name_of_form)

}  // namespace pixvet::testing
