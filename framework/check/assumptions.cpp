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
    for (const Term& term : terms.list) {
        if (term.op == Op::slt || std::ranges::none_of(term.operands, is_id)) continue;
        if (term.op != Op::urem || terms[term.operands[1]].op != Op::input) return IdUse::global;
        has_local_id = true;
    }
    for (const MemoryAccess& access : summary.memory_accesses)
        if (std::ranges::any_of(access.stored.keys, is_id)) return IdUse::global;
    return has_local_id ? IdUse::local_only : IdUse::none;
}

Assumptions::Assumptions(const Summary& summary, const Launch& launch)
    : summary_(summary), signature_(summary.signature) {
    const Signature& signature = signature_;
    main_ = first_image(signature, first_image(signature, true) >= 0);
    find_size_arguments(launch);
    is_planar_ = (main_ >= 0 || !scalars_.empty()) && id_use(summary, 0) != IdUse::none &&
                 id_use(summary, 1) != IdUse::none && id_use(summary, 2) == IdUse::none &&
                 signature.required_group.value_or(Extent{1, 1, 1})[2] == 1;
    if (!has_range()) stated_.emplace_back("the range has no offset");
    if (main_ < 0) return;
    const std::string& main = signature.parameters[main_].name;
    if (has_range())
        stated_.push_back(
            fmt::format("the range is the size of '{}', exact or rounded up, with no offset", main));

    std::vector<std::string> alike;
    bool lacks_format = false;
    for (int i = 0; i < std::ssize(signature.parameters); ++i) {
        const Parameter& parameter = signature.parameters[i];
        if (parameter.kind != Parameter::image) continue;
        const auto* image = launch.find<ImageArgument>(parameter.name);
        lacks_format = lacks_format || image == nullptr || !image->format;
        if (i != main_ && !own_size_.contains(i)) alike.push_back("'" + parameter.name + "'");
    }
    if (!alike.empty())
        stated_.push_back(fmt::format("{} {} the size of '{}'", join_words(alike, "and"),
                                      alike.size() > 1 ? "have" : "has", main));
    stated_.push_back(fmt::format("no side of an image is longer than {}", longest_side));
    if (lacks_format) stated_.emplace_back("each image's format suits the built-ins that are used on it");
}

void Assumptions::find_size_arguments(const Launch& launch) {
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
    for (const auto& [owner, image] : owners(signature_, main_)) {
        const int width = find(owner, SizePart::width);
        const int height = find(owner, SizePart::height);
        // Two pairs for one image are more likely two sizes, so only the first counts.
        if (width < 0 || height < 0 || !own_size_.insert(image).second) continue;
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
    for (const Parameter& parameter : signature_.parameters) {
        if (parameter.kind != Parameter::image) continue;
        const auto* given = launch.find<ImageArgument>(parameter.name);
        launch.arguments[parameter.name] = ImageArgument{
            size, given != nullptr && given->format
                      ? *given->format
                      : example_format(static_cast<int>(&parameter - signature_.parameters.data()))};
    }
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

Substitute Assumptions::sizes(bool is_exact) const {
    return [this, is_exact](Builder& build, Input input, Type type) -> TermId {
        if (input.kind == Input::scalar && scalars_.contains(input.index)) {
            const Side& side = scalars_.at(input.index);
            return side.image < 0 ? no_term : build.resize(build.input({side.kind, side.image}), type, true);
        }
        if (input.kind == Input::image_width || input.kind == Input::image_height)
            return input.index == main_ || own_size_.contains(input.index) ? no_term
                                                                           : build.input({input.kind, main_});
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
