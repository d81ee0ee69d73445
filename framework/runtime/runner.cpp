#include "runtime/runner.hpp"

#include <fmt/core.h>

#include "check/sampler_fix.hpp"
#include "compiler/client/protocol.hpp"
#include "device/device.hpp"

namespace pixvet {

Source proven_source(const CheckedLaunch& checked, const DeviceInfo& device) {
    return {.name = checked.signature().where.file,
            .text = checked.program().resolved,
            .dialect = device.dialect,
            .standard = checked.program().standard,
            .kernel = checked.signature().name};
}

Runner::Runner(const DeviceInfo& device, Analyser analyser, cl_command_queue queue)
    : device_(with_driver([&] { return std::make_unique<Device>(device, analyser.cache(), queue); })),
      analyser_(std::move(analyser)) {}

Runner::~Runner() = default;

Size Runner::largest_image() const {
    return device_->limits().image_size;
}

const DeviceInfo& Runner::device_info() const {
    return device_->info();
}

void Runner::set_timeout(Seconds timeout) {
    device_->set_timeout(timeout);
}

int Runner::builds() const {
    return device_->builds();
}

ReadyKernel& Runner::ready(Source source, const std::string& name) {
    ReadyKernel& kernel = analysed(std::move(source), name);
    kernel.limits.group_items = with_driver(
        [&] { return device_->group_items(*kernel.program, kernel.checker->summary().signature.name); });
    return kernel;
}

bool Runner::build_fits(const CheckedLaunch& checked, bool is_shifted) {
    const Program& program = is_shifted ? program_for(checked, true) : checked.program();
    const Extent& group = *checked.launch().range->local;
    return group[0] * group[1] * group[2] <=
           with_driver([&] { return device_->group_items(program, checked.signature().name); });
}

ReadyKernel& Runner::analysed(Source source, const std::string& name) {
    source.dialect = device_->info().dialect;
    const std::string key = hash_of(pack(source));
    std::shared_ptr<const Program>& program = programs_[key];
    if (!program || !is_current(*program)) program = analyser_.analyse(source);
    if (const auto known = kernels_.find(key + name);
        known != kernels_.end() && known->second.program == program)
        return known->second;

    ReadyKernel kernel{program,
                       std::make_unique<Checker>(program, program->kernel(name), analyser_.solver())};
    if (!program->compiles) throw refusal(kernel.checker->check({}));
    kernel.limits = device_->limits();
    return kernels_[key + name] = std::move(kernel);
}

const Program& Runner::program_for(const CheckedLaunch& checked, bool is_shifted) {
    if (!is_shifted && checked.guards().empty() && !fixes_samplers(checked.program().resolved))
        return checked.program();
    const Signature& signature = checked.signature();
    const RewriteRequest request{proven_source(checked, device_info()), checked.guards(),
                                 count_accesses(checked.summary()), is_shifted,
                                 is_shifted && scales_coordinates()};
    const std::string key = hash_of(pack(request));
    if (const auto known = guarded_.find(key); known != guarded_.end()) return known->second;

    const auto [text, error] = analyser_.rewrite(request);
    if (!error.empty() && is_shifted)
        throw RefusedError(
            fmt::format("'{}' cannot be tiled, since it cannot be written again with an origin: {}",
                        signature.name, error));
    if (!error.empty() && checked.guards().empty())
        throw RefusedError(fmt::format("the samplers of '{}' cannot be fixed: {}", signature.name, error));
    if (!error.empty())
        throw RefusedError(
            fmt::format("{}\n  note: it cannot run guarded: {}", refusal(checked.report()).what(), error));
    return guarded_[key] = {.kernels = {{.signature = signature}},
                            .compiles = true,
                            .resolved = text,
                            .standard = std::max(request.source.standard, 120)};
}

}  // namespace pixvet
