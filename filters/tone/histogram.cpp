#include "histogram.hpp"

#include <algorithm>

namespace pixvet::filters {

Scratch Histogram::add_to(Plan& plan, const ImageInfo& info, int tiles, Size tile) const {
    const Scratch counts =
        plan.scratch<int>(static_cast<std::size_t>(tiles) * tiles * (top_level(info.depth) + 1));
    const auto bind_tiles = [&](Pass& pass) -> Pass& {
        return pass.bind("counts", counts)
            .bind("tiles", tiles)
            .bind("tile", std::array{tile.width, tile.height});
    };
    if (plan.target() == Target::plain || info.depth != Depth::u8) {
        bind_levels(bind_tiles(plan.launch(plain_)), info)
            .bind("weighs", alpha_flag(info))
            .over({tiles * tile.width, tiles * tile.height});
        return counts;
    }
    // Enough pixels that adding 256 counts is cheap beside them.
    const int pixels_per_group = plan.target() == Target::gpu ? 1 << 15 : 1 << 17;
    const int group = plan.target() == Target::gpu ? 256 : 1;
    const int rows = std::clamp(pixels_per_group / tile.width, 1, tile.height);
    const int bands = (tile.height - 1) / rows + 1;
    bind_tiles(plan.launch(tuned_))
        .define("CHANNELS", info.layout == Layout::gray ? 1 : 4)
        .define("WEIGHS", alpha_flag(info))
        .define("GROUP", group)
        .bind("size", std::array{info.size.width, info.size.height})
        .bind("rows", rows)
        .bind("bands", bands)
        .bind("weights", luma_weights(info.layout))
        .over({tiles * group, tiles * bands}, {group, 1});
    return counts;
}

Pass& Histogram::survey(Plan& plan, const ImageInfo& info, const Kernel& kernel) const {
    const Scratch counts = add_to(plan, info, 1, info.size);
    return plan.launch(kernel)
        .bind("counts", counts)
        .bind("top", top_level(info.depth))
        .bind("weighs", alpha_flag(info))
        .bind("pixels", info.size.width * info.size.height);
}

cv::Mat shown_levels(const Reference& r, const ReadOnlyImage& src, const cv::Mat& levels) {
    const cv::Mat_<double> weights = weights_of(r[src], r.info(src));
    std::vector<ushort> shown;
    auto weight = weights.begin();
    for (const ushort level : cv::Mat_<ushort>(levels))
        if (*weight++ > 0) shown.push_back(level);
    cv::Mat result;
    cv::Mat(shown).convertTo(result, levels.depth());
    return result;
}

// cv::calcHist counts in floats, which stop at 2^24.
std::vector<double> count_levels(const cv::Mat& levels) {
    std::vector<double> counts(levels.depth() == CV_8U ? 256 : 65536);
    for (const int level : cv::Mat_<ushort>(levels)) ++counts[level];
    return counts;
}

cv::Mat with_luma(const cv::Mat& image, const cv::Mat& levels, const cv::Mat& wanted) {
    const double top = levels.depth() == CV_8U ? 255 : 65535;
    const cv::Mat change = (cv::Mat_<double>(wanted) - cv::Mat_<double>(levels)) / top;
    cv::Mat result = image + repeated(change, image.channels());
    keep_alpha(image, result);
    return result;
}

}  // namespace pixvet::filters
