#include "fixture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "image/names.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

/// Not black, so that a pixel that no tile writes shows.
std::vector<Image> blank_outputs(const Pipeline& pipeline) {
    std::vector<Image> outputs;
    for (const StoredImage& output : pipeline.schedule().outputs)
        std::ranges::fill(outputs.emplace_back(output.info).bytes(), std::byte{0x3C});
    return outputs;
}

}  // namespace

void TileTest::SetUp() {
    if (GetParam() == KernelForm::for_gpu && test_device().kind == DeviceInfo::gpu)
        GTEST_SKIP() << "on a GPU, that is the optimized form";
}

Runner& TileTest::runner() {
    return GetParam() == KernelForm::for_gpu ? shared_runner_as(DeviceInfo::gpu) : shared_runner();
}

std::unique_ptr<Pipeline> TileTest::tiled(const std::string& chain, const ImageInfo& input,
                                          const TileSettings& tiles) {
    const Chain uses = parse_chain(chain);
    auto pipeline = std::make_unique<Pipeline>(runner(), uses, std::vector(inputs_of(uses).size(), input),
                                               settings(), tiles);
    return pipeline->tiling() ? std::move(pipeline) : nullptr;
}

std::vector<Image> TileTest::whole_results(const std::string& chain, const Image& input) {
    const Chain uses = parse_chain(chain);
    const std::size_t count = inputs_of(uses).size();
    Pipeline pipeline(runner(), uses, std::vector(count, input.info()), settings());
    pipeline.run(std::vector(count, &input));
    std::vector<Image> outputs;
    while (outputs.size() < pipeline.schedule().outputs.size())
        outputs.push_back(pipeline.download(outputs.size()));
    return outputs;
}

std::vector<Image> TileTest::results_of(Pipeline& pipeline, const Image& input) {
    std::vector<Image> outputs = blank_outputs(pipeline);
    const std::vector<MutableView> views(outputs.begin(), outputs.end());
    pipeline.run(std::vector<InputEnd>(pipeline.schedule().inputs.size(), ImageView(input)),
                 std::vector<OutputEnd>(views.begin(), views.end()));
    return outputs;
}

std::vector<Image> TileTest::streamed_results_of(Pipeline& pipeline, const Image& input) {
    std::vector<Image> outputs = blank_outputs(pipeline);
    std::vector<std::span<const std::byte>> unread(pipeline.schedule().inputs.size(), input.bytes());
    std::vector<std::span<std::byte>> unwritten;
    unwritten.reserve(outputs.size());
    std::vector<RowSource> sources;
    sources.reserve(unread.size());
    std::vector<RowSink> sinks;
    for (auto& rest : unread) {
        sources.emplace_back([&rest](std::span<std::byte> rows) {
            ASSERT_LE(rows.size(), rest.size());
            std::ranges::copy(rest.first(rows.size()), rows.begin());
            rest = rest.subspan(rows.size());
        });
    }
    sinks.reserve(outputs.size());
    for (Image& output : outputs) {
        sinks.emplace_back([&rest = unwritten.emplace_back(output.bytes())](std::span<const std::byte> rows) {
            ASSERT_LE(rows.size(), rest.size());
            std::ranges::copy(rows, rest.begin());
            rest = rest.subspan(rows.size());
        });
    }
    pipeline.stream(sources, sinks);
    for (const auto& rest : unread) EXPECT_EQ(rest.size(), 0);
    for (const auto& rest : unwritten) EXPECT_EQ(rest.size(), 0);
    return outputs;
}

void TileTest::expect_same(const std::string& chain, const Image& input, const std::vector<Size>& tiles) {
    const std::vector<Image> expected = whole_results(chain, input);
    bool streams = false;
    for (const Size tile : tiles) {
        const auto pipeline = tiled(chain, input.info(), {.tile = tile});
        EXPECT_EQ(first_difference(expected, streams ? streamed_results_of(*pipeline, input)
                                                     : results_of(*pipeline, input)),
                  "")
            << chain << " on " << to_string(input.info()) << " in tiles of " << to_string(tile);
        streams = !streams;
    }
}

std::string TileTest::refusal_of(const std::string& chain, const ImageInfo& input,
                                 const TileSettings& tiles) {
    try {
        tiled(chain, input, tiles);
    } catch (const RefusedError& error) {
        return error.what();
    }
    return {};
}

std::string first_difference(const std::vector<Image>& expected, const std::vector<Image>& actual) {
    if (!std::ranges::equal(expected, actual, {}, &Image::info, &Image::info)) return "the sizes or formats";
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const std::span<const std::byte> bytes = expected[i].bytes();
        const std::size_t at = std::ranges::mismatch(bytes, actual[i].bytes()).in1 - bytes.begin();
        const std::size_t row = expected[i].info().row_bytes();
        if (at < bytes.size())
            return fmt::format("output {} at ({}, {}): a byte is {} and not {}", i,
                               at % row * expected[i].info().size.width / row, at / row,
                               static_cast<int>(actual[i].bytes()[at]), static_cast<int>(bytes[at]));
    }
    return {};
}

std::string name_of_form(const ::testing::TestParamInfo<KernelForm>& form) {
    return std::array{"as_written", "optimized", "for_gpu"}[static_cast<int>(form.param)];
}

}  // namespace pixvet::testing
