#include "compiler/frontend/contracts.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/core.h>

#include <algorithm>

#include "check/model/builder.hpp"
#include "compiler/frontend/syntax_tree.hpp"

namespace pixvet {
namespace {

constexpr std::string_view contract_prefix = "__pixvet_contract";

/// These take operands of any types, unlike the built-ins.
constexpr std::string_view contract_words = R"(

#undef bytes
#undef min
#undef max
#undef abs
__attribute__((overloadable)) ulong __pixvet_bytes(const volatile __global void*);
__attribute__((overloadable)) ulong __pixvet_bytes(const volatile __local void*);
__attribute__((overloadable)) ulong __pixvet_bytes(const volatile __constant void*);
#define bytes(pointer) __pixvet_bytes(pointer)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) < (b) ? (b) : (a))
#define abs(a) max(a, -(a))
)";

struct Unreadable {
    std::string what;
};

/// An expression as terms. Integers have 64 bits and a sign, whatever their types.
class ExpressionReader {
public:
    ExpressionReader(const clang::ASTContext& tree, const Signature& signature, Builder& build)
        : tree_(tree), signature_(signature), build_(build), overflows_(build.boolean(false)) {}

    TermId contract(const clang::Expr& expression) {
        const TermId holds = condition(&expression);
        return build_.both(holds, build_.negation(overflows_));
    }

private:
    [[noreturn]] void reject(const clang::Expr* expression) const {
        const std::string text = text_of(*expression, tree_);
        throw Unreadable{text.empty() ? "a part of it" : "'" + text + "'"};
    }

    TermId zero(Type type) { return type.is_float ? build_.floating(0, type) : build_.integer(0, type); }

    TermId condition(const clang::Expr* expression) {
        const TermId own = value(expression);
        return build_.negation(equal(own, zero(build_.type(own))));
    }

    /// An argument is compared with a constant as the kernel does it, so that the two meet in one term.
    TermId equal(TermId a, TermId b) {
        const Term wide = build_.terms()[a];
        if (is_any_of(wide.op, Op::sext, Op::zext) && build_.constant(b).value_or(-1) >= 0 &&
            build_.constant(b) <= Range::all(wide.operand_type).hi)
            return build_.equals(wide.operands[0], *build_.constant(b));
        return build_.make(wide.type.is_float ? Op::feq : Op::eq, a, b);
    }

    TermId flag(TermId holds) { return build_.resize(holds, int64, false); }

    TermId input(Input which, NumberType type) {
        const TermId own = build_.input(which, type.element);
        if (type.element == int64 && !type.is_signed)
            overflows_ = build_.either(overflows_, build_.make(Op::slt, own, zero(int64)));
        return type.element.is_float ? own : build_.resize(own, int64, type.is_signed);
    }

    /// The parameter that it names, if that is of this kind.
    int parameter(const clang::Expr* expression,
                  const std::function<bool(const Parameter&)>& is_wanted) const {
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenImpCasts());
        const auto* declared =
            name != nullptr ? llvm::dyn_cast<clang::ParmVarDecl>(name->getDecl()) : nullptr;
        if (declared == nullptr || !is_wanted(signature_.parameters[declared->getFunctionScopeIndex()]))
            reject(expression);
        return static_cast<int>(declared->getFunctionScopeIndex());
    }

    /// A number among the arguments, a lane of one, or a member of a struct.
    TermId argument(const clang::Expr* whole) {
        std::int64_t offset = 0;
        const clang::Expr* part = whole;
        const auto bytes_of = [&](const clang::Expr* one) {
            return tree_.getTypeSizeInChars(one->getType()).getQuantity();
        };
        for (;; part = part->IgnoreParenImpCasts()) {
            if (const auto* lane = llvm::dyn_cast<clang::ExtVectorElementExpr>(part)) {
                llvm::SmallVector<std::uint32_t> places;
                lane->getEncodedElementAccess(places);
                if (places.size() != 1) reject(whole);
                offset += places[0] * bytes_of(lane);
                part = lane->getBase();
            } else if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(part)) {
                offset += static_cast<std::int64_t>(tree_.getFieldOffset(member->getMemberDecl()) / 8);
                part = member->getBase();
            } else if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(part)) {
                offset += build_.constant(value(element->getIdx())).value_or(1 << 24) * bytes_of(element);
                part = element->getBase();
            } else {
                break;
            }
        }
        const int index = parameter(part, [](const Parameter& one) {
            return is_any_of(one.kind, Parameter::number, Parameter::record);
        });
        const Parameter& own = signature_.parameters[index];
        const std::optional<NumberType> type = number_type(whole->getType(), tree_);
        if (!type || type->lanes != 1) reject(whole);
        if (own.kind == Parameter::number)
            return input({Input::scalar, index, static_cast<int>(offset / type->bytes())}, *type);
        const Member* member = own.member_at(offset);
        if (member == nullptr || member->type != *type) reject(whole);
        return input({Input::member, index, member->offset}, *type);
    }

    TermId work_item_query(const std::string& name, int axis) {
        const auto of_range = [&](Input::Kind kind) { return build_.input({kind, axis}); };
        if (name == "get_global_size") return of_range(Input::global_size);
        if (name == "get_local_size") return of_range(Input::local_size);
        if (name == "get_global_offset") return of_range(Input::global_offset);
        if (name == "get_num_groups")
            return build_.make(Op::udiv, of_range(Input::global_size), of_range(Input::local_size));
        if (name == "get_global_id")
            return build_.make(Op::add, build_.work_item(axis), of_range(Input::global_offset));
        if (name != "get_local_id" && name != "get_group_id") return no_term;
        return build_.make(name == "get_local_id" ? Op::urem : Op::udiv, build_.work_item(axis),
                           of_range(Input::local_size));
    }

    TermId query(const clang::CallExpr& call) {
        const std::string name =
            call.getDirectCallee() != nullptr ? call.getDirectCallee()->getNameAsString() : "";
        if (name == "get_work_dim") return input({Input::dimensions}, {});
        if (call.getNumArgs() != 1) reject(&call);
        if (name == "__pixvet_bytes")
            return input({Input::buffer_bytes,
                          parameter(call.getArg(0),
                                    [](const Parameter& one) { return one.kind == Parameter::buffer; })},
                         {int64});
        if (name.starts_with("get_image_")) {
            const int port = parameter(call.getArg(0), &Parameter::is_image);
            const std::string text = fmt::format("{}({})", name, signature_.parameters[port].name);
            for (const Input::Kind kind : {Input::image_width, Input::image_height, Input::image_depth,
                                           Input::channel_type, Input::channel_order})
                if (signature_.spell({kind, port}) == text) return input({kind, port}, {});
            reject(&call);
        }
        const std::int64_t axis = build_.constant(value(call.getArg(0))).value_or(-1);
        const TermId own = axis >= 0 && axis < 3 ? work_item_query(name, static_cast<int>(axis)) : no_term;
        if (own == no_term) reject(&call);
        return build_.resize(own, int64, false);
    }

    TermId arithmetic(Op op, Op overflow, TermId a, TermId b) {
        overflows_ = build_.either(overflows_, build_.make(overflow, bool1, a, b));
        return build_.make(op, a, b);
    }

    TermId negated(TermId a) {
        return build_.type(a).is_float ? build_.make(Op::fneg, a)
                                       : arithmetic(Op::sub, Op::sub_overflows, zero(int64), a);
    }

    TermId binary(const clang::BinaryOperator& operation) {
        if (operation.isLogicalOp()) {
            const TermId first = condition(operation.getLHS());
            const TermId second = condition(operation.getRHS());
            return flag(operation.getOpcode() == clang::BO_LAnd ? build_.both(first, second)
                                                                : build_.either(first, second));
        }
        const TermId a = value(operation.getLHS());
        const TermId b = value(operation.getRHS());
        const bool is_float = build_.type(a).is_float;
        const auto less = [&](TermId x, TermId y) {
            return flag(build_.make(is_float ? Op::flt : Op::slt, x, y));
        };
        const auto at_most = [&](TermId x, TermId y) {
            return flag(is_float ? build_.make(Op::fle, x, y) : build_.negation(build_.make(Op::slt, y, x)));
        };
        switch (operation.getOpcode()) {
            case clang::BO_LT: return less(a, b);
            case clang::BO_GT: return less(b, a);
            case clang::BO_LE: return at_most(a, b);
            case clang::BO_GE: return at_most(b, a);
            case clang::BO_EQ: return flag(equal(a, b));
            case clang::BO_NE: return flag(build_.negation(equal(a, b)));
            case clang::BO_Add:
                return is_float ? build_.make(Op::fadd, a, b) : arithmetic(Op::add, Op::add_overflows, a, b);
            case clang::BO_Sub:
                return is_float ? build_.make(Op::fadd, a, negated(b))
                                : arithmetic(Op::sub, Op::sub_overflows, a, b);
            case clang::BO_Mul:
                return is_float ? build_.make(Op::fmul, a, b) : arithmetic(Op::mul, Op::mul_overflows, a, b);
            case clang::BO_Div: return build_.make(is_float ? Op::fdiv : Op::sdiv, a, b);
            case clang::BO_Rem: return build_.make(Op::srem, a, b);
            case clang::BO_Shl: return build_.make(Op::shl, a, b);
            case clang::BO_Shr: return build_.make(Op::ashr, a, b);
            case clang::BO_And: return build_.make(Op::bit_and, a, b);
            case clang::BO_Or: return build_.make(Op::bit_or, a, b);
            case clang::BO_Xor: return build_.make(Op::bit_xor, a, b);
            default: reject(&operation);
        }
    }

    TermId converted(const clang::CastExpr& cast, Type to) {
        const TermId own = value(cast.getSubExpr());
        const Type from = build_.type(own);
        if (!to.is_float) return from.is_float ? build_.make(Op::to_signed, int64, own) : own;
        return from == to ? own : build_.make(from.is_float ? Op::fconvert : Op::from_signed, to, own);
    }

    TermId value(const clang::Expr* expression) {
        expression = expression->IgnoreParens();
        const std::optional<NumberType> type =
            expression->getType()->isBooleanType() ? NumberType{} : number_type(expression->getType(), tree_);
        if (!type || type->lanes != 1) reject(expression);
        if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(expression))
            return cast->getType()->isBooleanType() ? flag(condition(cast->getSubExpr()))
                                                    : converted(*cast, type->element);
        if (const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(expression))
            return binary(*operation);
        if (const auto* operation = llvm::dyn_cast<clang::UnaryOperator>(expression)) {
            if (operation->getOpcode() == clang::UO_LNot)
                return flag(build_.negation(condition(operation->getSubExpr())));
            if (operation->getOpcode() == clang::UO_Minus) return negated(value(operation->getSubExpr()));
        }
        if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(expression)) {
            const TermId test = condition(choice->getCond());
            const TermId then = value(choice->getTrueExpr());
            return build_.select(test, then, value(choice->getFalseExpr()));
        }
        if (const auto* call = llvm::dyn_cast<clang::CallExpr>(expression)) return query(*call);
        if (clang::Expr::EvalResult result;
            expression->EvaluateAsRValue(result, tree_) && !result.HasSideEffects) {
            if (result.Val.isInt()) return build_.integer(result.Val.getInt().getExtValue(), int64);
            if (result.Val.isFloat())
                return build_.floating(result.Val.getFloat().convertToDouble(), type->element);
        }
        return argument(expression);
    }

    const clang::ASTContext& tree_;
    const Signature& signature_;
    Builder& build_;
    TermId overflows_;
};

std::vector<const clang::FunctionDecl*> functions_in(const clang::ASTContext& tree) {
    std::vector<const clang::FunctionDecl*> functions;
    for (const clang::Decl* declaration : tree.getTranslationUnitDecl()->decls())
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
            function != nullptr && !function->isImplicit())
            functions.push_back(function);
    return functions;
}

/// The expression in the body `{ (void)(EXPR); }`, or null.
const clang::Expr* stated_in(const clang::FunctionDecl& function) {
    const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
    const auto* cast = body != nullptr && body->size() == 1
                           ? llvm::dyn_cast<clang::CStyleCastExpr>(body->body_front())
                           : nullptr;
    return cast != nullptr ? cast->getSubExpr() : nullptr;
}

}  // namespace

ContractReader::ContractReader(const clang::ASTContext& tree, const Source& source, SourceFacts& facts) {
    const clang::SourceManager& sources = tree.getSourceManager();
    const std::vector<const clang::FunctionDecl*> functions = functions_in(tree);
    for (const auto& [text, where, place] : std::exchange(facts.contract_comments, {})) {
        const auto is_before = [&, place = place](clang::SourceLocation at) {
            return sources.isBeforeInTranslationUnit(clang::SourceLocation::getFromRawEncoding(place),
                                                     sources.getExpansionLoc(at));
        };
        const auto next =
            std::ranges::find_if(functions, [&](const auto* one) { return is_before(one->getEndLoc()); });
        if (next != functions.end() && (*next)->hasAttr<clang::OpenCLKernelAttr>())
            contracts_.push_back({(*next)->getNameAsString(), text, where});
        else
            facts.errors.push_back({Rule::compile_error, where, "no kernel follows this contract",
                                    "put it just before its kernel"});
    }
    std::ranges::copy(source.contracts, std::back_inserter(contracts_));

    for (std::size_t i = 0; i < contracts_.size(); ++i) {
        const auto kernel = std::ranges::find_if(functions, [&](const clang::FunctionDecl* one) {
            return one->getNameAsString() == contracts_[i].kernel && one->doesThisDeclarationHaveABody();
        });
        if (kernel == functions.end()) continue;
        std::string parameters;
        llvm::raw_string_ostream out(parameters);
        for (const clang::ParmVarDecl* parameter : (*kernel)->parameters()) {
            if (!parameters.empty()) out << ", ";
            parameter->getType().print(out, tree.getPrintingPolicy(), parameter->getName());
        }
        appendix_ += fmt::format("#line 1 \"{0}{1}\"\nvoid {0}{1}({2}) {{ (void)(\n{3}\n\n); }}\n",
                                 contract_prefix, i, parameters, contracts_[i].text);
    }
    if (!appendix_.empty()) appendix_.insert(0, contract_words);
}

void ContractReader::read(const clang::ASTContext& tree, const std::vector<Diagnostic>& errors,
                          SourceFacts& facts) const {
    constexpr const char* help =
        "write a condition on the kernel's arguments, with bytes(POINTER), min(), max() and the queries of "
        "images and work-items";
    const std::vector<const clang::FunctionDecl*> functions = functions_in(tree);
    for (std::size_t i = 0; i < contracts_.size(); ++i) {
        const auto& [kernel, text, where] = contracts_[i];
        const auto signature = std::ranges::find(facts.kernels, kernel, &Signature::name);
        if (signature == facts.kernels.end()) continue;
        const std::string name = fmt::format("{}{}", contract_prefix, i);
        const auto error =
            std::ranges::find(errors, name, [](const Diagnostic& one) { return one.where.file; });
        const auto function = std::ranges::find(functions, name, &clang::FunctionDecl::getNameAsString);
        const clang::Expr* expression = function != functions.end() ? stated_in(**function) : nullptr;
        if (error != errors.end() || expression == nullptr || expression->containsErrors()) {
            facts.errors.push_back(
                {Rule::compile_error, where,
                 "in this contract: " + (error != errors.end() ? error->message : "it is no expression"),
                 help});
            return;
        }
        auto& [terms, list] = facts.contracts[kernel];
        Builder build(terms);
        try {
            list.push_back({where, text, ExpressionReader(tree, *signature, build).contract(*expression)});
        } catch (const Unreadable& part) {
            facts.errors.push_back(
                {Rule::compile_error, where, fmt::format("a contract cannot use {}", part.what), help});
        }
    }
}

}  // namespace pixvet
