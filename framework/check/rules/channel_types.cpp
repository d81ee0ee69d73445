// channel-type-mismatch (C 6.15.15.2 to 6.15.15.4).

#include <fmt/core.h>

#include "check/rules/hazard.hpp"

namespace pixvet {
namespace {

std::string built_in(bool writes, Texel texel) {
    return fmt::format("{}_image{}", writes ? "write" : "read", suffix_of(texel));
}

TermId suits_texel(Builder& build, TermId channel_type, Texel texel) {
    const auto among = [&](ChannelType first, ChannelType last) {
        const TermId below = build.make(Op::slt, channel_type, build.integer(static_cast<int>(first)));
        return build.negation(
            build.either(below, build.make(Op::slt, build.integer(static_cast<int>(last)), channel_type)));
    };
    if (texel == Texel::signed_integer) return among(ChannelType::sint8, ChannelType::sint32);
    if (texel == Texel::unsigned_integer) return among(ChannelType::uint8, ChannelType::uint32);
    return build.negation(among(ChannelType::sint8, ChannelType::uint32));
}

}  // namespace

void find_channel_type_hazards(ObligationBuilder& obligations) {
    Builder& build = obligations.build;
    for (const ImageAccess& access : obligations.summary.image_accesses) {
        const std::string& name = obligations.name(access.port);
        const std::string called = built_in(access.writes, access.texel);
        const std::string example = access.texel == Texel::floating
                                        ? "rgba8 or rgba32f"
                                        : fmt::format("rgba8{0} or rgba32{0}", suffix_of(access.texel));
        const std::string advice = fmt::format("bind '{}' to a format such as {}", name, example);
        const TermId fits = suits_texel(build, build.input({Input::channel_type, access.port}), access.texel);
        const auto describe = [&access, &name, called, advice](const Evidence& evidence) {
            const auto* image = evidence.launch.find<ImageArgument>(name);
            if (image == nullptr || !image->format)
                return Finding{
                    fmt::format("{} does not suit the format that a contract gives '{}'", called, name),
                    advice};
            const PixelFormat format = *image->format;
            const std::string message =
                fmt::format("{} does not suit '{}', whose format is {}", called, name, to_string(format));
            if (image->has_default_format)
                return Finding{
                    message + " only by default",
                    fmt::format("give its format, as in --pixel rgba8{}", suffix_of(access.texel))};
            return Finding{message, fmt::format("call {}, or {}",
                                                built_in(access.writes, texel_of(format.type)), advice)};
        };
        obligations.hazards.push_back({.rule = Rule::channel_type_mismatch,
                                       .site = access.site,
                                       .questions = {{build.both(access.site.reach, build.negation(fits))}},
                                       .describe = describe,
                                       .claim = fmt::format("{} suits '{}'", called, name),
                                       .advice = advice});
    }
}

}  // namespace pixvet
