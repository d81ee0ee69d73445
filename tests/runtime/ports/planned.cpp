#include "planned.hpp"

#include "testing/chains.hpp"

namespace pixvet::testing {

WithFilter::WithFilter(std::shared_ptr<const Filter> filter, const std::string& source)
    : files_{{"planned.cl",
              "#define P (int2)(get_global_id(0), get_global_id(1))\n"
              "#define PORTS read_only image2d_t src, write_only image2d_t dst\n" +
                  source}} {
    registry_.add({"planned", "Is under test", std::move(filter), &files_});
}

WithFilter::WithFilter(const std::string& source, Planned::Planner planner)
    : WithFilter(std::make_shared<Planned>(std::move(planner)), source) {}

std::vector<double> WithFilter::run(const std::vector<float>& row) const {
    return code_values(run_chain(chain(), row_of(row), false));
}

std::string WithFilter::complaint() const {
    try {
        run({0, 0, 0, 0});
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

Image row_of(const std::vector<float>& values) {
    return image_of({{static_cast<int>(values.size()), 1}, Layout::gray, Depth::f32}, values);
}

}  // namespace pixvet::testing
