#pragma once

#include <map>
#include <memory>

#include "check/checker.hpp"
#include "check/flat_layout.hpp"
#include "compiler/client/analyser.hpp"
#include "device/catalogue.hpp"
#include "device/watchdog.hpp"

namespace pixvet {

class Device;

/// A kernel that has been analysed for a device.
struct ReadyKernel {
    std::shared_ptr<const Program> program;
    std::unique_ptr<Checker> checker;
    DeviceLimits limits;  ///< the kernel's own, once it is built
    /// What the device has said of the struct that each parameter is or points to.
    std::map<std::string, FlatLayout> layouts;
};

/// The kernel of a launch, in the text that was proven, whatever has happened to its files since.
Source proven_source(const CheckedLaunch& checked, const DeviceInfo& device);

/// An open device, and the kernels that have been made ready on it. For one thread at a time.
class Runner {
public:
    /// `queue` is as for a Device.
    explicit Runner(const DeviceInfo& device, Analyser analyser = Analyser(),
                    _cl_command_queue* queue = nullptr);
    /// On another queue of the first's device, with the same settings. The two may be used at once.
    explicit Runner(const Runner* first);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    Device& device() { return *device_; }
    const DeviceInfo& device_info() const;
    Size largest_image() const;

    /// How long a launch or a transfer may take. One that takes longer throws ToolFailure, and from then on
    /// every use of the device throws SystemError.
    void set_timeout(Seconds timeout);

    /// Whether launches may run with doubts that no guard can settle, such as an unproven barrier. Such a
    /// launch may hang or crash the device.
    void allow_unproven(bool allowed) { allows_unproven_ = allowed; }
    bool allows_unproven() const { return allows_unproven_; }

    /// Analyses and builds a kernel, unless that has been done. `name` may be empty if the source has only
    /// one. Throws RefusedError if it does not compile, and ToolFailure if a compiler crashes or hangs.
    ReadyKernel& ready(Source source, const std::string& name);
    ReadyKernel& ready(ReadyKernel& kernel);

    /// The same without the build, which a kernel that is lowered never needs.
    ReadyKernel& analysed(Source source, const std::string& name);

    /// See Device::compile_together().
    void compile_together(const std::vector<std::shared_ptr<const Program>>& programs);

    /// These take a kernel that any runner of the device has analysed.
    ReadyKernel& kernel_of(const std::shared_ptr<const Program>& program, const Summary& summary);
    const Checker& checker_of(const CheckedLaunch& checked);

    /// Builds the kernel. Returns the most work-items that the driver takes in one of its groups.
    std::int64_t group_items(const CheckedLaunch& checked, bool is_shifted);

    /// What the driver gets for a launch: its kernel written back from the IR, with its guards and fixed
    /// samplers, or else the very program that was proven. Throws RefusedError if it needs the first, and
    /// that cannot be written. One that `is_shifted` does a CheckedTile.
    const Program& program_for(const CheckedLaunch& checked, bool is_shifted = false);

    /// Whether a shifted kernel gets the same pixels if it scales normalized coordinates itself. A CPU's
    /// driver does just that, but a texture unit has a precision of its own.
    bool scales_coordinates() const { return device_info().kind == DeviceInfo::cpu; }

    Analyser& analyser() { return analyser_; }

    /// For analyses, guards and solving, and not for builds.
    int helper_runs() const { return analyser_.helper_runs(); }
    int builds() const;

private:
    struct WrittenBack {
        Program program;
        std::string error;  ///< what could not be written
    };

    const WrittenBack& written_back(const Program& program, const Summary& summary, RewriteRequest request);

    std::unique_ptr<Device> device_;
    Analyser analyser_;
    std::shared_ptr<Memo<std::shared_ptr<const Program>>> programs_;  // shared with its siblings
    std::map<const Summary*, ReadyKernel> kernels_;
    std::map<std::string, WrittenBack> written_back_;
    bool allows_unproven_ = false;
};

}  // namespace pixvet
