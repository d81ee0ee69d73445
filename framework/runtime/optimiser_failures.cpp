#include "runtime/optimiser_failures.hpp"

#include <fmt/core.h>

#include "compiler/client/failure.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::string note_line(std::string_view text) {
    return fmt::format("\n  note: {}", text);
}

std::string reason_for(const SystemError& error) {
    constexpr std::size_t most_lines = 4;  // of a driver's log
    std::string reason;
    if (const auto* failure = dynamic_cast<const ToolFailure*>(&error)) {
        reason = failure->diagnostic().message;
        for (const std::string& note : failure->diagnostic().notes) reason += note_line(note);
        return reason;
    }
    const std::vector<std::string_view> lines = split(trim(error.what()), "\n");
    for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
        reason += i == 0 ? std::string(lines[i]) : note_line(lines[i]);
    return reason;
}

}  // namespace

std::optional<std::string> OptimiserFailures::attempt(const std::string& subject,
                                                      const std::function<void()>& work) {
    const DeviceInfo& device = runner_.device_info();
    const HelperLimits limits = HelperLimits::of_user();
    const std::string key =
        fmt::format("failure\n{}\n{}\n{}\n{} {} {}", device.name, device.platform, device.driver,
                    limits.time.count(), limits.mebibytes, hash_of(subject));
    if (const auto known = found_.find(key); known != found_.end()) return known->second;
    if (const std::optional<std::string> known = runner_.analyser().find_note(key))
        return *known + note_line("that is remembered from an earlier run; to try again, empty the cache");
    try {
        work();
        return std::nullopt;
    } catch (const SystemError& error) {
        return found_[key] = reason_for(error);
    }
}

void remember(const FailureNotes& failures, Runner& runner) {
    // The notes name a temporary file.
    for (const auto& [key, reason] : failures)
        runner.analyser().store_note(key, reason.substr(0, reason.find('\n')));
}

void require_analysed(const ReadyKernel& kernel) {
    const Summary& summary = kernel.checker->summary();
    if (!summary.unmodelled.empty())
        throw SystemError(fmt::format("the checker does not model '{}': {}", summary.signature.name,
                                      summary.unmodelled[0].what));
}

}  // namespace pixvet
