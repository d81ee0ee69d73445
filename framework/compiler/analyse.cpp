#include "compiler/analyse.hpp"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "check/sampler_fix.hpp"
#include "compiler/frontend/link.hpp"
#include "compiler/summary/fix_samplers.hpp"
#include "compiler/summary/prepare.hpp"
#include "compiler/summary/summarise.hpp"

namespace pixvet {

Program analyse(const Source& source) {
    llvm::LLVMContext context;
    SourceFacts facts;
    const std::unique_ptr<llvm::Module> module = compile_and_link(source, context, facts);
    Program program{.compiles = module != nullptr && !facts.kernels.empty(),
                    .resolved = facts.resolved,
                    .dependencies = facts.dependencies,
                    .suppressions = facts.suppressions,
                    .standard = source.standard,
                    .structs = facts.structs,
                    .struct_arguments = facts.struct_arguments,
                    .may_be_other_text = facts.tests_drivers_macro && source.host_build->is_particular,
                    .host_build = source.host_build};
    if (facts.kernels.empty()) {
        facts.kernels.push_back({.where = {source.name}});
        program.has_no_kernel = facts.errors.empty();
        if (facts.errors.empty())
            facts.errors.push_back({Rule::compile_error,
                                    {source.name},
                                    "the source defines no kernel",
                                    "begin the function that the host launches with 'kernel void'"});
    }
    if (program.compiles) prepare_module(*module);
    for (const Signature& signature : facts.kernels) {
        Summary summary{.signature = signature,
                        .is_own = source.is_own,
                        .is_lowered = source.is_lowered,
                        .faults = facts.errors};
        for (const auto& warnings : {facts.file_warnings, facts.warnings[signature.name]})
            summary.faults.insert(summary.faults.end(), warnings.begin(), warnings.end());
        if (program.compiles && (source.kernel.empty() || source.kernel == signature.name)) {
            llvm::Function& kernel = flatten_kernel(*module, signature.name);
            if (fixes_samplers(facts.resolved)) fix_samplers(kernel);
            summarise(kernel, facts, summary);
        }
        program.kernels.push_back(std::move(summary));
    }
    return program;
}

}  // namespace pixvet
