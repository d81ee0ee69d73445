#pragma once

#include <clang/Basic/Diagnostic.h>

#include "compiler/frontend/facts.hpp"

namespace pixvet {

/// Turns Clang's errors into `facts.errors`, each under the most specific rule.
class CompileErrors : public clang::DiagnosticConsumer {
public:
    CompileErrors(std::string file, SourceFacts& facts) : file_(std::move(file)), facts_(facts) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) override;

    /// Adds these errors, each in place of any at its place.
    void explain_with(const std::vector<Diagnostic>& better);

private:
    std::string file_;
    SourceFacts& facts_;
    bool takes_notes_ = false;
};

}  // namespace pixvet
