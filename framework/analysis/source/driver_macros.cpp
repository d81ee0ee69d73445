#include "analysis/source/driver_macros.hpp"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/source/syntax_tree.hpp"

namespace pixvet {
namespace {

bool may_be_a_drivers(std::string_view name) {
    // These belong to other systems and languages, or follow from the device and the options.
    constexpr std::array<std::string_view, 10> settled{
        "__APPLE__",     "__MACOSX",         "__cplusplus",          "__OPENCL_CPP_VERSION__",
        "__CUDACC__",    "__HIPCC__",        "__EMBEDDED_PROFILE__", "__FAST_RELAXED_MATH__",
        "__has_include", "__METAL_VERSION__"};
    return (name.starts_with("__") || name.starts_with("FP_FAST_") || name.starts_with("POCL_")) &&
           std::ranges::find(settled, name) == settled.end();
}

class Conditionals : public clang::PPCallbacks {
public:
    Conditionals(clang::Preprocessor& preprocessor, SourceFacts& facts)
        : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), facts_(facts) {}

    void If(clang::SourceLocation at, clang::SourceRange /*condition*/,
            ConditionValueKind /*value*/) override {
        read(at);
    }
    void Elif(clang::SourceLocation at, clang::SourceRange /*condition*/, ConditionValueKind value,
              clang::SourceLocation /*opening*/) override {
        if (value != CVK_NotEvaluated) read(at);
    }
    void Ifdef(clang::SourceLocation at, const clang::Token& /*name*/,
               const clang::MacroDefinition& /*macro*/) override {
        read(at);
    }
    void Ifndef(clang::SourceLocation at, const clang::Token& /*name*/,
                const clang::MacroDefinition& /*macro*/) override {
        read(at);
    }

    /// A name that the source defines later is its own, as an include guard is.
    void EndOfMainFile() override {
        for (const auto& [name, where] : tested_)
            if (!preprocessor_.getIdentifierInfo(name)->hadMacroDefinition())
                facts_.file_warnings.push_back(
                    {Rule::unproven_access, where,
                     fmt::format("cannot prove that the driver compiles the lines that are checked: it may "
                                 "define {}, which is taken to be undefined",
                                 name),
                     "choose between the lines with a -D option, or by an extension's macro"});
    }

private:
    void read(clang::SourceLocation at) {
        if (sources_.isInSystemHeader(at)) return;
        const auto [file, offset] = sources_.getDecomposedLoc(at);
        const llvm::StringRef text = sources_.getBufferData(file);
        clang::Lexer lexer(sources_.getLocForStartOfFile(file), preprocessor_.getLangOpts(), text.begin(),
                           text.begin() + offset, text.end());
        clang::Token token{};
        lexer.LexFromRawLexer(token);
        for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof) && !token.isAtStartOfLine();
             lexer.LexFromRawLexer(token))
            if (token.is(clang::tok::raw_identifier) && may_be_a_drivers(token.getRawIdentifier()))
                tested_.try_emplace(token.getRawIdentifier().str(),
                                    locate(token.getLocation(), sources_, facts_));
    }

    clang::Preprocessor& preprocessor_;
    const clang::SourceManager& sources_;
    SourceFacts& facts_;
    std::map<std::string, Location> tested_;
};

}  // namespace

void doubt_driver_macros(clang::Preprocessor& preprocessor, SourceFacts& facts) {
    preprocessor.addPPCallbacks(std::make_unique<Conditionals>(preprocessor, facts));
}

}  // namespace pixvet
