#pragma once

#include <string>
#include <string_view>

#include "graph/chain.hpp"
#include "runtime/runner.hpp"

namespace pixvet::testing {

/// The default device, or the one that $PIXVET_DEVICE names.
const DeviceInfo& test_device();

/// A runner that compiles in this process, which PoCL does several times as fast. The tests of the command
/// line and of drivers go through pixvet-builder.
struct QuickRunner : Runner {
    explicit QuickRunner(const DeviceInfo& device, Analyser analyser = Analyser());
};

/// One for all the tests of a program, so that each kernel is built once.
Runner& shared_runner();

/// The test device, posing as one of that kind so as to get its tuned and lowered kernels.
DeviceInfo test_device_as(DeviceInfo::Kind kind);
Runner& shared_runner_as(DeviceInfo::Kind kind);

Image run_chain(const Chain& chain, const Image& input, bool optimize);

/// What is wrong with each stage that differs from its reference; empty if none does.
std::string disagreements(Runner& runner, const Chain& chain, const Image& input, bool optimize);

/// A filter named "probe" with the given kernel, whose reference is a copy of `src` to `dst`.
class Probe {
public:
    explicit Probe(std::string source, WriteOnlyImage::Coverage coverage = WriteOnlyImage::whole);
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;

    /// May name the built-in filters too. Valid while this lives.
    Chain chain(std::string_view text = "probe") const { return parse_chain(text, registry_); }

private:
    KernelFiles files_;
    Registry registry_;
};

/// A kernel with the ports `src` and `dst`, in whose `body` the work-item's position is `p`.
std::string kernel_with(std::string_view body);

}  // namespace pixvet::testing
