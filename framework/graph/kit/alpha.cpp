#include <pixvet/error.hpp>
#include <pixvet/kit/alpha.hpp>
#include <pixvet/kit/format.hpp>

#include "graph/inside.hpp"

namespace pixvet {

ImageInfo with_opacity(ImageInfo info) {
    if (has_alpha(info, Alpha::data))
        throw InputError(
            "it sets alpha, but the picture's last channel is data; drop that first with format=rgb or "
            "format=gray, or take it for alpha with format=alpha=straight");
    info.layout = layout_with(has_colour(info.layout), true);
    return info;
}

HiddenColourEraser::HiddenColourEraser(Filter* owner)
    : owner_(owner), kernel_(owner, "pixvet/erase_hidden.cl") {}

bool HiddenColourEraser::add_to(Plan& plan) const {
    std::map<std::string, Temporary> copies;  // by port
    for (const ReadOnlyImage* input : members_of(*owner_).inputs) {
        const ImageInfo& info = plan.info(*input);
        if (!is_straight(info)) continue;
        const Temporary copy = copies[input->name] = plan.temporary(info);
        plan.launch(kernel_).bind("src", *input).bind("dst", copy).over(info.size);
    }
    if (copies.empty()) return false;
    Pass& again = plan.run_again_as_data();
    for (const auto& [port, copy] : copies) again.bind(port, copy);
    return true;
}

}  // namespace pixvet
