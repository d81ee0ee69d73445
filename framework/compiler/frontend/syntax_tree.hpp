#pragma once

#include <vector>

#include "compiler/frontend/facts.hpp"

namespace clang {
class ASTContext;
class Expr;
class QualType;
class SourceLocation;
class SourceManager;
class SourceRange;
class Stmt;
}  // namespace clang

namespace pixvet {

/// Where the user sees `at`: for a macro, where it is used.
Location locate(clang::SourceLocation at, const clang::SourceManager& sources, const SourceFacts& facts);

/// Such as "global float *", with none of the qualifiers that Clang adds.
std::string spell(clang::QualType type);

/// On one line; empty if a macro puts it together.
std::string text_of(const clang::Expr& expression, const clang::ASTContext& tree);

/// The identifiers in a part of one file, as it is written.
std::vector<std::string> words_in(clang::SourceRange range, const clang::SourceManager& sources);

std::optional<NumberType> number_type(clang::QualType type, const clang::ASTContext& tree);

/// It and all that it holds, each before its parts.
std::vector<const clang::Stmt*> statements_in(const clang::Stmt* code);

/// Fills in the kernels' signatures, warnings and structs, and the image arguments. Returns the errors that
/// have a rule of their own, to give in place of Clang's.
std::vector<Diagnostic> read_syntax_tree(clang::ASTContext& tree, SourceFacts& facts);

}  // namespace pixvet
