#include "verify/own_reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "graph/conversions.hpp"
#include "graph/measured.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "verify/mats.hpp"
#include "verify/reference_call.hpp"
#include "verify/reference_chain.hpp"

namespace pixvet {
namespace {

/// Spreads gray over three channels and adds an opaque alpha, where that gives so many. Else it is unchanged.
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

/// An array may have its axes of length 1 in any place.
cv::Mat like_output(const Image& made, const ImageInfo& output, const std::string& chain) {
    const int channels = channel_count(output.layout);
    const auto long_axes = [](const ImageInfo& info) {
        std::vector<std::size_t> shape = shape_of(info);
        std::erase(shape, 1);
        return shape;
    };
    if (output.array && long_axes(made.info()) == long_axes(output))
        return cv::Mat(code_values(made), true).reshape(channels, output.size.height);
    if (!output.array && made.info().size == output.size && has_white(type_of(made.info())))
        if (cv::Mat values = widened(in_doubles(made), channels); values.channels() == channels)
            return values;
    const auto shape = [&](const ImageInfo& info) {
        if (info.array || output.array)
            return fmt::format("{}[{}]", to_string(type_of(info)), fmt::join(shape_of(info), ", "));
        return fmt::format("{} with {}", to_string(info.size),
                           counted(channel_count(info.layout), "channel"));
    };
    throw InputError(
        fmt::format("'{}' gives {}, and its reference {}", chain, shape(output), shape(made.info())));
}

}  // namespace

std::vector<cv::Mat> OwnReference::operator()(const std::vector<ImageInfo>& infos,
                                              const std::vector<cv::Mat>& inputs) const {
    std::vector<Image> images;
    images.reserve(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const ImageInfo info{infos[i].size, detail::layout_of(inputs[i].channels()),
                             rounds ? infos[i].depth : Depth::f32, infos[i].alpha};
        inputs[i].convertTo(view_of(images.emplace_back(info)), mat_type(info), white(info.depth));
    }
    const std::vector<Image> made = compute(images);
    const std::vector<std::string> labels = outputs_of(subject);
    if (made.size() != labels.size())
        throw InputError(fmt::format("'{}' has {}, and its reference {}", text,
                                     counted(labels.size(), "output"), made.size()));
    std::vector<ImageInfo> given = infos;
    for (std::size_t i = 0; i < given.size(); ++i) given[i].layout = images[i].info().layout;
    const std::map<std::string, ImageInfo> outputs =
        images_of(subject, in_order_of(subject, subject.at(0).inputs, given));
    std::vector<cv::Mat> mats;
    mats.reserve(made.size());
    for (const Image& image : made) mats.push_back(like_output(image, outputs.at(labels[mats.size()]), text));
    return mats;
}

FilterUse with_own_reference(const std::string& chain, const VerifyOptions& options, Runner& runner) {
    if (options.reference && !options.against.empty())
        throw InputError("give a chain or a function as the reference, and not both");
    if (!std::isfinite(options.tolerance) || options.tolerance < 0)
        throw InputError(
            fmt::format("--tolerance {}: give a fraction of white, such as 1e-4", options.tolerance));
    OwnReference own{chain, with_values_as_outputs(parse_chain(chain)), options.reference, !options.reference,
                     options.tolerance};
    FilterUse use = own.subject.at(0);
    if (!std::ranges::is_permutation(use.inputs, inputs_of(own.subject)))
        throw InputError(fmt::format(
            "a sweep needs a chain whose first filter reads each input once, and {} does not", use.text));
    if (own.rounds) {
        own.compute = [&runner, other = with_values_as_outputs(parse_chain(options.against)),
                       labels = use.inputs](const std::vector<Image>& inputs) {
            std::vector<const Image*> images(inputs.size());
            std::ranges::transform(inputs, images.begin(), [](const Image& image) { return &image; });
            return run_as_reference(runner, other, in_order_of(other, labels, images));
        };
    }
    use.text = chain;
    use.own_reference = std::make_shared<OwnReference>(std::move(own));
    return use;
}

}  // namespace pixvet
