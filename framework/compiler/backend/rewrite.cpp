#include "compiler/backend/rewrite.hpp"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "check/sampler_fix.hpp"
#include "compiler/backend/guard_writer.hpp"
#include "compiler/backend/shift_writer.hpp"
#include "compiler/frontend/frontend.hpp"
#include "compiler/summary/define.hpp"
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
    Summary summary{.signature = *signature};
    const Origins origins = request.guards.empty() ? Origins{} : summarise(kernel, facts, summary);
    if (!request.guards.empty() && count_accesses(summary) != request.accesses)
        throw SystemError("a second analysis of '" + source.kernel + "' found other accesses than the first");
    define_behaviour(kernel);
    const auto text_of = [&](Writer&& writer) {
        return Rewritten{writer.write(request.zeroes_local_memory)};
    };
    try {
        const bool scales = request.scales_coordinates;
        if (request.guards.empty())
            return request.is_shifted ? text_of(ShiftWriter<Writer>(scales, kernel, *signature))
                                      : text_of(Writer(kernel, *signature));
        return request.is_shifted
                   ? text_of(ShiftWriter<GuardWriter>(scales, kernel, summary, origins, request.guards))
                   : text_of(GuardWriter(kernel, summary, origins, request.guards));
    } catch (const InputError& error) {
        return {.error = error.what()};
    }
}

}  // namespace pixvet
