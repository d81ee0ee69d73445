#include "compiler/frontend/pointer_casts.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include "compiler/frontend/syntax_tree.hpp"

namespace pixvet {

void trust_pointer_casts(clang::Decl& declaration) {
    if (!llvm::isa<clang::FunctionDecl>(declaration) || declaration.getBody() == nullptr) return;
    for (const clang::Stmt* statement : statements_in(declaration.getBody())) {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the tree is not constant
        auto* cast = llvm::dyn_cast<clang::CStyleCastExpr>(const_cast<clang::Stmt*>(statement));
        if (cast == nullptr || !cast->getType()->isPointerType() || cast->containsErrors()) continue;
        clang::Expr* pointer = cast->getSubExpr();
        if (!pointer->getType()->isPointerType()) continue;
        // A unary plus changes no value, but Clang does not look through it for a declaration.
        cast->setSubExpr(clang::UnaryOperator::Create(declaration.getASTContext(), pointer, clang::UO_Plus,
                                                      pointer->getType(), clang::VK_PRValue,
                                                      clang::OK_Ordinary, pointer->getBeginLoc(), false, {}));
    }
}

}  // namespace pixvet
