#include "runtime/tile/run_once.hpp"

#include "runtime/tile/fitted_pipeline.hpp"

namespace pixvet {

std::vector<Image> run_once(Runner& runner, const Chain& chain, const std::vector<const Image*>& inputs,
                            const RunSettings& settings, const TileSettings& tiles, std::uint64_t frame) {
    std::vector<ImageInfo> infos;
    std::vector<ImageView> views;
    for (const Image* input : inputs) {
        infos.push_back(input->info());
        views.emplace_back(*input);
    }
    FittedPipeline pipeline(runner, chain, infos, settings, tiles);
    std::vector<Image> outputs;
    for (const StoredImage& output : pipeline.outputs()) outputs.emplace_back(output.info);
    pipeline.frame = frame;
    pipeline.run(views, std::vector<MutableView>(outputs.begin(), outputs.end()));
    return outputs;
}

}  // namespace pixvet
