#include <algorithm>
#include <pixvet/kit/alpha.hpp>

#include "graph/inside.hpp"
#include "graph/lengths.hpp"

namespace pixvet {
namespace {

bool is_positive(Size size) {
    return size.width > 0 && size.height > 0;
}

/// A layout without alpha has no kind to pass on to one with it.
ImageInfo normalised(ImageInfo info) {
    if (!has_alpha(info.layout)) info.alpha = Alpha::straight;
    return info;
}

}  // namespace

ReadOnlyImage::ReadOnlyImage(Filter* owner, std::string port_name, Needs needed)
    : Port{std::move(port_name)}, needs(needed) {
    owner->members_.inputs.push_back(this);
}

OutputRule like(const ReadOnlyImage& input) {
    return [&input](const Stage& stage) { return stage.info(input); };
}

WriteOnlyImage::WriteOnlyImage(Filter* owner, std::string port_name, OutputRule output_rule, Coverage covers)
    : Port{std::move(port_name)}, rule(std::move(output_rule)), coverage(covers) {
    owner->members_.outputs.push_back(this);
}

WriteOnlyArray::WriteOnlyArray(Filter* owner, std::string port_name, OutputRule output_rule, Options chosen)
    : WriteOnlyImage(owner, std::move(port_name), std::move(output_rule)), options(chosen) {
    as_array = this;
}

WriteOnlyArray::WriteOnlyArray(Filter* owner, std::string port_name, OutputRule output_rule)
    : WriteOnlyArray(owner, std::move(port_name), std::move(output_rule), {}) {}

WriteOnlyArray::WriteOnlyArray(Filter* owner, std::string port_name, const ImageInfo& fixed)
    : WriteOnlyArray(owner, std::move(port_name), [fixed](const Stage& /*stage*/) { return fixed; }) {}

void detail::ParamBase::declare(Filter* owner) const {
    owner->members_.params.push_back(this);
}

Kernel::Kernel(Filter* owner, std::string kernel_file, std::string kernel_name)
    : file(std::move(kernel_file)), name(std::move(kernel_name)) {
    owner->members_.kernels.push_back(this);
}

Examples::Examples(Filter* owner, std::vector<std::string> arguments) {
    owner->members_.examples = std::move(arguments);
}

Definition::Definition(Filter* owner, std::string text) {
    owner->members_.definition = std::move(text);
}

Stage Inside::stage(const Filter& filter, const std::vector<ParamValue>& values,
                    const std::vector<bool>& given, const std::vector<ImageInfo>& inputs) {
    const FilterMembers& members = filter.members_;
    Stage stage;
    const std::vector<ParamValue> numbers = with_lengths(members, values, inputs);
    for (std::size_t i = 0; i < members.params.size(); ++i) stage.values_[members.params[i]] = numbers.at(i);
    for (std::size_t i = 0; i < given.size(); ++i)
        if (given[i]) stage.given_.insert(members.params.at(i));
    for (std::size_t i = 0; i < members.inputs.size(); ++i)
        stage.images_[members.inputs[i]] = stage.inputs_.emplace_back(normalised(inputs.at(i)));
    for (const WriteOnlyImage* output : members.outputs) {
        const ImageInfo result = normalised(output->rule(stage));
        if (output->as_array != nullptr && !result.array)
            throw std::invalid_argument("the rule of '" + output->name + "' must give an array_of()");
        stage.images_[output] = result;
    }
    return stage;
}

Colour Stage::colour(const ParamBase& param) const {
    const auto& values = std::get<std::vector<double>>(values_.at(&param));
    return {values.at(0), values.at(1), values.at(2), values.at(3)};
}

void Filter::plan(Plan& plan) const {
    plan.launch(*members_.kernels.at(0));
}

bool Filter::call_opencv(const Stage& /*stage*/, const cv::_InputArray& /*input*/,
                         const cv::_OutputArray& /*output*/) const {
    return false;
}

Pass& Pass::define(const std::string& macro, const std::string& text) {
    settings_.defines.push_back(macro + "=" + text);
    return *this;
}

Pass& Pass::over(Size items, std::optional<Size> group) {
    if (!is_positive(items) || !is_positive(group.value_or(items)))
        throw std::invalid_argument("each size given to over() must be at least 1");
    settings_.items = items;
    settings_.group = group;
    return *this;
}

Pass& Plan::launch(const Kernel& kernel) {
    return passes_.emplace_back(Pass({.kernel = &kernel}));
}

Pass& Plan::run(std::string chain) {
    return passes_.emplace_back(Pass({.chain = std::move(chain)}));
}

Pass& Plan::run(std::string chain, Alpha taken_for) {
    return passes_.emplace_back(Pass({.chain = std::move(chain), .inputs_as = taken_for}));
}

Pass& Plan::run_again_as_data() {
    if (std::ranges::none_of(Inside::inputs(*this), has_opacity))
        throw std::invalid_argument(
            "run_again_as_data() would never end, since no input has alpha that is not data");
    return passes_.emplace_back(Pass({.is_again = true, .inputs_as = Alpha::data}));
}

Pass& Plan::declare(std::shared_ptr<const Filter> operation) {
    return passes_.emplace_back(Pass({.operation = std::move(operation)}));
}

Temporary Plan::temporary(const ImageInfo& info) {
    if (!is_positive(info.size)) throw std::invalid_argument("a temporary must be at least 1x1");
    temporaries_.push_back(info);
    return {static_cast<int>(temporaries_.size()) - 1};
}

}  // namespace pixvet
