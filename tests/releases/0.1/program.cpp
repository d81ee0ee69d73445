// Runs in this folder, with the plugin as its argument.

#include <iostream>
#include <pixvet/opencv.hpp>
#include <pixvet/pixvet.hpp>

namespace {

bool matches(const char* reference, const pixvet::Image& image) {
    const pixvet::Comparison comparison =
        pixvet::compare_images(pixvet::load_image(reference), image, {.max_diff = 0});
    std::cerr << reference << ":\n" << pixvet::to_text(comparison);
    return comparison.passed() && comparison.metrics->differing_pixels == 0;
}

bool is_declined(const pixvet::Engine& engine, const pixvet::Image& image) try {
    engine.run("stripes=period=4", image);
    return false;
} catch (const pixvet::InputError&) {
    return true;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2 || pixvet::load_plugin(argv[1]) != std::vector<std::string>{"stripes"}) return 1;
    const pixvet::Engine engine({.optimize = true, .timeout_seconds = 300});
    const pixvet::Image input = pixvet::load_image("in/a.png");

    pixvet::PreparedChain striped = engine.prepare("stripes=5:ink=blue", input.info());
    pixvet::Image result(striped.output());
    const auto [width, height] = result.info().size;
    cv::Mat mat(height, width, pixvet::mat_type(result.info()), result.bytes().data());
    std::ranges::copy(input.bytes(), result.bytes().begin());
    pixvet::run(striped, mat, mat, pixvet::Order::rgb);

    pixvet::PreparedChain graph = engine.prepare_graph("[in]invert[out]", {{"in", input.info()}});
    pixvet::Image negative(graph.outputs().at("out"));
    graph.run({{"in", input}}, {{"out", negative}});

    return matches("golden/plugin.png", result) && matches("golden/negative/a.png", negative) &&
                   is_declined(engine, input)
               ? 0
               : 1;
} catch (const pixvet::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
