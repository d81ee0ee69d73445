#include "graph/buffer_adapter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <opencv2/core.hpp>
#include <pixvet/reference.hpp>

#include "graph/adapter.hpp"
#include "graph/chooses_inputs.hpp"
#include "image/raster.hpp"

namespace pixvet {

const char* const buffer_adapter_text = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifdef BODY
kernel void convert(global const void* from, int from_pitch, global void* to, int to_pitch, int columns, int rows) {
    const long x = get_global_id(0), y = get_global_id(1);
    if (x >= columns || y >= rows) return;
    global const FROM* in = (global const FROM*)((global const uchar*)from + y * from_pitch) + x * FROM_STEP;
    global TO* out = (global TO*)((global uchar*)to + y * to_pitch) + x * TO_STEP;
    BODY
}
#else
kernel void repeat(global const void* from, int period, global void* to, int columns, int rows) {
    const long x = get_global_id(0), y = get_global_id(1);
    if (x < columns && y < rows)
        ((global uchar*)to)[y * columns + x] = ((global const uchar*)from)[(y * columns + x) % period];
}
#endif
)";

namespace {

std::string converted_number(const BufferForm& from, int place, const BufferForm& to) {
    std::string value =
        fmt::format(fmt::runtime(from.type == SampleType::f16 ? "vload_half({}, in)" : "in[{}]"), place);
    const bool scales = from.white != to.white;
    if (scales) value = fmt::format("{} * {:.1f}f / {:.1f}f", value, to.white, from.white);
    if (is_float(to.type)) return value;
    return fmt::format("convert_{}_sat{}({})", scalar_name(to.type),
                       scales || is_float(from.type) ? "_rte" : "", value);
}

struct ArrayToPicture : Filter, ChoosesInputs {
    ReadOnlyImage from{this, "from"};
    WriteOnlyImage to{this, "to", [this](const Stage& stage) { return picture_of_array(stage.info(from)); }};
    Kernel kernel{this, buffer_adapter_file, "convert"};

    ImageInfo needed(std::size_t /*port*/, const ImageInfo& given) const override { return given; }

    void plan(Plan& plan) const override {
        BufferForm numbers = BufferForm::of(plan.info(from));
        const BufferForm pixels = BufferForm::of(plan.info(to));
        numbers.white = pixels.white;
        convert_buffer(plan, kernel, plan.info(to).size, numbers, pixels);
    }

    void reference(Reference& reference) const override {
        reference[to] = reference[from] / white(reference.info(to).depth);
    }
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(1); }
};

}  // namespace

BufferForm BufferForm::dense(SampleType type, int channels) {
    BufferForm form{type, channels, std::vector<int>(channels)};
    std::iota(form.places.begin(), form.places.end(), 0);
    return form;
}

BufferForm BufferForm::of(const ImageInfo& info, bool is_temporary) {
    BufferForm form = dense(type_of(info), channel_count(info.layout));
    if (info.array && !is_temporary) return form;
    if (info.layout != Layout::gray) form.step = 4;
    if (info.array) return form;
    if (info.layout == Layout::gray_alpha) form.places[1] = 3;
    form.white = pixvet::white(info.depth);
    return form;
}

std::string scalar_name(SampleType type) {
    const int width = std::countr_zero(static_cast<unsigned>(sample_bytes(type)));
    if (is_float(type)) return std::array{"", "half", "float", "double"}.at(width);
    return std::string(is_signed_integer(type) ? "" : "u") +
           std::array{"char", "short", "int", "long"}.at(width);
}

Pass& convert_buffer(Plan& plan, const Kernel& kernel, Size size, const BufferForm& from,
                     const BufferForm& to) {
    std::string body;
    for (int place = 0; place < to.step; ++place) {
        const std::size_t channel = std::ranges::find(to.places, place) - to.places.begin();
        const std::string value = channel < to.places.size()
                                      ? converted_number(from, from.places.at(channel), to)
                                  : place == 3 ? fmt::format("{:.1f}f", to.white)
                                               : "0.0f";
        body += to.type == SampleType::f16
                    ? fmt::format("vstore_half_rte((float)({}), {}, out); ", value, place)
                    : fmt::format("out[{}] = {}; ", place, value);
    }
    return plan.launch(kernel)
        .define("FROM", scalar_name(from.type))
        .define("TO", scalar_name(to.type))
        .define("FROM_STEP", from.step)
        .define("TO_STEP", to.step)
        .define("BODY", body)
        .bind("columns", size.width)
        .bind("rows", size.height)
        .over(size);
}

ImageInfo picture_of_array(const ImageInfo& array) {
    return {array.size, array.layout, depth_of(array.array->type),
            has_alpha(array.layout) ? Alpha::data : Alpha::straight};
}

const FilterUse& array_to_picture() {
    static const FilterUse use{
        .entry = std::make_shared<FilterEntry>(FilterEntry{
            .name = "adapt", .filter = std::make_shared<ArrayToPicture>(), .files = &adapter_files()}),
        .text = "adapt"};
    return use;
}

}  // namespace pixvet
