#include <pixvet/diagnostic.hpp>
#include <pixvet/error.hpp>

#include "support/text.hpp"

namespace pixvet {

struct PIXVET_LOCAL RefusedError::Details {
    std::string kernel;
    std::vector<Diagnostic> diagnostics;
    std::string stage;
};

RefusedError::RefusedError(const std::string& message, std::string kernel,
                           std::vector<Diagnostic> diagnostics)
    : Error(message),
      details_(std::make_shared<Details>(Details{std::move(kernel), std::move(diagnostics)})) {}

RefusedError::RefusedError(const std::string& message, const RefusedError& cause)
    : Error(message), details_(cause.details_) {}

RefusedError RefusedError::in_stage(const std::string& stage) const {
    RefusedError staged(stage + ": " + what());
    staged.details_ = std::make_shared<Details>(Details{kernel(), diagnostics(), stage});
    return staged;
}

// Inline, so that the library does not export it.
inline const RefusedError::Details& RefusedError::details() const {
    static const Details none;
    return details_ ? *details_ : none;
}

const std::vector<Diagnostic>& RefusedError::diagnostics() const {
    return details().diagnostics;
}

const std::string& RefusedError::kernel() const {
    return details().kernel;
}

const std::string& RefusedError::stage() const {
    return details().stage;
}

ToolFailure::ToolFailure(Diagnostic diagnostic)
    : SystemError(std::string(trim(to_text(diagnostic)))), diagnostic_(std::move(diagnostic)) {}

}  // namespace pixvet
