#include "runtime/advice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/sampler_fix.hpp"
#include "graph/kernel_file/size_rule.hpp"
#include "image/names.hpp"
#include "runtime/range_choice.hpp"

namespace pixvet {
namespace {

constexpr std::array<Size, 6> common_groups{{{16, 16}, {8, 8}, {32, 32}, {32, 8}, {64, 1}, {256, 1}}};

struct Shape {
    std::string_view rule;
    std::string_view meaning;
};

constexpr std::array<Shape, 6> common_shapes{{{"ow*oh", "a 1-D range with one work-item for each pixel"},
                                              {"iwxih", "one work-item for each pixel of the input"},
                                              {"ow/2xoh/2", "one work-item for each 2x2 pixels"},
                                              {"ow/4xoh", "one work-item for each 4 pixels of a row"},
                                              {"oh", "one work-item for each row"},
                                              {"ow", "one work-item for each column"}}};

}  // namespace

std::string advise_on_refusal(const Summary& summary, const FileLaunch& refused, Size input, Size output,
                              const std::function<std::optional<Report>(const FileLaunch&)>& try_launch) {
    const auto fits = [&](Size items, std::optional<Size> group) {
        FileLaunch changed = refused;
        changed.pass.items = items;
        changed.pass.group = group;
        const std::optional<Report> report = try_launch(changed);
        return report && !report->has(Rule::write_race);
    };

    if (std::ranges::any_of(summary.image_accesses,
                            [&](const ImageAccess& access) { return is_fixable(access, summary.terms); }) &&
        try_launch({refused.launch, refused.pass, true}))
        return std::string(sampler_fix_advice);

    std::string advice;
    if (!refused.pass.group && !summary.signature.required_group && depends_on_group(summary)) {
        advice = "\npixvet chose the work-group size, on which this kernel may depend: ";
        for (const Size group : common_groups)
            if (fits(*refused.pass.items, group))
                return advice + fmt::format("if it is written for {0}, add :group={0} to the filter",
                                            to_string(group));
        advice += "if it is written for a certain one, give that with :group=WxH";
    }
    for (const auto& [rule, meaning] : common_shapes) {
        const Size items = SizeRule(rule, true).apply(input, output);
        if (items != refused.pass.items && fits(items, refused.pass.group))
            return advice + fmt::format("\nif the kernel is written for {}, add :global={} to the filter",
                                        meaning, rule);
    }

    FileLaunch partial = refused;
    for (auto& [name, argument] : partial.launch.arguments)
        if (auto* image = std::get_if<ImageArgument>(&argument)) image->partial = true;
    if (!try_launch(partial)) return advice;
    return advice +
           "\nif the kernel needs other work-items than these, give them with :global=WxH"
           "\nif it is meant to write only part of the picture, add :partial=1 to the filter, which runs the "
           "same launch and leaves the other pixels zero";
}

}  // namespace pixvet
