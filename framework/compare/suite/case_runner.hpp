#pragma once

#include <functional>

#include "compare/report/result.hpp"
#include "compare/suite/limits.hpp"
#include "graph/chain.hpp"
#include "runtime/runner.hpp"
#include "support/option_text.hpp"

namespace pixvet {

/// Runs a suite's cases on one device, and opens the others that they name.
class CaseRunner {
public:
    struct Settings {
        bool update = false;  ///< write each reference file that is missing or fails
        ReadOptions read;
        std::function<void(Runner&)> on_opening;
        std::function<std::string(const std::string& name)> update_command;
    };

    /// The suite must outlive this.
    CaseRunner(const Suite& suite, const DeviceInfo& device, Settings settings);

    /// Fills in what it finds, apart from the time. Throws the Error
    /// that keeps it from comparing, and then has written nothing.
    void run(const Case& test, CaseResult& result, CaseImages& images);

private:
    Runner& runner_for(const DeviceInfo& device);
    /// To OpenCV, to stored values, to another chain or to another device.
    void hold_to_model(const Case& test, const CaseLimits& limits, const Chain& other_chain,
                       const std::vector<const Image*>& inputs, CaseResult& result, CaseImages& images);

    const Suite& suite_;
    DeviceInfo device_;
    Settings settings_;
    std::map<int, Runner> runners_;  // by the device's index
};

}  // namespace pixvet
