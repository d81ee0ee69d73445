#include "verify/reference_call.hpp"

#include <fmt/core.h>

#include <opencv2/core/utility.hpp>
#include <pixvet/reference.hpp>

#include "graph/filter_call.hpp"
#include "image/convert.hpp"
#include "verify/mats.hpp"
#include "verify/own_reference.hpp"

namespace pixvet {

cv::Mat in_doubles(const Image& image) {
    if (const ImageInfo& info = image.info(); info.array)
        return cv::Mat(code_values(image), true).reshape(channel_count(info.layout), info.size.height);
    const cv::Mat pixels = view_of(image);
    cv::Mat scaled(pixels.size(), CV_64FC(pixels.channels()));
    cv::parallel_for_({0, pixels.rows}, [&](const cv::Range& rows) {
        pixels.rowRange(rows).convertTo(scaled.rowRange(rows), CV_64F, 1 / white(image.info().depth));
    });
    return scaled;
}

std::vector<ReferenceOutput> call_reference(const FilterUse& use, const std::vector<ImageInfo>& infos,
                                            const std::vector<cv::Mat>& inputs) {
    std::vector<ReferenceOutput> outputs;
    if (use.own_reference) {
        for (const cv::Mat& values : (*use.own_reference)(infos, inputs)) outputs.push_back({values});
        return outputs;
    }
    const FilterMembers& members = use.members();
    std::map<const Port*, cv::Mat> mats;
    for (std::size_t i = 0; i < inputs.size(); ++i) mats[members.inputs.at(i)] = inputs[i];
    Reference reference = Inside::reference(use.stage(infos), std::move(mats));
    call_filter(*use.entry, "reference()", [&] { use.filter().reference(reference); });

    for (const WriteOnlyImage* port : members.outputs) {
        const auto& [output, magnification] =
            outputs.emplace_back(ReferenceOutput{reference[*port], reference.magnification(*port)});
        const ImageInfo& info = reference.info(*port);
        if (output.size() != cv::Size(info.size.width, info.size.height) ||
            output.type() != CV_64FC(channel_count(info.layout)))
            throw InputError(fmt::format(
                "the reference of '{}' is not CV_64F with its output's size and channels", use.text));
        if (!magnification.empty() &&
            (magnification.size() != output.size() || magnification.type() != output.type()))
            throw InputError(fmt::format("the magnification of '{}' is not like its reference", use.text));
    }
    return outputs;
}

}  // namespace pixvet
