#pragma once

#include <gtest/gtest.h>

#include "runtime/pipeline.hpp"
#include "runtime/runner.hpp"
#include "testing/chains.hpp"
#include "verify/judge.hpp"

namespace pixvet::testing {

/// The names of the first stage's kernels, which are expected to need no guard.
std::vector<std::string> kernels_of(const Pipeline& pipeline);

/// Runs the GPU families, whatever the device is. A device that is no GPU stands in for one: it gets
/// NVIDIA's plans, and the portable form of each instruction.
class GpuBench {
public:
    enum Maker { usual, other };  ///< `other` gets the plans for a GPU that is not NVIDIA's

    explicit GpuBench(Maker maker = usual);

    /// Adds a filter named `name`, which declares that sum.
    void add(const std::string& name, const WindowSum& filter);

    /// Expects the chain's one stage to agree with its reference and to need no guard. Returns its kernels'
    /// names.
    std::vector<std::string> run(const std::string& chain, const Image& input);

    /// Runs noise in the given format at awkward sizes, and expects these kernels.
    void expect_agreement(const std::string& chain, Layout layout, Depth depth,
                          const std::vector<std::string>& kernels);

    Runner& runner() { return runner_; }

private:
    QuickRunner runner_;
    Registry registry_;
    Judge judge_;
};

}  // namespace pixvet::testing
