#include "runtime/tile/run_once.hpp"

#include "runtime/pipeline.hpp"

namespace pixvet {

std::vector<Image> run_once(Runner& runner, const Chain& chain, const std::vector<const Image*>& inputs,
                            const RunSettings& settings, const TileSettings& tiles, std::uint64_t frame) {
    std::vector<ImageInfo> infos;
    std::vector<ImageView> views;
    for (const Image* input : inputs) {
        infos.push_back(input->info());
        views.emplace_back(*input);
    }
    std::vector<Image> outputs;
    if (const auto tiled = TiledPipeline::if_needed(runner, chain, infos, settings, tiles)) {
        for (const StoredImage& output : tiled->schedule().outputs) outputs.emplace_back(output.info);
        tiled->set_frame(frame);
        tiled->run(views, std::vector<MutableView>(outputs.begin(), outputs.end()));
        return outputs;
    }
    Pipeline pipeline(runner, chain, infos, settings);
    pipeline.set_frame(frame);
    pipeline.run(inputs);
    while (outputs.size() < pipeline.schedule().outputs.size())
        outputs.push_back(pipeline.download(outputs.size()));
    return outputs;
}

}  // namespace pixvet
