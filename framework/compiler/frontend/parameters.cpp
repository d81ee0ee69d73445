#include "compiler/frontend/parameters.hpp"

#include <clang/AST/ASTContext.h>
#include <fmt/core.h>

#include <algorithm>

#include "compiler/frontend/syntax_tree.hpp"

namespace pixvet {
namespace {

/// What a pointer points to, through any arrays; null for another type.
clang::QualType target_of(clang::QualType type, const clang::ASTContext& tree) {
    return type->isPointerType() ? tree.getBaseElementType(type->getPointeeType()) : clang::QualType();
}

/// Null unless the type is a struct or a union whose members are known.
const clang::RecordDecl* record_of(clang::QualType type) {
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (record != nullptr) record = record->getDefinition();
    return record != nullptr && !record->isInvalidDecl() ? record : nullptr;
}

Diagnostic pointer_to_pointer(const clang::ParmVarDecl& parameter, clang::QualType row) {
    const clang::ASTContext& tree = parameter.getASTContext();
    while (target_of(row, tree)->isPointerType()) row = target_of(row, tree);
    const clang::QualType element = target_of(row, tree);
    const std::string name = parameter.getNameAsString();
    Diagnostic fault{
        .rule = Rule::pointer_to_pointer,
        .message = fmt::format("'{}' is a pointer to a pointer", name),
        .help = fmt::format(
            "put all rows in one flat buffer, and where each begins in another: 'global {1}{2}* "
            "{0}, global const uint* {0}_offsets'. Then {0}[i][j] is {0}[{0}_offsets[i] + j]. In a filter, "
            "pixvet::Ragged<T> passes a vector<vector<T>> so: include <pixvet/ragged.h>, declare "
            "RAGGED({2}, {0}), and read ragged_at({0}, i, j)",
            name, element.isConstQualified() ? "const " : "", spell(element.getUnqualifiedType())),
        .notes = {"the host's addresses mean nothing on the device"}};
    if (tree.getLangOpts().OpenCLVersion >= 200) {
        fault.level = Severity::warning;
        fault.notes[0] += ", unless they are in shared virtual memory";
    }
    return fault;
}

/// A part of a by-value argument that the host cannot match.
struct Unportable {
    std::string path;
    std::string type;
    std::string replacement;  ///< empty for a pointer
};

std::optional<Unportable> find_unportable(clang::QualType type, const std::string& path) {
    for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
         alias = alias->desugar()->getAs<clang::TypedefType>()) {
        const std::string name = alias->getDecl()->getNameAsString();
        if (name == "size_t" || name == "uintptr_t") return Unportable{path, name, "ulong or uint"};
        if (name == "ptrdiff_t" || name == "intptr_t") return Unportable{path, name, "long or int"};
    }
    if (type->isBooleanType()) return Unportable{path, "bool", "int or uchar"};
    if (type->isPointerType()) return Unportable{path};
    if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe())
        return find_unportable(array->getElementType(), path + "[0]");
    const clang::RecordDecl* record = record_of(type);
    if (record == nullptr) return std::nullopt;
    for (const clang::FieldDecl* field : record->fields()) {
        const std::string name = field->getNameAsString();
        if (auto found =
                find_unportable(field->getType(), name.empty() ? path : fmt::format("{}.{}", path, name)))
            return found;
    }
    return std::nullopt;
}

Diagnostic argument_type(const Unportable& part) {
    if (part.replacement.empty())
        return {
            .rule = Rule::argument_type,
            .message =
                fmt::format("'{}' is a pointer inside a struct, which the host cannot fill in", part.path),
            .help = "pass the buffer as an argument of its own, and keep at most an offset in the struct"};
    return {.rule = Rule::argument_type,
            .message = fmt::format("'{}' is a {}, whose size may differ between the host and the device",
                                   part.path, part.type),
            .help = fmt::format("make it {}, and use the matching cl_ type on the host", part.replacement)};
}

class StructReader {
public:
    StructReader(const clang::ASTContext& tree, std::vector<StructLayout>& layouts)
        : tree_(tree), layouts_(layouts) {}

    /// The index of the type's layout, or -1 if it is no struct. A struct without a name gets `otherwise`.
    int add(clang::QualType type, const std::string& otherwise) {
        const clang::RecordDecl* record = record_of(type);
        if (record == nullptr) return -1;
        if (const auto known = indices_.find(record); known != indices_.end()) return known->second;
        const auto* alias = type->getAs<clang::TypedefType>();
        StructLayout layout{
            alias != nullptr ? alias->getDecl()->getNameAsString() : record->getNameAsString(),
            record->isUnion(), bytes_of(type), tree_.getTypeAlignInChars(type).getQuantity()};
        if (layout.name.empty()) layout.name = otherwise;
        for (const clang::FieldDecl* field : record->fields())
            layout.members.push_back(member_of(*field, layout.name));
        while (std::ranges::count(layouts_, layout.name, &StructLayout::name) > 0) layout.name += '_';
        layouts_.push_back(std::move(layout));
        return indices_[record] = static_cast<int>(layouts_.size()) - 1;
    }

private:
    std::int64_t bytes_of(clang::QualType type) const { return tree_.getTypeSizeInChars(type).getQuantity(); }

    StructMember member_of(const clang::FieldDecl& field, const std::string& owner) {
        clang::QualType type = field.getType();
        StructMember member{.name = field.getNameAsString(),
                            .offset = static_cast<std::int64_t>(tree_.getFieldOffset(&field) / 8),
                            .bytes = bytes_of(type),
                            .is_anonymous = field.getName().empty()};
        if (member.name.empty()) member.name = fmt::format("unnamed{}", field.getFieldIndex());
        while (const clang::ArrayType* array = type->getAsArrayTypeUnsafe()) {
            const auto* sized = llvm::dyn_cast<clang::ConstantArrayType>(array);
            member.extents.push_back(
                sized != nullptr ? static_cast<std::int64_t>(sized->getSize().getZExtValue()) : 0);
            type = array->getElementType();
        }
        member.layout = add(type, owner + "_" + member.name);
        member.spelling = member.layout >= 0 ? layouts_[member.layout].name : spell(type);
        if (member.layout >= 0) return member;
        const Type same_size{static_cast<std::uint8_t>(8 * bytes_of(type)), false};
        member.plain_type = to_string(
            number_type(type.getAtomicUnqualifiedType(), tree_).value_or(NumberType{same_size, false}));
        return member;
    }

    const clang::ASTContext& tree_;
    std::vector<StructLayout>& layouts_;
    std::map<const clang::RecordDecl*, int> indices_;
};

}  // namespace

std::vector<Diagnostic> check_parameters(const clang::FunctionDecl& kernel, const SourceFacts& facts) {
    const clang::ASTContext& tree = kernel.getASTContext();
    std::vector<Diagnostic> faults;
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
        const clang::QualType target = target_of(parameter->getType(), tree);
        std::optional<Diagnostic> fault;
        if (target.isNull()) {
            if (const auto part = find_unportable(parameter->getType(), parameter->getNameAsString()))
                fault = argument_type(*part);
        } else if (target->isPointerType()) {
            fault = pointer_to_pointer(*parameter, target);
        }
        if (!fault) continue;
        fault->where = locate(parameter->getLocation(), tree.getSourceManager(), facts);
        faults.push_back(*fault);
    }
    return faults;
}

void lay_out_structs(const std::vector<const clang::FunctionDecl*>& kernels, SourceFacts& facts) {
    if (kernels.empty()) return;
    const clang::ASTContext& tree = kernels.front()->getASTContext();
    StructReader reader(tree, facts.structs);
    for (const clang::FunctionDecl* kernel : kernels) {
        for (const clang::ParmVarDecl* parameter : kernel->parameters()) {
            const clang::QualType target = target_of(parameter->getType(), tree);
            const std::string name = parameter->getNameAsString();
            const clang::QualType type = target.isNull() ? parameter->getType() : target;
            const int layout = reader.add(type, name + "_type");
            if (layout >= 0)
                facts.struct_arguments.push_back({kernel->getNameAsString(), name, target.isNull(), layout,
                                                  type.getUnqualifiedType().getAsString()});
        }
    }
}

}  // namespace pixvet
