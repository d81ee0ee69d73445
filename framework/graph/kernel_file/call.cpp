#include "graph/kernel_file/call.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graph/adapter.hpp"

namespace pixvet {
namespace {

/// The least that holds integers up to white, and saturates as an image of that depth would.
Depth depth_for(PixelForm form, Depth picture) {
    if (form.texel == Texel::floating) return picture;
    if (form.texel == Texel::signed_integer || picture == Depth::f32 || form.white > white(Depth::u16))
        return Depth::f32;
    return form.white > white(Depth::u8) ? Depth::u16 : Depth::u8;
}

class FileKernel : public Filter {
public:
    explicit FileKernel(KernelCall call) : call_(std::move(call)) {
        for (const Parameter& parameter : call_.signature.parameters) {
            if (parameter.kind != Parameter::image) continue;
            if (parameter.access == Access::read_only)
                inputs_.emplace_back(this, parameter.name);
            else
                outputs_.emplace_back(
                    this, parameter.name,
                    [this, &choice = call_.outputs.at(parameter.name)](const Stage& stage) {
                        return output_info(stage, choice);
                    },
                    call_.is_partial ? WriteOnlyImage::partial : WriteOnlyImage::whole);
        }
        // It gives a kernel without inputs its size and format.
        if (inputs_.empty()) inputs_.emplace_back(this, "");
    }

    void plan(Plan& plan) const override {
        std::map<std::string, PassValue> bound;
        for (const ReadOnlyImage& input : inputs_)
            if (!input.name.empty()) bound[input.name] = feed(plan, input);
        for (const WriteOnlyImage& output : outputs_) bound[output.name] = room_for(plan, output);
        for (const auto& [name, argument] : call_.arguments) bound[name] = value_of(plan, name, argument);

        Pass& pass = plan.launch(kernel_);
        for (const auto& [name, value] : bound) pass.bind(name, value);
        const Size size = plan.info(outputs_[0]).size;
        pass.over(call_.items ? call_.items->apply(plan.info(inputs_[0]).size, size) : size, call_.group);

        for (const WriteOnlyImage& output : outputs_) {
            const auto* written = std::get_if<Temporary>(&bound[output.name]);
            if (written == nullptr) continue;
            const ImageInfo& info = plan.info(output);
            const PixelForm form = form_of(plan, output);
            adapt(plan, adapter_, info.size, form, {}, ChannelChange::none)
                .bind("from", *written)
                .bind("to", output);
        }
    }

    void reference(Reference& /*reference*/) const override {
        throw InputError("a kernel file has no reference");
    }
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    const KernelCall& call() const { return call_; }

    std::map<std::string, std::string> filled_values(const Stage& stage) const {
        std::map<std::string, std::string> values;
        for (const auto& [name, argument] : call_.arguments) {
            if (const auto* measure = std::get_if<Measure>(&argument)) {
                const Size size = size_for(stage, *measure);
                values[name] =
                    measure->part == SizePart::both
                        ? fmt::format("{}|{}", size.width, size.height)
                        : std::to_string(measure->part == SizePart::width ? size.width : size.height);
            } else if (std::holds_alternative<FrameIndex>(std::get<PassValue>(argument))) {
                values[name] = "frame";
            }
        }
        return values;
    }

    bool assumes_16_bit_white(const Stage& stage) const {
        const auto has_it = [&](const Port& port) { return form_of(stage, port).white == white(Depth::u16); };
        return !call_.white &&
               (std::ranges::any_of(inputs_, has_it) || std::ranges::any_of(outputs_, has_it));
    }

private:
    ImageInfo output_info(const Stage& stage, const OutputChoice& choice) const {
        ImageInfo info = stage.info(inputs_[0]);
        if (call_.gives_colour || std::ranges::any_of(inputs_, [&](const Port& input) {
                return has_colour(stage.info(input).layout);
            }))
            info.layout = has_alpha(info.layout) ? Layout::rgba : Layout::rgb;
        return {choice.size ? choice.size->apply(info.size) : info.size, choice.layout.value_or(info.layout),
                choice.depth.value_or(info.depth), info.alpha};
    }

    PixelForm form_of(const Stage& stage, const Port& port) const {
        const auto texel = call_.texels.find(port.name);
        if (texel == call_.texels.end() || texel->second == Texel::floating) return {};
        const Depth depth = stage.info(port).depth;
        if (depth == Depth::f32 && !call_.white)
            throw InputError(
                fmt::format("'{}' takes '{}' for an image of integers, but it has floats; say which integer "
                            "is white, as with :white=255",
                            call_.signature.name, port.name));
        return {texel->second, call_.white.value_or(static_cast<int>(white(depth)))};
    }

    Temporary stand_in(Plan& plan, const Port& port) const {
        const ImageInfo& info = plan.info(port);
        return plan.temporary({info.size, Layout::rgba, depth_for(form_of(plan, port), info.depth)});
    }

    PassValue feed(Plan& plan, const Port& input) const {
        const ImageInfo& info = plan.info(input);
        const PixelForm form = form_of(plan, input);
        const bool widens = call_.widens && !has_colour(info.layout) && call_.texels.contains(input.name);
        if (!widens && form.texel == Texel::floating) return &input;
        const Temporary copy = stand_in(plan, input);
        adapt(plan, adapter_, info.size, {}, form, widens ? ChannelChange::spread_gray : ChannelChange::none)
            .bind("from", input)
            .bind("to", copy);
        return copy;
    }

    PassValue room_for(Plan& plan, const Port& output) const {
        if (form_of(plan, output).texel == Texel::floating) return &output;
        return stand_in(plan, output);
    }

    PassValue value_of(const Stage& stage, const std::string& name, const FileArgument& argument) const {
        const auto* measure = std::get_if<Measure>(&argument);
        if (measure == nullptr) return std::get<PassValue>(argument);
        return measured(*call_.signature.find(name), measure->part, size_for(stage, *measure));
    }

    Size size_for(const Stage& stage, const Measure& measure) const {
        const Port* image = &inputs_.front();
        for (const Port& input : inputs_)
            if (input.name == measure.image) image = &input;
        for (const Port& output : outputs_)
            if (output.name == measure.image) image = &output;
        return stage.info(*image).size;
    }

    KernelCall call_;
    Kernel kernel_{this, call_.file, call_.signature.name};
    Kernel adapter_{this, adapter_file};
    std::deque<ReadOnlyImage> inputs_;
    std::deque<WriteOnlyImage> outputs_;
};

}  // namespace

std::shared_ptr<const Filter> make_filter(KernelCall call) {
    return std::make_shared<FileKernel>(std::move(call));
}

const KernelCall* call_of(const Filter& filter) {
    const auto* kernel = dynamic_cast<const FileKernel*>(&filter);
    return kernel != nullptr ? &kernel->call() : nullptr;
}

std::map<std::string, std::string> filled_values(const Filter& filter, const Stage& stage) {
    const auto* kernel = dynamic_cast<const FileKernel*>(&filter);
    return kernel != nullptr ? kernel->filled_values(stage) : std::map<std::string, std::string>();
}

bool assumes_16_bit_white(const Filter& filter, const Stage& stage) {
    const auto* kernel = dynamic_cast<const FileKernel*>(&filter);
    return kernel != nullptr && kernel->assumes_16_bit_white(stage);
}

}  // namespace pixvet
