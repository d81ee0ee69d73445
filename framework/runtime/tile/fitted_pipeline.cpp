#include "runtime/tile/fitted_pipeline.hpp"

#include <utility>

#include "runtime/tile/fallback.hpp"

namespace pixvet {

FittedPipeline::FittedPipeline(Runner& runner, Chain chain, std::vector<ImageInfo> inputs,
                               const RunSettings& settings, const TileSettings& tiles)
    : runner_(runner),
      chain_(std::move(chain)),
      infos_(std::move(inputs)),
      settings_(settings),
      wanted_(tiles) {
    prepare();
    const Schedule& schedule = tiled_ ? tiled_->schedule() : whole_->schedule();
    inputs_ = schedule.inputs;
    outputs_ = schedule.outputs;
}

void FittedPipeline::prepare() {
    tiles_ = wanted_;
    try {
        tiled_ = TiledPipeline::if_needed(runner_, chain_, infos_, settings_, tiles_);
        if (!tiled_) whole_ = std::make_unique<Pipeline>(runner_, chain_, infos_, settings_);
    } catch (const OutOfMemory& failure) {
        fall_back(failure);
    }
}

void FittedPipeline::fall_back(const OutOfMemory& failure) {
    whole_.reset();
    tiled_.reset();
    tiled_ = with_less_memory(runner_, chain_, infos_, settings_, tiles_, failure);
}

Pipeline* FittedPipeline::whole() {
    if (!whole_ && !tiled_) prepare();
    return whole_.get();
}

void FittedPipeline::run(std::span<const ImageView> inputs, std::span<const MutableView> outputs) {
    for (std::size_t i = 0; i < outputs.size(); ++i) require_match(outputs[i], outputs_.at(i));
    for (std::size_t i = 0; i < inputs.size(); ++i) require_match(inputs[i], inputs_.at(i));
    const std::uint64_t index = frame++;
    for (;;) {
        try {
            if (whole() == nullptr) {
                tiled_->set_frame(index);
                return tiled_->run(inputs, outputs);
            }
            for (std::size_t i = 0; i < inputs.size(); ++i) whole_->upload(inputs[i], i);
            whole_->set_frame(index);
            whole_->enqueue();
            whole_->finish();
            break;
        } catch (const OutOfMemory& failure) {
            fall_back(failure);
        }
    }
    // An output may be the memory of an input, so from here on there is no going back.
    for (std::size_t i = 0; i < outputs.size(); ++i) whole_->download(outputs[i], i);
}

}  // namespace pixvet
