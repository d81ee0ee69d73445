#include "graph/adapter.hpp"

#include <array>

#include "graph/buffer_adapter.hpp"

namespace pixvet {
namespace {

constexpr const char* adapter_text = R"(
kernel void adapt(read_only image2d_t from, write_only image2d_t to) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(to))) return;
    float4 v = convert_float4(READ(from, p));
    if (CHANGE == 1) v = v.xxxw;
    if (CHANGE == 2) v = (float4)(v.x, 0, 0, v.w);
    if (CHANGE == 3) v.w = OVER;
    WRITE(to, p, CONVERT(v * (float)TIMES / (float)OVER));
}
)";

struct SpareChannelReset : Filter {
    ReadOnlyImage from{this, "from"};
    WriteOnlyImage to{this, "to", like(from)};
    Kernel kernel{this, adapter_file};

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(from);
        adapt(plan, kernel, info.size, {}, {},
              has_colour(info.layout) ? ChannelChange::make_opaque : ChannelChange::keep_gray);
    }

    void reference(Reference& /*reference*/) const override {
        throw InputError("the adapter has no reference");
    }
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

}  // namespace

const KernelFiles& adapter_files() {
    static const KernelFiles files{{adapter_file, adapter_text}, {buffer_adapter_file, buffer_adapter_text}};
    return files;
}

Pass& adapt(Plan& plan, const Kernel& kernel, Size size, PixelForm from, PixelForm to, ChannelChange change) {
    return plan.launch(kernel)
        .define("READ", std::string("read_image") + suffix_of(from.texel))
        .define("WRITE", std::string("write_image") + suffix_of(to.texel))
        .define("CONVERT", to.texel == Texel::floating         ? ""
                           : to.texel == Texel::signed_integer ? "convert_int4_sat_rte"
                                                               : "convert_uint4_sat_rte")
        .define("CHANGE", static_cast<int>(change))
        .define("TIMES", to.white)
        .define("OVER", from.white)
        .over(size);
}

const FilterUse& spare_channel_reset() {
    static const FilterUse use{
        .entry = std::make_shared<FilterEntry>(FilterEntry{
            .name = "adapt", .filter = std::make_shared<SpareChannelReset>(), .files = &adapter_files()})};
    return use;
}

}  // namespace pixvet
