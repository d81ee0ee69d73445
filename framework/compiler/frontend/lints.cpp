#include "compiler/frontend/lints.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "compiler/frontend/syntax_tree.hpp"

namespace pixvet {
namespace {

using llvm::dyn_cast;

bool is_double(clang::QualType type) {
    if (type.isNull()) return false;
    const clang::Type* element = type->getPointeeOrArrayElementType();
    if (const auto* vector = element->getAs<clang::VectorType>())
        element = vector->getElementType().getTypePtr();
    return element->isSpecificBuiltinType(clang::BuiltinType::Double);
}

/// Whether the statement spells out a double, or uses something that is declared as one.
bool names_double(const clang::Stmt* statement) {
    if (const auto* list = dyn_cast<clang::DeclStmt>(statement))
        return std::ranges::any_of(list->decls(), [](const clang::Decl* declaration) {
            const auto* variable = dyn_cast<clang::VarDecl>(declaration);
            return variable != nullptr && is_double(variable->getType());
        });
    return llvm::isa<clang::DeclRefExpr, clang::MemberExpr, clang::ExplicitCastExpr>(statement) &&
           is_double(llvm::cast<clang::Expr>(statement)->getType());
}

/// The unsuffixed literal that makes the expression a double, if one does.
const clang::FloatingLiteral* double_literal_in(const clang::Expr* expression) {
    std::vector<const clang::Expr*> pending{expression};
    while (!pending.empty()) {
        const clang::Expr* part = pending.back()->IgnoreParenImpCasts();
        pending.pop_back();
        if (!is_double(part->getType())) continue;
        if (const auto* literal = dyn_cast<clang::FloatingLiteral>(part)) return literal;
        for (const clang::Stmt* child : part->children())
            if (const auto* operand = llvm::dyn_cast_or_null<clang::Expr>(child)) pending.push_back(operand);
    }
    return nullptr;
}

/// Whether the operand of a comma can be there only for its effect.
bool is_action(const clang::Expr* operand) {
    operand = operand->IgnoreParenImpCasts();
    const auto* binary = dyn_cast<clang::BinaryOperator>(operand);
    const auto* unary = dyn_cast<clang::UnaryOperator>(operand);
    return operand->getType()->isVoidType() || (binary != nullptr && binary->isAssignmentOp()) ||
           (unary != nullptr && unary->isIncrementDecrementOp());
}

/// The member of a struct in `type`, at any depth, that is or holds vectors of three lanes.
const clang::FieldDecl* member_of_three_lanes(clang::QualType type) {
    const clang::RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
    if (record == nullptr) return nullptr;
    for (const clang::FieldDecl* field : record->fields()) {
        const auto* vector = field->getType()->getBaseElementTypeUnsafe()->getAs<clang::VectorType>();
        if (vector != nullptr && vector->getNumElements() == 3) return field;
        if (const clang::FieldDecl* inner = member_of_three_lanes(field->getType())) return inner;
    }
    return nullptr;
}

class Linter {
public:
    Linter(const clang::ASTContext& tree, const SourceFacts& facts) : tree_(tree), facts_(facts) {}

    std::vector<Diagnostic> run(const clang::FunctionDecl& kernel) {
        check_arguments(kernel);
        use(&kernel);
        while (!pending_.empty()) {
            const auto [code, result] = pending_.back();
            pending_.pop_back();
            const std::vector<const clang::Stmt*> statements = statements_in(code);
            const bool wants_double =
                facts_.enables_fp64 || is_double(result) || std::ranges::any_of(statements, names_double);
            for (const clang::Stmt* statement : statements) visit(statement, wants_double);
        }
        return found_;
    }

private:
    /// Another build may use what this one's macros and conditionals drop.
    void check_arguments(const clang::FunctionDecl& kernel) {
        const clang::SourceRange body = kernel.getBody()->getSourceRange();
        if (body.getBegin().isMacroID() || !facts_.errors.empty()) return;
        for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
            const std::string name = parameter->getNameAsString();
            if (parameter->isReferenced() || parameter->hasAttr<clang::UnusedAttr>() ||
                parameter->getLocation().isMacroID() || name.empty() ||
                !number_type(parameter->getType(), tree_) || facts_.skipped_words.contains(name) ||
                std::ranges::count(words_in(body, tree_.getSourceManager()), name) > 0)
                continue;
            found_.push_back({.rule = Rule::unused_argument,
                              .where = locate(parameter->getLocation(), tree_.getSourceManager(), facts_),
                              .message = fmt::format("the argument '{}' is never used", name),
                              .help = fmt::format(
                                  "use it or remove it; if the host must pass it, write (void){};", name)});
        }
    }

    void use(const clang::Decl* declaration) {
        const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
        const auto* variable = dyn_cast<clang::VarDecl>(declaration);
        const clang::Stmt* code = function != nullptr ? function->getBody() : nullptr;
        if (variable != nullptr) check_table(*variable);
        if (variable != nullptr && variable->isFileVarDecl()) code = variable->getAnyInitializer();
        if (code != nullptr && seen_.insert(code).second)
            pending_.emplace_back(code,
                                  function != nullptr ? function->getReturnType() : variable->getType());
    }

    void visit(const clang::Stmt* statement, bool wants_double) {
        if (const auto* reference = dyn_cast<clang::DeclRefExpr>(statement)) use(reference->getDecl());
        const auto* cast = dyn_cast<clang::CastExpr>(statement);
        if (cast != nullptr && cast->getCastKind() == clang::CK_VectorSplat)
            check_comma(cast->getSubExpr(), cast->getType());
        // A list without its type often leaves a call with no one overload.
        if (const auto* failed = dyn_cast<clang::RecoveryExpr>(statement))
            for (const clang::Expr* argument : failed->subExpressions()) check_comma(argument, {});
        const auto* operation = dyn_cast<clang::BinaryOperator>(statement);
        if (operation != nullptr && !wants_double) check_precision(*operation);
    }

    /// `value` stands where a vector is wanted, of the type `vector` unless that is null.
    void check_comma(const clang::Expr* value, clang::QualType vector) {
        value = value->IgnoreParenImpCasts();
        if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value)) {
            check_comma(choice->getTrueExpr(), vector);
            return check_comma(choice->getFalseExpr(), vector);
        }
        const auto* comma = dyn_cast<clang::BinaryOperator>(value);
        if (comma == nullptr || !comma->isCommaOp()) return;
        int count = 1;
        const clang::Expr* rest = comma;
        for (const auto* link = comma; link != nullptr && link->isCommaOp();
             link = dyn_cast<clang::BinaryOperator>(rest)) {
            if (link != comma && is_action(link->getRHS())) return;
            rest = link->getLHS()->IgnoreImpCasts();
            ++count;
        }
        if (is_action(rest)) return;

        std::optional<NumberType> type = number_type(vector.isNull() ? comma->getType() : vector, tree_);
        if (!type) return;
        if (vector.isNull()) type->lanes = count;
        std::string list = text_of(*comma, tree_);
        if (list.empty()) list = "..., ...";
        report(Rule::comma_operator, comma->getBeginLoc(),
               fmt::format("({}) is no vector: the comma operator keeps only the last value", list),
               fmt::format("put the type before it: ({})({})", to_string(*type), list));
    }

    void check_table(const clang::VarDecl& variable) {
        if (variable.getType().getAddressSpace() != clang::LangAS::opencl_constant) return;
        if (const clang::FieldDecl* member = member_of_three_lanes(variable.getType()))
            report(Rule::constant_vec3_struct, variable.getLocation(),
                   fmt::format(
                       "the constant '{}' has the three-lane member '{}', after which NVIDIA's driver 580 "
                       "lays the data out wrongly",
                       variable.getNameAsString(), member->getNameAsString()),
                   "give the member four lanes, which take the same room");
    }

    void check_precision(const clang::BinaryOperator& operation) {
        const auto* update = dyn_cast<clang::CompoundAssignOperator>(&operation);
        const bool is_arithmetic =
            update != nullptr || operation.isAdditiveOp() || operation.isMultiplicativeOp();
        if (!is_arithmetic || operation.containsErrors() ||
            !is_double(update != nullptr ? update->getComputationResultType() : operation.getType()))
            return;
        const clang::FloatingLiteral* literal = double_literal_in(operation.getRHS());
        if (literal == nullptr) literal = double_literal_in(operation.getLHS());
        if (literal == nullptr || is_folded(operation)) return;

        const clang::SourceManager& sources = tree_.getSourceManager();
        const clang::SourceLocation at = literal->getLocation();
        const std::string macro =
            at.isMacroID() ? clang::Lexer::getImmediateMacroName(at, sources, tree_.getLangOpts()).str() : "";
        llvm::SmallString<32> buffer;
        const bool is_built_in = macro.starts_with("M_") && sources.isInSystemMacro(at);
        const std::string text = is_built_in ? macro
                                             : clang::Lexer::getSpelling(sources.getSpellingLoc(at), buffer,
                                                                         sources, tree_.getLangOpts())
                                                   .str();
        report(Rule::double_precision, at,
               fmt::format("{} is a double, so this arithmetic is done in double precision", text),
               fmt::format(
                   "write {}{}, or if you want doubles, add: #pragma OPENCL EXTENSION cl_khr_fp64 : enable",
                   text, is_built_in ? "_F" : "f"),
               {"most GPUs are much slower at it, and a device without doubles rounds differently"});
    }

    /// Whether a compiler works it out: Clang does not evaluate built-ins, but optimisers do.
    bool is_folded(const clang::Expr& expression) const {
        return std::ranges::none_of(statements_in(&expression), [&](const clang::Stmt* part) {
            const auto* reference = dyn_cast<clang::DeclRefExpr>(part);
            const auto* variable =
                reference != nullptr ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
            if (variable != nullptr) {
                const clang::Expr* value = variable->getAnyInitializer();
                return !variable->getType().isConstant(tree_) || value == nullptr ||
                       value->containsErrors() || !variable->getType()->isArithmeticType() ||
                       !value->isEvaluatable(tree_);
            }
            const auto* call = dyn_cast<clang::CallExpr>(part);
            return call != nullptr && !is_double(call->getType());
        });
    }

    /// Once a line.
    void report(Rule rule, clang::SourceLocation at, std::string message, std::string help,
                std::vector<std::string> notes = {}) {
        const Location where = locate(at, tree_.getSourceManager(), facts_);
        if (reported_.emplace(rule, where.file, where.line).second)
            found_.push_back({rule, where, std::move(message), std::move(help), std::move(notes)});
    }

    const clang::ASTContext& tree_;
    const SourceFacts& facts_;
    std::vector<std::pair<const clang::Stmt*, clang::QualType>> pending_;  // code, and the type that it gives
    std::set<const clang::Stmt*> seen_;
    std::set<std::tuple<Rule, std::string, int>> reported_;
    std::vector<Diagnostic> found_;
};

}  // namespace

std::vector<Diagnostic> lint(const clang::FunctionDecl& kernel, const SourceFacts& facts) {
    return Linter(kernel.getASTContext(), facts).run(kernel);
}

}  // namespace pixvet
