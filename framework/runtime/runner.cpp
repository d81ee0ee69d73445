#include "runtime/runner.hpp"

#include <fmt/core.h>

#include "check/sampler_fix.hpp"
#include "compiler/client/protocol.hpp"
#include "device/device.hpp"

namespace pixvet {

namespace {

/// Packing the embedded files would take longer than checking most launches does.
std::string key_of(Source& source) {
    std::map<std::string, std::string> embedded = std::exchange(source.embedded, {});
    std::string key = pack(source);
    for (const auto& [path, text] : embedded) key += path + hash_of(text);
    source.embedded = std::move(embedded);
    return hash_of(key);
}

}  // namespace

Source proven_source(const CheckedLaunch& checked, const DeviceInfo& device) {
    return resolved_source(checked.program(), checked.signature(), device.dialect);
}

Runner::Runner(const DeviceInfo& device, Analyser analyser, cl_command_queue queue)
    : device_(with_driver([&] { return std::make_unique<Device>(device, analyser.cache(), queue); })),
      analyser_(std::move(analyser)),
      programs_(std::make_shared<Memo<std::shared_ptr<const Program>>>()) {}

Runner::Runner(const Runner* first)
    : device_(with_driver([&] { return std::make_unique<Device>(first->device_.get()); })),
      analyser_(first->analyser_),
      programs_(first->programs_),
      allows_unproven_(first->allows_unproven_) {}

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
    return ready(analysed(std::move(source), name));
}

ReadyKernel& Runner::ready(ReadyKernel& kernel) {
    kernel.limits.group_items = with_driver(
        [&] { return device_->group_items(*kernel.program, kernel.checker->summary().signature.name); });
    return kernel;
}

void Runner::compile_together(const std::vector<std::shared_ptr<const Program>>& programs) {
    device_->compile_together(programs);
}

std::int64_t Runner::group_items(const CheckedLaunch& checked, bool is_shifted) {
    const Program& program = program_for(checked, is_shifted);
    return with_driver([&] { return device_->group_items(program, checked.signature().name); });
}

ReadyKernel& Runner::analysed(Source source, const std::string& name) {
    source.dialect = device_->info().dialect;
    const std::shared_ptr<const Program> program = programs_->get(
        key_of(source), [&] { return analyser_.analyse(source); },
        [](const auto& known) { return is_current(*known); });
    ReadyKernel& kernel = kernel_of(program, program->kernel(name));
    if (!program->compiles) throw refusal(kernel.checker->check({}));
    return kernel;
}

const Checker& Runner::checker_of(const CheckedLaunch& checked) {
    return *kernel_of(checked.shared_program(), checked.summary()).checker;
}

ReadyKernel& Runner::kernel_of(const std::shared_ptr<const Program>& program, const Summary& summary) {
    if (const auto known = kernels_.find(&summary); known != kernels_.end()) return known->second;
    return kernels_[&summary] = {program, std::make_unique<Checker>(program, summary, analyser_.solver()),
                                 device_->limits()};
}

const Runner::WrittenBack& Runner::written_back(const Program& program, const Summary& summary,
                                                RewriteRequest request) {
    request.source = resolved_source(program, summary.signature, device_info().dialect);
    request.accesses = count_accesses(summary);
    request.zeroes_local_memory = !summary.is_own;
    const std::string key = hash_of(pack(request));
    if (const auto known = written_back_.find(key); known != written_back_.end()) return known->second;
    const auto [text, error] = analyser_.rewrite(request);
    return written_back_[key] = {{.kernels = {summary},
                                  .compiles = true,
                                  .resolved = text,
                                  .standard = std::max(program.standard, 120),
                                  .host_build = program.host_build},
                                 error};
}

const Program& Runner::program_for(const CheckedLaunch& checked, bool is_shifted) {
    const bool has_fixed_samplers = fixes_samplers(checked.program().resolved);
    if (!is_shifted && !has_fixed_samplers && !checked.needs_writing_back()) return checked.program();
    const auto& [program, error] = written_back(checked.program(), checked.summary(),
                                                {.guards = checked.guards(),
                                                 .is_shifted = is_shifted,
                                                 .scales_coordinates = is_shifted && scales_coordinates()});
    if (error.empty()) return program;

    const std::string& name = checked.signature().name;
    if (is_shifted)
        throw RefusedError(fmt::format(
            "'{}' cannot be tiled, since it cannot be written again with an origin: {}", name, error));
    const auto refusal_with_note = [](const Report& report, const std::string& note) {
        const RefusedError cause = refusal(report);
        return RefusedError(fmt::format("{}\n  note: {}", cause.what(), note), cause);
    };
    if (!checked.guards().empty())
        throw refusal_with_note(checked.report(), "it cannot run guarded: " + error);
    if (has_fixed_samplers)
        throw RefusedError(fmt::format("the samplers of '{}' cannot be fixed: {}", name, error));
    // The driver gets the author's text after all, so the proof must hold for that.
    const CheckedLaunch as_written = checked.as_written(analyser_.solver());
    if (as_written.needs_writing_back() && !checked.launch().trusted)
        throw refusal_with_note(as_written.report(),
                                "pixvet would give this a defined meaning, but " + error);
    return checked.program();
}

}  // namespace pixvet
