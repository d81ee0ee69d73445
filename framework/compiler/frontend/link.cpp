#include "compiler/frontend/link.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include <pixvet/error.hpp>

namespace pixvet {
namespace {

bool is_strong(const llvm::GlobalValue& value) {
    return !value.isDeclaration() && value.hasExternalLinkage();
}

/// An inline function of a shared header is defined in both. Each module keeps its own.
void hide_twins(llvm::Module& module, const llvm::Module& whole) {
    for (llvm::GlobalValue& value : module.global_values()) {
        const llvm::GlobalValue* twin = whole.getNamedValue(value.getName());
        if (twin != nullptr && is_strong(value) && is_strong(*twin))
            value.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
}

}  // namespace

std::unique_ptr<llvm::Module> compile_and_link(const Source& source, llvm::LLVMContext& context,
                                               SourceFacts& facts) {
    if (source.linked.empty()) return compile(source, context, facts);
    std::vector<Source> units = source.linked;
    units.push_back(source);
    std::unique_ptr<llvm::Module> whole;
    bool all_compile = true;
    for (Source& unit : units) {
        unit.kernel.clear();  // another unit may call any of its functions
        std::unique_ptr<llvm::Module> module = compile(unit, context, facts);
        all_compile = all_compile && module != nullptr;
        if (!all_compile) continue;
        if (whole == nullptr) {
            whole = std::move(module);
            continue;
        }
        hide_twins(*module, *whole);
        if (llvm::Linker::linkModules(*whole, std::move(module)))
            throw SystemError("cannot link " + unit.name);
    }
    return all_compile ? std::move(whole) : nullptr;
}

}  // namespace pixvet
