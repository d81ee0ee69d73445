#include "jobs/frame_ends.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "graph/conversions.hpp"
#include "image/names.hpp"
#include "jobs/batch/frames.hpp"

namespace pixvet {
namespace {

void require_frame_size(Size size, const RunOptions& options) {
    if (size.width < 1 || size.height < 1)
        throw InputError(fmt::format("a frame is {}, but its sides are at least 1", to_string(size)));
    if (const std::int64_t most = options.read.max_loaded_pixels();
        std::int64_t{size.width} * size.height > most)
        throw InputError(fmt::format("a frame of {} is over the limit of {} pixels, which --max-pixels sets",
                                     to_string(size), most));
}

/// As players take a video that does not say.
void assume_the_usual(RawFormat& format, Size size) {
    if (format.is_yuv())
        format.complete_from(
            {.matrix = size.width >= 1280 || size.height > 576 ? "bt709" : "bt601", .range = "limited"});
}

/// By the filters that lead to that label, each from its first input.
void reshape_pixels(Y4mHeader& header, const Chain& chain, const std::map<std::string, ImageInfo>& images,
                    const std::string& label) {
    const auto use = std::ranges::find_if(
        chain, [&](const FilterUse& one) { return std::ranges::count(one.outputs, label) > 0; });
    if (use == chain.end() || use->inputs.empty()) return;
    reshape_pixels(header, chain, images, use->inputs[0]);
    const auto value = [&](std::string_view name) {
        const std::vector<const ParamBase*>& params = use->members().params;
        return use->values.at(std::ranges::find(params, name, &ParamBase::name) - params.begin());
    };
    const std::string& name = use->entry->name;
    if (name == "transpose" ||
        (name == "rotate" && std::abs(std::fmod(std::get<double>(value("degrees")), 180)) == 90))
        header.transpose();
    if (name == "resize" && value("window") == ParamValue(std::vector<double>()))
        header.stretch(images.at(use->inputs[0]).size, images.at(label).size);
}

}  // namespace

FrameEnds::FrameEnds(const FrameStream& stream, RunTask& task)
    : in(parse_raw_format(stream.format)),
      out(stream.output_format.empty() ? RawFormat{.is_y4m = in.is_y4m}
                                       : parse_raw_format(stream.output_format)),
      size(stream.size) {
    if (in.is_y4m) {
        if (!in.name.empty()) throw InputError("a Y4M input names its own format");
        header = Y4mHeader::parse(read_y4m_line(stream.input).value_or(""));
        in.complete_from(header.format);
        size = header.size;
    }
    if (in.name.empty())
        throw InputError(fmt::format("'{}' names no format of frames, such as nv12 or rgb24", stream.format));
    require_frame_size(size, task.options);
    const std::string asked_range = out.range;
    if (out.is_y4m && out.name.empty() && !in.is_planar && in.layout != Layout::gray)
        out.complete_from(parse_raw_format(in.depth == Depth::u8 ? "yuv420p" : "yuv420p10le"));
    out.complete_from(in);
    if (in.is_yuv() && !out.is_yuv()) out.range = asked_range;
    assume_the_usual(in, size);
    add_conversions(task);
}

void FrameEnds::add_conversions(RunTask& task) {
    Chain& chain = task.chain;
    const SideInputs sides = in_colour_space(chain, task.sides, {});
    std::map<std::string, std::shared_ptr<const LoadedImage>> side_of;
    for (const std::string& label : inputs_of(chain)) side_of.emplace(label, sides.at(side_of.size()));
    // Floats keep the codes that no RGB has.
    const bool has_floats =
        in.is_yuv() && ((out.is_yuv() && only_moves_pixels(chain)) || chain[0].entry->name == "format" ||
                        is_deeper(out.depth, in.depth));
    // Gray of a limited range is stretched for the chain.
    const bool keeps_codes = only_moves_pixels(chain) && in.name == out.name && in.range == out.range;
    const auto limited_levels = [&](const RawFormat& format) {
        const bool is_limited =
            !keeps_codes && !format.is_yuv() && format.layout == Layout::gray && format.range == "limited";
        const double step = format.depth == Depth::u16 ? 256.0 / 65535 : 1.0 / 255;
        return is_limited ? fmt::format("{}:{}", 16 * step, 235 * step) : "";
    };
    const std::string last = outputs_of(chain).at(0);
    const std::map<std::string, ImageInfo> images =
        images_of(chain, infos_with(sides, {size, in.layout, has_floats ? Depth::f32 : in.depth}));
    reshape_pixels(header, chain, images, last);
    made = images.at(last);
    if (made.array) throw InputError(fmt::format("the chain gives {}, which is no frame", to_string(made)));
    assume_the_usual(out, made.size);

    // These labels have blanks, so that no chain has them.
    if (in.is_yuv())
        chain.insert(chain.begin(),
                     linked_use(fmt::format("from_yuv={}{}", in.yuv_values(), has_floats ? ":32f" : ""),
                                {"luma in", "chroma in"}, {task.main_label}));
    if (out.is_yuv()) {
        const bool flattens = has_alpha(made.layout);
        if (flattens) chain.push_back(linked_use("format=rgb", {last}, {"#opaque"}));
        chain.push_back(linked_use("to_yuv=" + out.yuv_values(), {flattens ? "#opaque" : last},
                                   {"luma out", "chroma out"}));
    }
    if (const std::string levels = limited_levels(in); !levels.empty())
        chain.insert(chain.begin(), linked_use("levels=" + levels, {"gray in"}, {task.main_label}));
    if (const std::string levels = limited_levels(out); !levels.empty())
        chain.push_back(linked_use("levels=0:1:1:" + levels, {last}, {"gray out"}));
    if (has_floats && made.depth == Depth::f32)
        made.depth = out.depth;  // so no more is lost than was asked for
    task.sides.clear();
    for (const std::string& label : inputs_of(chain)) task.sides.push_back(side_of[label]);
}

}  // namespace pixvet
