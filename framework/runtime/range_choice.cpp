#include "runtime/range_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "check/private_memory.hpp"

namespace pixvet {

Extent fitted_group(Size preferred, const DeviceLimits& device) {
    Extent group{std::min<std::int64_t>(preferred.width, device.group_extent[0]),
                 std::min<std::int64_t>(preferred.height, device.group_extent[1]), 1};
    while (group[0] * group[1] > std::max<std::int64_t>(device.group_items, 1))
        group[group[1] > 1 ? 1 : 0] /= 2;
    return group;
}

bool depends_on_group(const Summary& summary) {
    // A local id and a group id are made from the size.
    const auto is_size = [](const Term& term) {
        return term.op == Op::input && Input::unpack(term.value).kind == Input::local_size;
    };
    return !summary.group_calls.empty() || !summary.unmodelled.empty() ||
           std::ranges::any_of(summary.terms.list, is_size);
}

CheckedLaunch admit_with_range(const Checker& checker, Launch launch, Size items, Size preferred,
                               bool is_stated) {
    const Summary& summary = checker.summary();
    const std::optional<Extent>& required = summary.signature.required_group;
    const bool is_kept = !required && is_stated && depends_on_group(summary);
    const Extent needed{items.width, items.height, 1};
    DeviceLimits room = *launch.device;
    room.group_items = std::min(room.group_items, items_with_private_memory(summary, room));
    Extent group = is_kept ? Extent{preferred.width, preferred.height, 1}
                           : required.value_or(fitted_group(preferred, room));
    launch.range = {.local = group};
    std::ranges::transform(needed, group, launch.range->global.begin(), round_up);
    if (launch.range->global == needed) return checker.admit(launch);

    std::exception_ptr when_rounded;
    if (checker.extra_items_are_idle(launch, needed)) {
        try {
            return checker.admit(launch);
        } catch (const RefusedError&) {
            // The extra work-items may be the only ones at fault.
            if (required) throw;
            when_rounded = std::current_exception();
        }
    }
    // A kernel that shares work within its groups may count on their size.
    const bool is_fixed = required || is_kept || !summary.group_calls.empty();
    for (int axis = 0; axis < 2 && !is_fixed; ++axis)
        while (needed[axis] % group[axis] != 0) --group[axis];
    launch.range = {.global = needed, .local = group};
    try {
        return checker.admit(launch);
    } catch (const RefusedError& error) {
        // Its groups do not divide the exact range, which is none of the author's doing.
        if (is_fixed && when_rounded) std::rethrow_exception(when_rounded);
        if (!is_kept) throw;
        throw RefusedError(
            fmt::format(
                "{}\nthe kernel depends on its work-group size, so that stays {}: choose one that divides "
                "{}, or "
                "have work-items outside the image write nothing, so that the range can be rounded up",
                error.what(), to_string(group, 2), to_string(needed, 2)),
            error);
    }
}

}  // namespace pixvet
