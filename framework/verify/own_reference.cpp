#include "verify/own_reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "verify/mats.hpp"
#include "verify/reference_call.hpp"
#include "verify/reference_chain.hpp"

namespace pixvet {

cv::Mat OwnReference::operator()(const std::vector<ImageInfo>& infos,
                                 const std::vector<cv::Mat>& inputs) const {
    std::vector<Image> images;
    images.reserve(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const ImageInfo info{infos[i].size, detail::layout_of(inputs[i].channels()),
                             rounds ? infos[i].depth : Depth::f32, infos[i].alpha};
        inputs[i].convertTo(view_of(images.emplace_back(info)), mat_type(info), white(info.depth));
    }
    return in_doubles(compute(images));
}

FilterUse with_own_reference(const std::string& chain, const VerifyOptions& options, Runner& runner) {
    if (options.reference && !options.against.empty())
        throw InputError("give a chain or a function as the reference, and not both");
    if (!std::isfinite(options.tolerance) || options.tolerance < 0)
        throw InputError(
            fmt::format("--tolerance {}: give a fraction of white, such as 1e-4", options.tolerance));
    OwnReference own{parse_chain(chain), options.reference, !options.reference, options.tolerance};
    require_one_output(own.subject, "a chain that has a reference of its own");
    FilterUse use = own.subject.at(0);
    if (!std::ranges::is_permutation(use.inputs, inputs_of(own.subject)))
        throw InputError(fmt::format(
            "a sweep needs a chain whose first filter reads each input once, and {} does not", use.text));
    if (own.rounds) {
        own.compute = [&runner, other = parse_chain(options.against),
                       labels = use.inputs](const std::vector<Image>& inputs) {
            std::vector<const Image*> images(inputs.size());
            std::ranges::transform(inputs, images.begin(), [](const Image& image) { return &image; });
            return run_as_reference(runner, other, inputs_for(other, labels, images));
        };
    }
    use.text = chain;
    use.own_reference = std::make_shared<OwnReference>(std::move(own));
    return use;
}

cv::Mat widened(const cv::Mat& values, int channels) {
    const Layout from = detail::layout_of(values.channels());
    const Layout to = detail::layout_of(channels);
    if (from == to || (has_colour(from) && !has_colour(to)) || (has_alpha(from) && !has_alpha(to)))
        return values;
    std::vector<cv::Mat> planes;
    cv::split(values, planes);
    if (has_colour(to) && !has_colour(from)) planes.insert(planes.begin(), 2, cv::Mat(planes[0]));
    if (has_alpha(to) && !has_alpha(from)) planes.emplace_back(values.size(), CV_64F, cv::Scalar(1));
    cv::Mat wide;
    cv::merge(planes, wide);
    return wide;
}

}  // namespace pixvet
