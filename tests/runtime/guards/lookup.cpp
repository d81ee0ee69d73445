#include "lookup.hpp"

#include <fmt/core.h>

#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

struct WithTable : Filter {
    explicit WithTable(std::vector<float> values) : table(std::move(values)) {}

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src), WriteOnlyImage::partial};
    Kernel kernel{this, "lookup.cl"};
    std::vector<float> table;

    void plan(Plan& plan) const override {
        plan.launch(kernel).bind("table", table).over(plan.info(dst).size, {8, 4});
    }
    void reference(Reference& /*reference*/) const override {}
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

}  // namespace

Lookup::Lookup(const std::string& body, std::vector<float> table, bool tests_position)
    : registry_(Registry::global()) {
    files_["lookup.cl"] = fmt::format(
        "kernel void lookup(read_only image2d_t src, write_only image2d_t dst, global const float* table) "
        "{{\n"
        "    const int2 p = (int2)(get_global_id(0), get_global_id(1)); {}\n"
        "    const int n = (int)(read_imagef(src, min(p, get_image_dim(src) - 1)).x * 255 + 0.5f);\n"
        "    {}\n}}\n",
        tests_position ? "if (any(p >= get_image_dim(dst))) return;" : "", body);
    registry_.add({"lookup", "Looks up", std::make_shared<WithTable>(std::move(table)), &files_});
}

std::string Lookup::failure(int red) const {
    return refusal_from([&] { run_chain(chain(), marked(red), false); });
}

Image marked(int red, Size size) {
    Image image({size});
    image.bytes()[4 * (3 * size.width + 5)] = static_cast<std::byte>(red);
    return image;
}

Image run(Pipeline& pipeline, const Image& input) {
    pipeline.upload(input);
    pipeline.enqueue();
    return pipeline.download();
}

}  // namespace pixvet::testing
