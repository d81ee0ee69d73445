#pragma once

#include "compare/suite/suite.hpp"
#include "graph/chain.hpp"

namespace pixvet {

/// Which of a case's limits hold for each image and value of its chain. Those that are meant for pixels would
/// let a wrong count or mean pass.
class CaseLimits {
public:
    /// `given` has the case's mask. All three outlive this.
    CaseLimits(const Case& test, const Chain& chain, const Thresholds& given)
        : test_(test), chain_(chain), given_(given) {}

    const Chain& chain() const { return chain_; }

    /// For values, if no picture is compared with them.
    Thresholds for_values() const;

    Thresholds of(const std::string& label) const;

private:
    const Case& test_;
    const Chain& chain_;
    const Thresholds& given_;
};

}  // namespace pixvet
