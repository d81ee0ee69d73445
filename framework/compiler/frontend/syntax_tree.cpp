#include "compiler/frontend/syntax_tree.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <fmt/core.h>

#include <algorithm>

#include "compiler/frontend/lints.hpp"
#include "compiler/frontend/parameters.hpp"

namespace pixvet {
namespace {

std::optional<Access> access_of(clang::QualType type) {
    if (!type->isImageType()) return std::nullopt;
    const std::string text = type.getCanonicalType().getAsString();
    if (text.find("write_only") != std::string::npos) return Access::write_only;
    return text.find("read_write") != std::string::npos ? Access::read_write : Access::read_only;
}

void read_shape(std::string_view type, Parameter& image) {
    for (const auto& [name, axes] : {std::pair{" image1d_t", 1},
                                     {" image1d_buffer_t", 1},
                                     {" image1d_array_t", 2},
                                     {" image2d_t", 2},
                                     {" image2d_array_t", 3},
                                     {" image3d_t", 3}}) {
        if (!type.ends_with(name)) continue;
        image.kind = type.ends_with(" image2d_t") ? Parameter::image : Parameter::other_image;
        image.axes = axes;
        image.has_layers = type.ends_with("_array_t");
    }
}

class TreeReader {
public:
    TreeReader(clang::ASTContext& tree, SourceFacts& facts) : tree_(tree), facts_(facts) {}

    std::vector<Diagnostic> read() {
        std::vector<const clang::FunctionDecl*> kernels;
        for (const clang::Decl* declaration : tree_.getTranslationUnitDecl()->decls()) {
            note_names(*declaration);
            const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
            if (function == nullptr || !function->doesThisDeclarationHaveABody()) continue;
            if (function->getBody() == nullptr) continue;
            if (function->hasAttr<clang::OpenCLKernelAttr>()) read_kernel(*kernels.emplace_back(function));
            for (const clang::Stmt* statement : statements_in(function->getBody())) {
                if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) read_call(*call);
                if (const auto* address = llvm::dyn_cast<clang::UnaryOperator>(statement))
                    read_address(*address);
                if (const auto* failed = llvm::dyn_cast<clang::RecoveryExpr>(statement))
                    read_failed_call(*failed);
            }
        }
        lay_out_structs(kernels, facts_);
        return explained_;
    }

private:
    void note_names(const clang::Decl& declaration) {
        const auto* named = llvm::dyn_cast<clang::NamedDecl>(&declaration);
        if (named == nullptr || named->isImplicit() ||
            tree_.getSourceManager().isInSystemHeader(named->getLocation()))
            return;
        if (named->getIdentifier() != nullptr) facts_.file_scope_names.insert(named->getName().str());
        if (const auto* list = llvm::dyn_cast<clang::EnumDecl>(named))
            for (const clang::Decl* constant : list->enumerators()) note_names(*constant);
    }

    void read_kernel(const clang::FunctionDecl& kernel) {
        facts_.kernels.push_back(signature_of(kernel));
        std::vector<Diagnostic>& warnings = facts_.warnings[kernel.getNameAsString()] = lint(kernel, facts_);
        for (Diagnostic& fault : check_parameters(kernel, facts_)) {
            const auto is_here = [&](const Diagnostic& error) {
                return is_same_place(error.where, fault.where);
            };
            // In no version may the inner pointer lack its address space.
            if (std::ranges::any_of(facts_.errors, is_here)) fault.level.reset();
            (fault.severity() == Severity::error ? explained_ : warnings).push_back(fault);
        }
    }

    Location where(clang::SourceLocation at) const { return locate(at, tree_.getSourceManager(), facts_); }

    void add_members(clang::QualType type, const std::string& path, int offset,
                     std::vector<Member>& members) const {
        constexpr std::size_t most_members = 256;
        constexpr int last_offset = 1 << 16;
        if (members.size() >= most_members || offset > last_offset) return;
        if (const std::optional<NumberType> number = number_type(type, tree_)) {
            const NumberType scalar{number->element, number->is_signed};
            for (int lane = 0; lane < number->lanes; ++lane)
                members.push_back(
                    {path + lane_suffix(number->lanes, lane), offset + lane * scalar.bytes(), scalar});
        } else if (const clang::ConstantArrayType* array = tree_.getAsConstantArrayType(type)) {
            const auto bytes = std::min<std::int64_t>(
                tree_.getTypeSizeInChars(array->getElementType()).getQuantity(), last_offset);
            for (int i = 0; array->getSize().ugt(i) && i < static_cast<int>(most_members); ++i)
                add_members(array->getElementType(), fmt::format("{}[{}]", path, i),
                            static_cast<int>(offset + i * bytes), members);
        } else if (const clang::RecordDecl* record = type->getAsRecordDecl();
                   record != nullptr && record->isCompleteDefinition() && !record->isInvalidDecl() &&
                   !record->isUnion()) {
            for (const clang::FieldDecl* field : record->fields())
                add_members(field->getType(),
                            field->getName().empty() ? path : path + '.' + field->getNameAsString(),
                            offset + static_cast<int>(std::min<std::uint64_t>(tree_.getFieldOffset(field) / 8,
                                                                              last_offset + 1)),
                            members);
        }
    }

    Parameter parameter_of(const clang::ParmVarDecl& declaration) const {
        const clang::QualType type = declaration.getType();
        Parameter parameter{declaration.getNameAsString(), spell(type), where(declaration.getLocation())};
        if (declaration.isInvalidDecl() && !type->isPointerType()) return parameter;
        if (const std::optional<Access> access = access_of(type)) {
            parameter.access = *access;
            read_shape(spell(type.getCanonicalType()), parameter);
        } else if (type->isSamplerT()) {
            parameter.kind = Parameter::sampler;
        } else if (type->isPointerType()) {
            const clang::LangAS space = type->getPointeeType().getAddressSpace();
            parameter.kind = Parameter::buffer;
            parameter.space = space == clang::LangAS::opencl_local      ? Space::local
                              : space == clang::LangAS::opencl_constant ? Space::constant
                                                                        : Space::global;
            if (parameter.space != Space::constant && !type->getPointeeType().isConstQualified())
                parameter.access = Access::read_write;
            parameter.element = number_type(
                tree_.getBaseElementType(type->getPointeeType()).getAtomicUnqualifiedType(), tree_);
        } else if (const std::optional<NumberType> number = number_type(type, tree_)) {
            parameter.kind = Parameter::number;
            parameter.type = *number;
        } else if (type->isRecordType()) {
            parameter.kind = Parameter::record;
            add_members(type, "", 0, parameter.members);
        }
        return parameter;
    }

    Signature signature_of(const clang::FunctionDecl& kernel) const {
        Signature signature{kernel.getNameAsString(), where(kernel.getLocation())};
        for (const clang::ParmVarDecl* parameter : kernel.parameters())
            signature.parameters.push_back(parameter_of(*parameter));
        if (const auto* group = kernel.getAttr<clang::ReqdWorkGroupSizeAttr>())
            signature.required_group = Extent{group->getXDim(), group->getYDim(), group->getZDim()};
        return signature;
    }

    void read_call(const clang::CallExpr& call) {
        if (call.getNumArgs() < 2 || !call.getArg(0)->getType()->isImageType()) return;
        const Location at = where(call.getExprLoc());
        std::vector<std::string> texts;
        for (const clang::Expr* argument : call.arguments()) texts.push_back(text_of(*argument, tree_));
        facts_.image_arguments[{at.file, at.line, at.column}] = texts;
    }

    /// Clang takes a row for accessed even if only the address of its start is.
    void read_address(const clang::UnaryOperator& address) {
        const auto element_in = [](const clang::Expr* part) {
            return llvm::dyn_cast<clang::ArraySubscriptExpr>(part->IgnoreParenImpCasts());
        };
        const auto value_of = [&](const clang::ArraySubscriptExpr& element) -> std::optional<std::int64_t> {
            clang::Expr::EvalResult result;
            if (element.containsErrors() || !element.getIdx()->EvaluateAsInt(result, tree_))
                return std::nullopt;
            return result.Val.getInt().getExtValue();
        };
        const clang::ArraySubscriptExpr* row =
            address.getOpcode() == clang::UO_AddrOf ? element_in(address.getSubExpr()) : nullptr;
        const clang::ArraySubscriptExpr* first = row;
        while (row != nullptr && value_of(*row) == 0) row = element_in(row->getBase());
        if (row == nullptr || row == first || element_in(row->getBase()) != nullptr) return;
        const clang::ConstantArrayType* array =
            tree_.getAsConstantArrayType(row->getBase()->IgnoreParenImpCasts()->getType());
        const std::optional<std::int64_t> index = value_of(*row);
        const Location at = where(row->getExprLoc());
        if (array != nullptr && (!index || array->getSize() == *index))
            facts_.end_addresses.insert({at.file, at.line, at.column});
    }

    void read_failed_call(const clang::RecoveryExpr& failed) {
        const auto parts = failed.subExpressions();
        if (parts.size() < 2) return;
        std::string callee;
        if (const auto* lookup = llvm::dyn_cast<clang::UnresolvedLookupExpr>(parts[0]->IgnoreParenImpCasts()))
            callee = lookup->getName().getAsString();
        const Location at = where(failed.getBeginLoc());
        const std::optional<Access> access = access_of(parts[1]->getType());
        const bool writes = callee.starts_with("write_image");
        if ((writes && access == Access::read_only) ||
            (callee.starts_with("read_image") && access == Access::write_only)) {
            const std::string name = text_of(*parts[1], tree_);
            explained_.push_back(
                {Rule::port_access, at,
                 fmt::format("'{}' is {}, but {} {} it", name, to_string(*access), callee,
                             writes ? "writes" : "reads"),
                 writes ? fmt::format(
                              "declare it 'write_only image2d_t {}': an image with no qualifier is read_only",
                              name)
                        : "read from a second, read_only image: one image cannot be both in a launch"});
        }
        if (callee.starts_with("async_work_group_") && parts.size() >= 5)
            explain_struct_copy(callee, parts, at);
    }

    void explain_struct_copy(const std::string& callee, llvm::ArrayRef<const clang::Expr*> parts,
                             const Location& at) {
        const auto pointee = [&](int i) {
            const clang::QualType type = parts[i]->getType();
            return (type->isArrayType() ? tree_.getArrayDecayedType(type) : type)->getPointeeType();
        };
        if (pointee(1).isNull() || pointee(2).isNull()) return;
        const clang::QualType record = pointee(1)->isRecordType() ? pointee(1) : pointee(2);
        if (!record->isRecordType() || record->isIncompleteType() ||
            record->getAsRecordDecl()->isInvalidDecl())
            return;

        const std::int64_t bytes = tree_.getTypeSizeInChars(record).getQuantity();
        const std::int64_t unit = std::min<std::int64_t>(4, tree_.getTypeAlignInChars(record).getQuantity());
        const char* element = unit == 4 ? "uint" : unit == 2 ? "ushort" : "uchar";
        const auto cast = [&](int i) {
            const bool is_local = pointee(i).getAddressSpace() == clang::LangAS::opencl_local;
            return fmt::format("({}{} {}*)({})", i == 2 ? "const " : "", is_local ? "local" : "global",
                               element, text_of(*parts[i], tree_));
        };
        const std::string count = text_of(*parts[3], tree_);
        const std::string name = spell(record.getUnqualifiedType());
        explained_.push_back(
            {Rule::async_copy_type,
             at,
             fmt::format("{} cannot copy a struct such as {}", callee, name),
             parts.size() > 5 ? "copy the structs in a loop of plain assignments, followed by a barrier"
                              : fmt::format("cast both pointers, and count elements: {}({}, {}, {}, {})",
                                            callee, cast(1), cast(2),
                                            count == "1" ? std::to_string(bytes / unit)
                                                         : fmt::format("({}) * {}", count, bytes / unit),
                                            text_of(*parts[4], tree_)),
             {fmt::format("{} has {} bytes, which is {} of {}", name, bytes, bytes / unit, element)}});
    }

    clang::ASTContext& tree_;
    SourceFacts& facts_;
    std::vector<Diagnostic> explained_;
};

}  // namespace

Location locate(clang::SourceLocation at, const clang::SourceManager& sources, const SourceFacts& facts) {
    const clang::PresumedLoc place = sources.getPresumedLoc(sources.getExpansionLoc(at));
    if (place.isInvalid()) return {};
    return facts.lines.locate(place.getFilename(), static_cast<int>(place.getLine()),
                              static_cast<int>(place.getColumn()));
}

std::string spell(clang::QualType type) {
    std::string text = type.getAsString();
    for (const std::string_view noise : {"__private ", "__private", "__"})
        for (std::size_t at = 0; (at = text.find(noise)) != std::string::npos;) text.erase(at, noise.size());
    return text;
}

std::string text_of(const clang::Expr& expression, const clang::ASTContext& tree) {
    const auto range = clang::CharSourceRange::getTokenRange(expression.getSourceRange());
    std::string text;
    for (const char c : clang::Lexer::getSourceText(range, tree.getSourceManager(), tree.getLangOpts())) {
        const bool is_blank = c == ' ' || c == '\t' || c == '\n' || c == '\r';
        if (!is_blank || !text.ends_with(' ')) text += is_blank ? ' ' : c;
    }
    return text;
}

std::vector<std::string> words_in(clang::SourceRange range, const clang::SourceManager& sources) {
    const auto [file, begin] = sources.getDecomposedExpansionLoc(range.getBegin());
    const unsigned end = sources.getDecomposedExpansionLoc(range.getEnd()).second;
    const llvm::StringRef text = sources.getBufferData(file);
    clang::LangOptions language;
    language.LineComment = true;
    clang::Lexer lexer(sources.getLocForStartOfFile(file), language, text.begin(), text.begin() + begin,
                       text.end());
    std::vector<std::string> words;
    clang::Token token{};
    for (lexer.LexFromRawLexer(token);
         token.isNot(clang::tok::eof) && sources.getFileOffset(token.getLocation()) < end;
         lexer.LexFromRawLexer(token))
        if (token.is(clang::tok::raw_identifier)) words.push_back(token.getRawIdentifier().str());
    return words;
}

std::optional<NumberType> number_type(clang::QualType type, const clang::ASTContext& tree) {
    int lanes = 1;
    if (const auto* vector = type->getAs<clang::VectorType>()) {
        lanes = static_cast<int>(vector->getNumElements());
        type = vector->getElementType();
    }
    if (!type->isArithmeticType() || type->isBooleanType() || type->isAnyComplexType()) return std::nullopt;
    const auto bits = tree.getTypeSize(type);
    if (bits > 64 || bits < 8) return std::nullopt;
    return NumberType{{static_cast<std::uint8_t>(bits), type->isFloatingType()},
                      !type->isUnsignedIntegerOrEnumerationType(),
                      lanes};
}

std::vector<const clang::Stmt*> statements_in(const clang::Stmt* code) {
    std::vector<const clang::Stmt*> all{code};
    for (std::size_t i = 0; i < all.size(); ++i)
        for (const clang::Stmt* child : all[i]->children())
            if (child != nullptr) all.push_back(child);
    return all;
}

std::vector<Diagnostic> read_syntax_tree(clang::ASTContext& tree, SourceFacts& facts) {
    return TreeReader(tree, facts).read();
}

}  // namespace pixvet
