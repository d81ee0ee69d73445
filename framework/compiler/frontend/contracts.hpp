#pragma once

#include "compiler/frontend/facts.hpp"

namespace clang {
class ASTContext;
}

// A contract is parsed in a second run of Clang, as a function that has its kernel's parameters.

namespace pixvet {

class ContractReader {
public:
    /// Finds the kernel of each contract, in the first run. One that has none is an error.
    ContractReader(const clang::ASTContext& tree, const Source& source, SourceFacts& facts);

    /// To follow the source in the second run. It is empty if there is no contract.
    const std::string& appendix() const { return appendix_; }

    /// Fills in `facts.contracts`, from the second run's tree and errors.
    void read(const clang::ASTContext& tree, const std::vector<Diagnostic>& errors, SourceFacts& facts) const;

private:
    std::vector<GivenContract> contracts_;
    std::string appendix_;
};

}  // namespace pixvet
