#include "runtime/admission.hpp"

#include "check/sampler_fix.hpp"
#include "runtime/advice.hpp"

namespace pixvet {

CheckedLaunch Admission::admit(const Source& source, bool is_file, const Checker& checker,
                               const Launch& launch, const PassSettings& pass) {
    try {
        CheckedLaunch checked = attempt(checker, launch, pass);
        // It may still be refused, if its guards cannot be written.
        if (!checked.guards().empty() || fixes_samplers(checked.program().resolved))
            runner_.program_for(checked);
        return checked;
    } catch (const RefusedError& error) {
        if (!is_file) throw;
        throw RefusedError(error.what() + way_round(source, checker, launch, pass), error);
    }
}

Size Admission::group_for(const Checker& checker, const PassSettings& pass) const {
    if (pass.group && (!group_ || depends_on_group(checker.summary()))) return *pass.group;
    if (group_) return *group_;
    if (pass.items && pass.items->height == 1 && output_.height > 1) return {256, 1};
    return runner_.device_info().kind == DeviceInfo::gpu ? Size{32, 8} : Size{64, 4};
}

WantedRange Admission::range_for(const Checker& checker, const PassSettings& pass) const {
    return {pass.items.value_or(output_), group_for(checker, pass), pass.group.has_value()};
}

CheckedLaunch Admission::attempt(const Checker& checker, Launch launch, const PassSettings& pass) {
    const auto with_trust = [&](bool trusted) {
        launch.trusted = trusted;
        const auto [items, group, is_stated] = range_for(checker, pass);
        return admit_with_range(checker, launch, items, group, is_stated);
    };
    try {
        return with_trust(runner_.allows_unproven());
    } catch (const RefusedError& error) {
        // The way round is offered only where it would work.
        try {
            with_trust(true);
        } catch (const RefusedError&) {
            throw RefusedError(error);
        }
        throw RefusedError(std::string(error.what()) +
                               "\nno guard can settle this; to run it all the same, which may hang or crash "
                               "the device, pass --allow-unproven",
                           error);
    }
}

std::string Admission::way_round(Source source, const Checker& checker, const Launch& launch,
                                 const PassSettings& pass) {
    source.defines.emplace_back(sampler_fix_macro);
    const auto try_launch = [&](const FileLaunch& changed) -> std::optional<Report> {
        try {
            const Checker& judge = changed.fixes_samplers
                                       ? *runner_.analysed(source, changed.pass.kernel->name).checker
                                       : checker;
            return admit(source, false, judge, changed.launch, changed.pass).report();
        } catch (const RefusedError&) {
            return std::nullopt;
        }
    };
    return advise_on_refusal(checker.summary(), {launch, pass}, input_, output_, try_launch);
}

}  // namespace pixvet
