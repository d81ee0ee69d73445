#include "check/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "support/text.hpp"

namespace pixvet {

Source resolved_source(const Program& program, const Signature& kernel, const Dialect& dialect) {
    Source source{.name = kernel.where.file,
                  .text = program.resolved,
                  .dialect = dialect,
                  .standard = program.standard,
                  .kernel = kernel.name,
                  .host_build = program.host_build};
    if (source.host_build) source.host_build->is_repeated = true;
    return source;
}

bool is_suppressed(const Diagnostic& diagnostic, const Program& program) {
    return std::ranges::any_of(program.suppressions, [&](const Suppression& waived) {
        const bool is_doubt = diagnostic.is_doubt && waived.rule == Rule::unproven_access;
        return (waived.rule == diagnostic.rule || is_doubt) && waived.line == diagnostic.where.line &&
               waived.file == diagnostic.where.file;
    });
}

const Summary& Program::kernel(const std::string& name) const {
    std::vector<std::string> names;
    for (const Summary& summary : kernels) {
        if (summary.signature.name == name || (name.empty() && kernels.size() == 1)) return summary;
        names.push_back(summary.signature.name);
    }
    if (!compiles) return kernels.front();
    const std::string& file = kernels.front().signature.where.file;
    throw InputError(fmt::format("'{}' has {}: {}", file,
                                 name.empty() ? "several kernels, so name one" : "no kernel '" + name + "'",
                                 suggest(name, names, "kernels")));
}

}  // namespace pixvet
