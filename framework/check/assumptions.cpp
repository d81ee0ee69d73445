#include "check/assumptions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/size_names.hpp"
#include "check/texel_use.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

int first_parameter(const Signature& signature, const std::function<bool(const Parameter&)>& is_wanted) {
    const auto at = std::ranges::find_if(signature.parameters, is_wanted);
    return at == signature.parameters.end() ? -1 : static_cast<int>(at - signature.parameters.begin());
}

int first_image(const Signature& signature, bool is_output) {
    return first_parameter(signature, [&](const Parameter& p) {
        return p.kind == Parameter::image && (p.access != Access::read_only) == is_output;
    });
}

/// The words before or after "width" that tell whose it is, each with that image.
std::vector<std::pair<std::string, int>> owners(const Signature& signature, int main) {
    std::vector<std::pair<std::string, int>> found;
    for (int i = 0; i < std::ssize(signature.parameters); ++i)
        if (signature.parameters[i].kind == Parameter::image)
            found.emplace_back(folded_name(signature.parameters[i].name), i);

    for (const char* word : {"o", "out", "output", "dst", "dest"})
        found.emplace_back(word, first_image(signature, true));
    for (const char* word : {"i", "in", "input", "src", "source"})
        found.emplace_back(word, first_image(signature, false));
    for (const int image : {main, first_image(signature, false)})
        for (const char* word : {"", "img", "image"}) found.emplace_back(word, image);
    std::erase_if(found,
                  [&](const auto& owner) { return owner.second < 0 && (main >= 0 || !owner.first.empty()); });
    return found;
}

}  // namespace

IdUse id_use(const Summary& summary, int axis) {
    const Terms& terms = summary.terms;
    const auto is_id = [&](TermId id) {
        return id != no_term && terms[id].op == Op::work_item && terms[id].value == axis;
    };
    bool has_local_id = false;
    // A group id that no term uses is there for the rules alone.
    std::vector<bool> has_user(terms.size());
    for (const Term& term : terms.list)
        for (const TermId operand : term.operands)
            if (operand != no_term) has_user[operand] = true;
    for (TermId id = 0; id < terms.size(); ++id) {
        const Term& term = terms[id];
        if (term.op == Op::slt || (term.op == Op::udiv && !has_user[id]) ||
            std::ranges::none_of(term.operands, is_id))
            continue;
        if (term.op != Op::urem || terms[term.operands[1]].op != Op::input) return IdUse::global;
        has_local_id = true;
    }
    for (const MemoryAccess& access : summary.memory_accesses)
        if (std::ranges::any_of(access.stored.keys, is_id)) return IdUse::global;
    return has_local_id ? IdUse::local_only : IdUse::none;
}

Assumptions::Assumptions(const Summary& summary, const Launch& launch, bool ties_sizes)
    : summary_(summary), signature_(summary.signature) {
    const Signature& signature = signature_;
    main_ = first_image(signature, first_image(signature, true) >= 0);
    find_size_arguments(launch, ties_sizes);
    if (!ties_sizes) main_ = -1;
    is_planar_ = ties_sizes && (main_ >= 0 || !scalars_.empty()) && id_use(summary, 0) != IdUse::none &&
                 id_use(summary, 1) != IdUse::none && id_use(summary, 2) == IdUse::none &&
                 signature.required_group.value_or(Extent{1, 1, 1})[2] == 1;
    if (!has_range()) stated_.emplace_back("the range has no offset");
    if (std::ranges::none_of(signature.parameters, &Parameter::is_image)) return;
    const std::string main = main_ < 0 ? "" : signature.parameters[main_].name;
    if (has_range())
        stated_.push_back(
            fmt::format("the range is the size of '{}', exact or rounded up, with no offset", main));

    std::vector<std::string> alike;
    bool lacks_format = false;
    for (int i = 0; i < std::ssize(signature.parameters); ++i) {
        const Parameter& parameter = signature.parameters[i];
        if (!parameter.is_image()) continue;
        const auto* image = launch.find<ImageArgument>(parameter.name);
        lacks_format = lacks_format || image == nullptr || !image->format;
        if (stand_in({Input::image_width, i}).index != i) alike.push_back("'" + parameter.name + "'");
    }
    if (!alike.empty())
        stated_.push_back(fmt::format("{} {} the size of '{}'", join_words(alike, "and"),
                                      alike.size() > 1 ? "have" : "has", main));
    stated_.push_back(fmt::format("no side of an image is longer than {}", longest_side));
    if (lacks_format) stated_.emplace_back("each image's format suits the built-ins that are used on it");
}

void Assumptions::find_size_arguments(const Launch& launch, bool ties_sizes) {
    const auto find = [&](const std::string& owner, SizePart part) {
        const int index = first_parameter(signature_, [&](const Parameter& p) {
            const auto is_named = [name = folded_name(p.name), &owner, part](const SizeWord& size) {
                const std::string word(size.word);
                return size.is_assumed && size.part == part && (name == owner + word || name == word + owner);
            };
            return p.kind == Parameter::number && p.type.lanes == 1 && !p.type.element.is_float &&
                   p.type.element.bits >= 32 && !launch.arguments.contains(p.name) &&
                   std::ranges::any_of(size_words, is_named);
        });
        return scalars_.contains(index) ? -1 : index;
    };
    for (auto [owner, image] : owners(signature_, main_)) {
        const int width = find(owner, SizePart::width);
        const int height = find(owner, SizePart::height);
        // Two pairs for one image are more likely two sizes, so only the first counts.
        if (width < 0 || height < 0 || !own_size_.insert(image).second) continue;
        if (!ties_sizes) image = -1;
        scalars_[width] = {image, Input::image_width};
        scalars_[height] = {image, Input::image_height};
        stated_.push_back(fmt::format(
            "'{}' and '{}' are {}", signature_.parameters[width].name, signature_.parameters[height].name,
            image < 0 ? "positive" : "the size of '" + signature_.parameters[image].name + "'"));
    }
}

/// It has 8 bits, and the channels that the kernel seems to be written for.
PixelFormat Assumptions::example_format(int port) const {
    int channels = 1;
    for (const ImageAccess& access : summary_.image_accesses)
        if (access.port == port && access.writes) channels = std::max(channels, access.channels);
    const Texel texel = texel_used(summary_, signature_.parameters[port].name);
    return {channels == 1   ? ChannelOrder::r
            : channels == 2 ? ChannelOrder::rg
                            : ChannelOrder::rgba,
            texel == Texel::floating         ? ChannelType::unorm8
            : texel == Texel::signed_integer ? ChannelType::sint8
                                             : ChannelType::uint8};
}

ImageArgument Assumptions::example_image(const Parameter& port, const Launch& launch, Size size) const {
    const auto* given = launch.find<ImageArgument>(port.name);
    return {size, given != nullptr && given->format
                      ? *given->format
                      : example_format(static_cast<int>(&port - signature_.parameters.data()))};
}

Launch Assumptions::example_of(const Example& values, Launch launch) const {
    const auto has = [&](Input input) { return values.contains(stand_in(input).packed()); };
    const auto value_of = [&](Input input) {
        return static_cast<std::int64_t>(has(input) ? values.at(stand_in(input).packed())
                                                    : usual_value(stand_in(input)));
    };
    for (int i = 0; i < std::ssize(signature_.parameters); ++i) {
        const Parameter& parameter = signature_.parameters[i];
        const auto side = [&](int axis) {
            return axis < parameter.axes ? static_cast<int>(value_of(Input::image_side(axis, i))) : 1;
        };
        if (parameter.is_image()) {
            ImageArgument image = example_image(parameter, launch, {side(0), side(1)});
            if (parameter.axes == 3) image.depth = side(2);
            launch.arguments[parameter.name] = image;
        }
        if (has({Input::buffer_bytes, i}))
            launch.arguments.try_emplace(parameter.name, BufferArgument{value_of({Input::buffer_bytes, i})});
        if (parameter.kind != Parameter::number) continue;
        NumberArgument number{parameter.type};
        bool is_named = scalars_.contains(i) && scalars_.at(i).image >= 0;
        for (int lane = 0; lane < parameter.type.lanes; ++lane) {
            is_named = is_named || has({Input::scalar, i, lane});
            number.lanes.push_back(value_of({Input::scalar, i, lane}));
        }
        if (is_named) launch.arguments.try_emplace(parameter.name, number);
    }
    NDRange& range =
        launch.range.emplace(NDRange{.dimensions = has_range() ? 2 : 1, .local = Extent{1, 1, 1}});
    for (int axis = 0; axis < 3; ++axis) {
        const Input all{Input::global_size, axis};
        const Input group{Input::local_size, axis};
        const IdUse use = id_use(summary_, axis);
        std::int64_t& local = (*range.local)[axis];
        local = signature_.required_group          ? (*signature_.required_group)[axis]
                : has(group) || use != IdUse::none ? value_of(group)
                                                   : 1;
        range.global[axis] = has(all) || use == IdUse::global ? value_of(all) : local;
        if (range.global[axis] % local != 0 && !has(group) && !signature_.required_group) local = 1;
        if (range.global[axis] > 1) range.dimensions = std::max(range.dimensions, axis + 1);
    }
    return launch;
}

Launch Assumptions::example_in_groups(const Launch& launch) const {
    Launch grouped = example(launch, false);
    NDRange range = grouped.range.value_or(NDRange{.dimensions = 1, .global = {32, 8, 4}});
    Extent& group = range.local.emplace();
    for (int axis = 0; axis < 3; ++axis) {
        const IdUse use = id_use(summary_, axis);
        group[axis] = signature_.required_group ? (*signature_.required_group)[axis]
                      : use == IdUse::none      ? 1
                                                : 2;
        const std::int64_t groups = use == IdUse::global ? range.global[axis] / group[axis] : 1;
        range.global[axis] =
            group[axis] * std::max<std::int64_t>(groups, use == IdUse::global && !is_planar_ ? 2 : 1);
        if (range.global[axis] > 1) range.dimensions = std::max(range.dimensions, axis + 1);
    }
    grouped.range = range;
    return grouped;
}

Launch Assumptions::example(Launch launch, bool is_rounded) const {
    constexpr Size size{100, 70};
    constexpr std::int64_t group = 16;
    for (const Parameter& parameter : signature_.parameters)
        if (parameter.kind == Parameter::image)
            launch.arguments[parameter.name] = example_image(parameter, launch, size);
    for (const auto& [index, side] : scalars_) {
        const std::uint64_t value = side.kind == Input::image_width ? size.width : size.height;
        launch.arguments[signature_.parameters[index].name] =
            NumberArgument{signature_.parameters[index].type, {value}};
    }
    if (is_planar_) launch.range = {.global = {size.width, size.height, 1}};
    if (is_planar_ && is_rounded)
        launch.range = {.global = {round_up(size.width, group), round_up(size.height, group), 1},
                        .local = Extent{group, group, 1}};
    return launch;
}

Input Assumptions::stand_in(Input input) const {
    if (const auto side = scalars_.find(input.index);
        input.kind == Input::scalar && side != scalars_.end() && side->second.image >= 0)
        return {side->second.kind, side->second.image};
    const bool is_tied = input.is_image_side() && main_ >= 0 && !own_size_.contains(input.index) &&
                         signature_.parameters[input.index].kind == Parameter::image;
    return is_tied ? Input{input.kind, main_} : input;
}

std::string Assumptions::spell(Input input) const {
    for (const auto& [index, side] : scalars_)
        if (stand_in({Input::scalar, index}).packed() == input.packed())
            return signature_.parameters[index].name;
    return signature_.spell(input);
}

AssumedSizes Assumptions::limits() const {
    AssumedSizes limits{longest_side, has_range() ? std::int64_t{2} * longest_side : NDRange::most_items};
    for (const auto& [index, side] : scalars_)
        if (side.image < 0)
            limits.inputs[Input{Input::scalar, index}.packed()] =
                Range::between(1, Range::all(signature_.parameters[index].type.element).hi);
    return limits;
}

Substitute Assumptions::sizes(bool is_exact) const {
    return [this, is_exact](Builder& build, Input input, Type type) -> TermId {
        if (const Input other = stand_in(input); other.packed() != input.packed())
            return build.resize(build.input(other), type, true);
        if (input.kind == Input::global_offset) return build.integer(0);
        if (!has_range() || !input.is_of_range()) return no_term;
        if (input.kind == Input::dimensions) return build.integer(2);
        if (input.index == 2) return build.integer(1);
        if (!is_exact || input.kind != Input::global_size) return no_term;
        return build.input({input.index == 0 ? Input::image_width : Input::image_height, main_});
    };
}

Substitute Assumptions::positive_sizes() const {
    return [this](Builder& build, Input input, Type type) -> TermId {
        if (input.kind != Input::scalar || !scalars_.contains(input.index)) return no_term;
        return build.make(Op::smax, build.fresh(Op::unknown, type, no_loop), build.integer(1, type));
    };
}

}  // namespace pixvet
