#include "compiler/backend/rewrite.hpp"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "check/sampler_fix.hpp"
#include "compiler/backend/guard_writer.hpp"
#include "compiler/backend/shift_writer.hpp"
#include "compiler/frontend/frontend.hpp"
#include "compiler/summary/fix_samplers.hpp"
#include "compiler/summary/prepare.hpp"
#include "compiler/summary/summarise.hpp"

namespace pixvet {

Rewritten rewrite(const RewriteRequest& request) {
    const Source& source = request.source;
    llvm::LLVMContext context;
    SourceFacts facts;
    const std::unique_ptr<llvm::Module> module = compile(source, context, facts);
    const auto signature = std::ranges::find(facts.kernels, source.kernel, &Signature::name);
    if (module == nullptr || signature == facts.kernels.end())
        return {.error = "'" + source.name + "' does not compile, or has no kernel '" + source.kernel + "'"};

    mark_volatile_loads(*module);
    prepare_module(*module);
    llvm::Function& kernel = flatten_kernel(*module, source.kernel);
    if (fixes_samplers(facts.resolved)) fix_samplers(kernel);
    try {
        if (request.guards.empty() && request.is_shifted)
            return {ShiftWriter<Writer>(request.scales_coordinates, kernel, *signature).write()};
        if (request.guards.empty()) return {Writer(kernel, *signature).write()};
        Summary summary{.signature = *signature};
        const Origins origins = summarise(kernel, facts, summary);
        if (count_accesses(summary) != request.accesses)
            throw SystemError("a second analysis of '" + source.kernel +
                              "' found other accesses than the first");
        if (request.is_shifted)
            return {
                ShiftWriter<GuardWriter>(request.scales_coordinates, kernel, summary, origins, request.guards)
                    .write()};
        return {GuardWriter(kernel, summary, origins, request.guards).write()};
    } catch (const InputError& error) {
        return {.error = error.what()};
    }
}

}  // namespace pixvet
