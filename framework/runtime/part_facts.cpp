#include "runtime/part_facts.hpp"

#include <algorithm>
#include <utility>

#include "check/size_names.hpp"
#include "runtime/memory_plan.hpp"
#include "runtime/range_choice.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// Only speed depends on the answer. A small number may equal a side by chance, and must then get the same
/// kernel as it does beside any other image.
bool looks_like_a_size(const std::string& name, const NumberArgument& number, const Launch& launch) {
    constexpr std::uint64_t largest_by_chance = 255;
    if (number.type.element != int32 || number.lanes.empty()) return false;
    const std::string text = lower_case(name);
    const auto is_in_name = [&](const SizeWord& size) {
        if (!size.is_assumed || !size.is_filled) return false;
        return size.partner.empty() ? text.find(size.word) != std::string::npos
                                    : ("_" + text).ends_with("_" + std::string(size.word));
    };
    const bool is_named_so = number.type.lanes > 1 || std::ranges::any_of(size_words, is_in_name);
    return std::ranges::all_of(number.lanes, [&](std::uint64_t value) {
        return (is_named_so || value > largest_by_chance) &&
               std::ranges::any_of(launch.arguments, [&](const auto& argument) {
                   const auto* image = std::get_if<ImageArgument>(&argument.second);
                   return image != nullptr && (std::cmp_equal(image->size->width, value) ||
                                               std::cmp_equal(image->size->height, value));
               });
    });
}

/// Nothing for one that changes from frame to frame.
std::optional<std::int64_t> integer_at(const CheckedLaunch& checked, int index) {
    const auto& number = *checked.launch().find<NumberArgument>(checked.signature().parameters[index].name);
    if (number.lanes.empty()) return std::nullopt;
    const int unused = 64 - number.type.element.bits;
    return static_cast<std::int64_t>(number.lanes[0] << unused) >> unused;
}

bool is_too_large(const Launch& launch) {
    const Extent& range = launch.range->global;
    return std::max(range[0], range[1]) > longest_lowered_side ||
           std::ranges::any_of(launch.arguments, [](const auto& argument) {
               const auto* image = std::get_if<ImageArgument>(&argument.second);
               const auto* buffer = std::get_if<BufferArgument>(&argument.second);
               return (image != nullptr &&
                       std::max(image->size->width, image->size->height) > longest_lowered_side) ||
                      (buffer != nullptr && buffer->bytes > NDRange::most_items);
           });
}

}  // namespace

int place_among(const std::vector<LoweredImage>& images, std::size_t image) {
    const auto number = [](const LoweredImage& one) { return number_of(one.memory); };
    return static_cast<int>(std::ranges::find(images, image, number) - images.begin());
}

std::string plain_obstacle(const CheckedLaunch& checked) {
    const Summary& summary = checked.summary();
    const NDRange& range = *checked.launch().range;
    if (summary.image_accesses.empty()) return "it works on buffers already";
    if (!checked.guards().empty() || !summary.unmodelled.empty()) return "not all its accesses are proven";
    if (depends_on_group(summary) || summary.local_bytes > 0) return "it uses its work-group";
    for (const MemoryAccess& access : summary.memory_accesses) {
        const Space space = summary.objects[access.object].space;
        if (space == Space::local) return "it uses its work-group";
        if (access.writes && space != Space::private_memory) return "it writes to a buffer";
    }
    if (std::ranges::none_of(summary.image_accesses, &ImageAccess::writes)) return "it writes no image";
    for (const Parameter& parameter : summary.signature.parameters) {
        if (parameter.kind == Parameter::buffer && parameter.space == Space::local)
            return "it uses its work-group";
        if (parameter.kind == Parameter::image && parameter.access == Access::read_write)
            return "it has a read_write image";
    }
    if (std::ranges::count(checked.program().struct_arguments, summary.signature.name,
                           &StructArgument::kernel) > 0)
        return "it takes a struct, whose layout is the driver's to choose";
    if (range.dimensions != 2 || range.offset != Extent{})
        return "its range has an offset or not two dimensions";
    for (const auto& [name, argument] : checked.launch().arguments)
        if (const auto* image = std::get_if<ImageArgument>(&argument);
            image != nullptr && image->format->type == ChannelType::half)
            return "it has an image of halves";
    if (is_too_large(checked.launch())) return "its range or one of its arguments is too large";
    return {};
}

KernelPart facts_of(const CheckedLaunch& checked, const DeviceInfo& device,
                    const std::vector<LoweredImage>& images) {
    KernelPart part{proven_source(checked, device)};
    for (const Parameter& parameter : checked.signature().parameters) {
        ArgumentFacts& facts = part.arguments.emplace_back();
        const Argument& argument = checked.launch().arguments.at(parameter.name);
        if (const auto* image = std::get_if<ImageArgument>(&argument))
            facts.image = place_among(images, number_of(*image->memory));
        if (const auto* sampler = std::get_if<Sampler>(&argument)) facts.sampler = flags_of(*sampler);
        if (const auto* number = std::get_if<NumberArgument>(&argument))
            facts.is_size = looks_like_a_size(parameter.name, *number, checked.launch());
    }
    return part;
}

KernelPart facts_of_window(const Part& part, const DeviceInfo& device,
                           const std::vector<LoweredImage>& images) {
    KernelPart facts{.source = *part.window->source, .window_radius = part.window->radius.width};
    facts.source.dialect = device.dialect;
    facts.source.kernel = part.checked->signature().name;
    std::erase_if(facts.source.embedded, [](const auto& file) { return !file.first.starts_with("tuned/c"); });
    for (const Parameter& parameter : part.checked->signature().parameters) {
        ArgumentFacts& argument = facts.arguments.emplace_back();
        if (parameter.name == "src" || parameter.name == "dst")
            argument.image = place_among(images, number_of(part.images.at(parameter.name == "src" ? 0 : 1)));
        else if (parameter.kind == Parameter::number && parameter.name != "border")
            argument.constant = 0;  // they place its strips
    }
    return facts;
}

void add_constants(const CheckedLaunch& checked, const Survey& survey, KernelPart& part) {
    // A longer loop gains nothing by being known.
    constexpr std::int64_t longest_loop = 255;
    for (const int index : survey.loop_bounds)
        if (const auto value = integer_at(checked, index);
            value && *value >= -longest_loop && *value <= longest_loop)
            part.arguments[index].constant = value;
    for (const auto& [index, cases] : survey.modes) {
        std::optional<std::int64_t> value = integer_at(checked, index);
        if (value && std::ranges::count(cases, *value) == 0)
            for (value = 0; std::ranges::count(cases, *value) > 0;) ++*value;
        part.arguments[index].constant = value;
    }
}

}  // namespace pixvet
