#include <pixvet/kit/levels.hpp>

namespace pixvet {

Pass& bind_scale(Pass& pass, Depth depth) {
    const auto top = static_cast<float>(top_level(depth));
    return pass.bind("scale", depth == Depth::f32 ? std::array{top + 1, 0.0f} : std::array{top, 0.5f})
        .bind("top", top_level(depth));
}

Pass& bind_levels(Pass& pass, const ImageInfo& info) {
    return bind_scale(pass, info.depth).bind("weights", luma_weights(info.layout));
}

}  // namespace pixvet
