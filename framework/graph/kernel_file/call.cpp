#include "graph/kernel_file/call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "graph/adapter.hpp"
#include "graph/chooses_inputs.hpp"
#include "graph/kernel_file/port_forms.hpp"
#include "image/raster.hpp"

namespace pixvet {
namespace {

/// The least that holds integers up to white, and saturates as an image of that depth would.
Depth depth_for(PixelForm form, Depth picture) {
    if (form.texel == Texel::floating) return picture;
    if (form.texel == Texel::signed_integer || picture == Depth::f32 || form.white > white(Depth::u16))
        return Depth::f32;
    return form.white > white(Depth::u8) ? Depth::u16 : Depth::u8;
}

int as_int(std::int64_t count, const char* what) {
    if (count > INT_MAX)
        throw InputError(fmt::format("{} would be {}, and the limit is {}", what, count, INT_MAX));
    return static_cast<int>(count);
}

class FileKernel : public Filter, public ChoosesInputs {
public:
    explicit FileKernel(KernelCall call) : call_(std::move(call)) {
        for (const FilePort& file : call_.ports) {
            Link& link = links_.emplace_back(Link{&file});
            if (file.is_input) link.input = &inputs_.emplace_back(this, file.name);
            const auto rule = [this, &link](const Stage& stage) { return output_info(stage, link); };
            if (file.is_value())
                link.output = &values_.emplace_back(this, file.name, rule);
            else if (file.is_output)
                link.output = &outputs_.emplace_back(
                    this, file.name, rule,
                    call_.is_partial ? WriteOnlyImage::partial : WriteOnlyImage::whole);
        }
        // It gives a kernel without inputs its size and format.
        if (inputs_.empty()) inputs_.emplace_back(this, "");
    }

    ImageInfo needed(std::size_t port, const ImageInfo& given) const override {
        const auto link = std::ranges::find(links_, &inputs_[port], &Link::input);
        return needed_at(call_, link == links_.end() ? FilePort{} : *link->file, given);
    }

    void plan(Plan& plan) const override {
        std::map<std::string, PassValue> bound;
        for (const Link& link : links_)
            bound[link.file->name] =
                has_code_values(plan, link) ? feed_image(plan, link) : feed_numbers(plan, link);
        for (const auto& [name, argument] : call_.arguments) bound[name] = value_of(plan, name, argument);

        Pass& pass = plan.launch(kernel_);
        for (const auto& [name, value] : bound) pass.bind(name, value);
        pass.over(items(plan), call_.group);

        for (const Link& link : links_) {
            const PassValue& written = bound[link.file->name];
            if (link.output == nullptr || std::holds_alternative<const Port*>(written)) continue;
            const ImageInfo& info = plan.info(*link.output);
            Pass& copy = has_code_values(plan, link)
                             ? adapt(plan, adapter_, info.size, form_of(plan, link), {}, ChannelChange::none)
                             : convert_buffer(plan, converter_, info.size, form_at(call_, *link.file, info),
                                              BufferForm::of(info));
            copy.bind("from", written).bind("to", *link.output);
            if (link.file->element) copy.bind("from_pitch", pitch_bytes(plan, link));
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
            const auto* given = std::get_if<PassValue>(&argument);
            if (given == nullptr)
                values[name] = fmt::format("{}", fmt::join(numbers_of(stage, name, argument), "|"));
            else if (std::holds_alternative<FrameIndex>(*given))
                values[name] = "frame";
        }
        return values;
    }

    bool assumes_16_bit_white(const Stage& stage) const {
        return !call_.white && std::ranges::any_of(links_, [&](const Link& link) {
            return has_code_values(stage, link) && form_of(stage, link).white == white(Depth::u16);
        });
    }

private:
    /// One of the kernel's ports, and the stage's.
    struct Link {
        const FilePort* file = nullptr;
        const ReadOnlyImage* input = nullptr;
        const WriteOnlyImage* output = nullptr;

        const Port& port() const { return input != nullptr ? static_cast<const Port&>(*input) : *output; }
    };

    ImageInfo output_info(const Stage& stage, const Link& link) const {
        if (link.input != nullptr) {
            const ImageInfo& own = stage.info(*link.input);
            return link.file->is_value() || own.array ? own : output_at(call_, *link.file, own);
        }
        ImageInfo info = stage.info(inputs_[0]);
        const auto is_in_colour = [&](const Port& input) { return has_colour(stage.info(input).layout); };
        if (!link.file->element && (call_.gives_colour || std::ranges::any_of(inputs_, is_in_colour)))
            info.layout = has_alpha(info.layout) ? Layout::rgba : Layout::rgb;
        return output_at(call_, *link.file, info);
    }

    /// Whether the kernel has it as an image of a picture's code values.
    static bool has_code_values(const Stage& stage, const Link& link) {
        return !link.file->element && !holds_numbers(*link.file, stage.info(link.port()));
    }

    PixelForm form_of(const Stage& stage, const Link& link) const {
        const Texel texel = link.file->texel.value_or(Texel::floating);
        if (texel == Texel::floating) return {};
        const Depth depth = stage.info(link.port()).depth;
        if (depth == Depth::f32 && !call_.white)
            throw InputError(
                fmt::format("'{}' takes '{}' for an image of integers, but it has floats; say which integer "
                            "is white, as with :white=255",
                            call_.signature.name, link.file->name));
        return {texel, call_.white.value_or(static_cast<int>(white(depth)))};
    }

    PassValue feed_image(Plan& plan, const Link& link) const {
        const ImageInfo& info = plan.info(link.port());
        const PixelForm form = form_of(plan, link);
        const bool widens =
            link.input != nullptr && call_.widens && !has_colour(info.layout) && link.file->texel;
        if (!widens && form.texel == Texel::floating) return &link.port();
        const Temporary copy = plan.temporary({info.size, Layout::rgba, depth_for(form, info.depth)});
        if (link.input != nullptr)
            adapt(plan, adapter_, info.size, {}, form,
                  widens ? ChannelChange::spread_gray : ChannelChange::none)
                .bind("from", *link.input)
                .bind("to", copy);
        return copy;
    }

    PassValue feed_numbers(Plan& plan, const Link& link) const {
        const FilePort& file = *link.file;
        const ImageInfo& info = plan.info(link.port());
        const BufferForm form = form_at(call_, file, info);
        const PassValue room = room_for(plan, link, form);
        if (link.input != nullptr && !std::holds_alternative<const Port*>(room)) {
            Pass& copy = convert_buffer(plan, converter_, info.size, BufferForm::of(info), form);
            copy.bind("from", *link.input).bind("to", room);
            if (file.element) copy.bind("to_pitch", pitch_bytes(plan, link));
        }
        if (file.initial) {
            const Size bytes{pitch_bytes(plan, link), info.size.height};
            if (file.initial->count > 1 &&
                std::ssize(file.initial->bytes) != std::int64_t{bytes.width} * bytes.height)
                throw InputError(fmt::format(
                    "'{}' has {} bytes, and its first values {}; give one value, or all", file.name,
                    std::int64_t{bytes.width} * bytes.height, file.initial->bytes.size()));
            plan.launch(repeater_)
                .bind("from", *file.initial)
                .bind("period", as_int(std::ssize(file.initial->bytes), "a table's bytes"))
                .bind("to", room)
                .bind("columns", bytes.width)
                .bind("rows", bytes.height)
                .over(bytes);
        }
        return room;
    }

    /// An array is the kernel's own buffer if it can be.
    PassValue room_for(Plan& plan, const Link& link, const BufferForm& form) const {
        const ImageInfo& info = plan.info(link.port());
        if (!link.file->element)
            return plan.temporary(array_info(info.size, detail::layout_of(form.step), {form.type}));
        const Element& element = *link.file->element;
        const auto pitch = static_cast<std::size_t>(pitch_bytes(plan, link));
        if (info.array && info.array->type == element.scalar() && form.type == element.scalar() &&
            pitch == info.row_bytes() && (link.input == nullptr || link.output == nullptr))
            return &link.port();
        return Inside::add_scratch(plan, element.host,
                                   (pitch * info.size.height + element.host.bytes - 1) / element.host.bytes);
    }

    std::int64_t pixel_bytes(const Stage& stage, const Link& link) const {
        if (link.file->is_value()) return sample_bytes(stage.info(link.port()).array.value().type);
        const BufferForm form = form_at(call_, *link.file, stage.info(link.port()));
        return std::int64_t{form.step} * sample_bytes(form.type);
    }

    std::int64_t row_bytes(const Stage& stage, const Link& link) const {
        return pixel_bytes(stage, link) * stage.info(link.port()).size.width;
    }

    /// A pitch counts pixels, elements, numbers or bytes. Any further factor is the kernel's own.
    std::int64_t pitch_unit(const Stage& stage, const Link& link) const {
        const Element& element = *link.file->element;
        const Pitch& pitch = call_.pitches.at(link.file->name);
        // A kernel that takes every second column, for an output of half the height, takes every second row.
        const double step =
            std::round(static_cast<double>(stage.info(link.port()).size.height) / main_size(stage).height);
        const bool skips = step > 1 && pitch.per_row > 0 &&
                           pitch.per_column == step * static_cast<double>(pixel_bytes(stage, link));
        const double bytes = skips ? pitch.per_row / step : pitch.bytes;
        std::int64_t unit = 1;
        for (const std::int64_t size :
             {pixel_bytes(stage, link), static_cast<std::int64_t>(element.host.bytes),
              std::int64_t{sample_bytes(element.scalar())}})
            if (std::fmod(bytes, static_cast<double>(size)) == 0) unit = std::max(unit, size);
        return unit;
    }

    int pitch_bytes(const Stage& stage, const Link& link) const {
        const auto pitch = call_.pitches.find(link.file->name);
        if (pitch == call_.pitches.end()) return as_int(row_bytes(stage, link), "a row's bytes");
        const std::string& name = pitch->second.parameter;
        const std::int64_t bytes =
            std::min<std::int64_t>(numbers_of(stage, name, call_.arguments.at(name))[0], INT_MAX) *
            pitch_unit(stage, link);
        if (bytes < row_bytes(stage, link))
            throw InputError(fmt::format(
                "with this '{}', the rows of '{}' would be {} bytes apart, but each takes {}; leave it out",
                name, link.file->name, bytes, row_bytes(stage, link)));
        return as_int(bytes, "a row's bytes");
    }

    /// Of the first output that is no value, or else of the first input.
    Size main_size(const Stage& stage) const {
        return (outputs_.empty() ? stage.info(inputs_[0]) : stage.info(outputs_[0])).size;
    }

    Size items(const Stage& stage) const {
        const Size size = main_size(stage);
        if (call_.items) return call_.items->apply(stage.info(inputs_[0]).size, size);
        if (!call_.bytes_per_item) return size;
        const Link& first =
            outputs_.empty() ? links_[0] : *std::ranges::find(links_, &outputs_.front(), &Link::output);
        const auto bytes = static_cast<double>(row_bytes(stage, first) * size.height);
        return {as_int(std::llround(std::ceil(bytes / *call_.bytes_per_item)), "the range"), 1};
    }

    /// For a parameter that is one integer, or has a value that follows from the images.
    std::vector<std::int64_t> numbers_of(const Stage& stage, const std::string& name,
                                         const FileArgument& argument) const {
        if (const auto* rule = std::get_if<SizeRule>(&argument))
            return {rule->apply(stage.info(inputs_[0]).size, main_size(stage)).width};
        if (std::holds_alternative<ChannelCount>(argument))
            return {channel_count(stage.info(inputs_[0]).layout)};
        if (const auto* measure = std::get_if<Measure>(&argument)) {
            const auto link =
                std::ranges::find(links_, measure->image, [](const Link& one) { return one.file->name; });
            const auto [width, height] = stage.info(link == links_.end() ? inputs_[0] : link->port()).size;
            if (measure->part == SizePart::both) return {width, height};
            return {measure->part == SizePart::width ? width : height};
        }
        std::int64_t number = 0;
        if (const auto* given = std::get_if<PassValue>(&argument)) {
            if (const auto* data = std::get_if<detail::HostData>(given))
                number = std::llround(Value{call_.elements.at(name).scalar(), {}, data->bytes}.numbers()[0]);
            return {number};
        }
        for (const Link& link : links_)
            if (const auto pitch = call_.pitches.find(link.file->name);
                pitch != call_.pitches.end() && pitch->second.parameter == name)
                number = std::max(number, round_up(row_bytes(stage, link) / pitch_unit(stage, link) + 1,
                                                   Pass::row_alignment));
        return {number};
    }

    PassValue value_of(const Stage& stage, const std::string& name, const FileArgument& argument) const {
        if (const auto* given = std::get_if<PassValue>(&argument)) return *given;
        std::vector<std::string> texts;
        for (const std::int64_t number : numbers_of(stage, name, argument))
            texts.push_back(std::to_string(number));
        try {
            return data_of(detail::HostData::by_value, call_.elements.at(name),
                           std::vector<std::string_view>(texts.begin(), texts.end()));
        } catch (const InputError& error) {
            throw InputError(fmt::format("'{}' cannot hold the image's size, since {}; give it a wider type",
                                         name, error.what()));
        }
    }

    KernelCall call_;
    Kernel kernel_{this, call_.file, call_.signature.name};
    Kernel adapter_{this, adapter_file};
    Kernel converter_{this, buffer_adapter_file, "convert"};
    Kernel repeater_{this, buffer_adapter_file, "repeat"};
    std::deque<ReadOnlyImage> inputs_;
    std::deque<WriteOnlyImage> outputs_;
    std::deque<WriteOnlyArray> values_;
    std::deque<Link> links_;
};

}  // namespace

std::shared_ptr<const Filter> make_filter(KernelCall call) {
    return std::make_shared<FileKernel>(std::move(call));
}

const KernelCall* call_of(const Filter& filter) {
    const auto* kernel = dynamic_cast<const FileKernel*>(&filter);
    return kernel != nullptr ? &kernel->call() : nullptr;
}

bool points_to(const Filter& filter, std::size_t input, SampleType type) {
    const KernelCall* call = call_of(filter);
    return call != nullptr && std::ranges::any_of(call->ports, [&](const FilePort& port) {
               return port.name == members_of(filter).inputs.at(input)->name && port.element &&
                      port.element->scalar() == type && !port.format.depth && !call->white;
           });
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
