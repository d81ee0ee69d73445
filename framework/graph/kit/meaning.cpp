#include "graph/meaning.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>

#include "image/cicp.hpp"

namespace pixvet {

void Meaning::require_white() const {
    const Metadata& metadata = state_->metadata;
    if (metadata.type && !has_white(*metadata.type))
        throw InputError(
            fmt::format("it takes values from black to white, and {} has no white\n  help: say which values "
                        "are black and "
                        "white, as with --range 0:4095",
                        to_string(*metadata.type)));
}

bool Meaning::is_signed_integer() const {
    return state_->metadata.type && pixvet::is_signed_integer(*state_->metadata.type);
}

bool Meaning::is_high_dynamic_range() const {
    return state_->metadata.colour.cicp && pixvet::is_high_dynamic_range(*state_->metadata.colour.cicp);
}

void Meaning::forget_type() {
    state_->metadata.type.reset();
}

void Meaning::forget_band_names() {
    state_->metadata.band_names.clear();
}

void Meaning::forget_colour_space() {
    state_->metadata.colour = {};
}

void Meaning::reencode(std::string_view from, std::string_view to) {
    ColourSpace& now = state_->metadata.colour;
    if (!state_->set_aside) state_->set_aside.emplace(now, from);
    const auto& [colour, encoding] = *state_->set_aside;
    now = to == encoding ? colour : ColourSpace{};
    // Only the curve has changed, and such a space says its primaries apart from that.
    if (to == "srgb" && now.empty() && !colour.cicp && colour.icc_profile.empty())
        now.chromaticities = colour.chromaticities;
}

}  // namespace pixvet
