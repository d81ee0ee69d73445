#pragma once

#include <filesystem>
#include <memory>

#include "compare/report/result.hpp"

namespace pixvet {

/// Writes a static report into a folder. It takes each case's images as they come, and keeps none in memory.
class HtmlReport {
public:
    /// Throws InputError if the folder cannot be used.
    explicit HtmlReport(std::filesystem::path folder);
    HtmlReport(const HtmlReport&) = delete;
    HtmlReport& operator=(const HtmlReport&) = delete;
    ~HtmlReport();

    /// For each of the run's cases, in order.
    void add(const CaseResult& result, const CaseImages& images);

    /// Returns the page.
    std::filesystem::path finish(const SuiteResult& run);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace pixvet
