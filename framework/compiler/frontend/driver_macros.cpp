#include "compiler/frontend/driver_macros.hpp"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "compiler/frontend/syntax_tree.hpp"

namespace pixvet {
namespace {

bool may_be_a_drivers(std::string_view name) {
    // These belong to other systems and languages, or follow from the device and the options.
    constexpr std::array<std::string_view, 14> settled{"__APPLE__",
                                                       "__MACOSX",
                                                       "__cplusplus",
                                                       "__OPENCL_CPP_VERSION__",
                                                       "__CUDACC__",
                                                       "__HIPCC__",
                                                       "__METAL_VERSION__",
                                                       "__EMBEDDED_PROFILE__",
                                                       "__FAST_RELAXED_MATH__",
                                                       "__OPENCL_VERSION__",
                                                       "__ENDIAN_LITTLE__",
                                                       "__IMAGE_SUPPORT__",
                                                       "__LINE__",
                                                       "__VA_ARGS__"};
    constexpr std::array<std::string_view, 6> beginnings{"__",    "FP_FAST_", "POCL_",
                                                         "LLVM_", "CLANG_",   "CL_DEVICE_"};
    return std::ranges::any_of(beginnings, [&](std::string_view start) { return name.starts_with(start); }) &&
           std::ranges::find(settled, name) == settled.end();
}

bool follows_from_device(std::string_view name) {
    return name.starts_with("cl_") || name.starts_with("cles_") || name == "__OPENCL_VERSION__";
}

/// Whether the middle three of these words compare the device's version with one before 1.2, which pixvet
/// needs.
bool asks_for_an_older_version(std::span<const std::string> words) {
    return is_any_of(words[0], "(", "&&", "||") && words[1] == "__OPENCL_VERSION__" &&
           is_any_of(words[2], "==", "!=", "<", "<=", ">", ">=") &&
           is_any_of(words[3], "100", "110", "CL_VERSION_1_0", "CL_VERSION_1_1") &&
           is_any_of(words[4], ")", "&&", "||");
}

class Conditionals : public clang::PPCallbacks {
public:
    Conditionals(clang::Preprocessor& preprocessor, const Source& source, SourceFacts& facts)
        : preprocessor_(preprocessor),
          sources_(preprocessor.getSourceManager()),
          facts_(facts),
          has_device_(!source.dialect.extensions.empty()) {
        for (const std::string& define : source.defines)
            given_.insert(define.substr(0, define.find_first_of("=(")));
    }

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

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/,
                      clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
        const llvm::StringRef text = name.getIdentifierInfo()->getName();
        const clang::SourceLocation at = sources_.getExpansionLoc(name.getLocation());
        if (preprocessor_.isParsingIfOrElifDirective() || sources_.isInSystemHeader(at) ||
            is_own(*name.getIdentifierInfo()) ||
            !(text.ends_with("_VERSION__") || text.starts_with("__clang")))
            return;
        doubt(text.str(), at);
    }

    void MacroDefined(const clang::Token& name, const clang::MacroDirective* macro) override {
        const std::string text = name.getIdentifierInfo()->getName().str();
        const llvm::StringRef bare = llvm::StringRef(text).rtrim('_');
        const bool is_guard =
            macro->getMacroInfo()->tokens_empty() || bare.take_back(2) == "_H" || bare.take_back(3) == "_CL";
        if (is_guard) tested_.erase(text);
    }

    void EndOfMainFile() override {
        facts_.tests_drivers_macro = !tested_.empty();
        tested_.merge(of_device_);
        for (const auto& [name, where] : tested_)
            facts_.file_warnings.push_back(
                {Rule::unproven_access, where,
                 fmt::format(
                     "cannot prove that the driver compiles the lines that are checked: they depend on "
                     "{}, which each driver defines in its own way",
                     name),
                 name == "__OPENCL_C_VERSION__" ? "build with a -cl-std option"
                 : follows_from_device(name)
                     ? "check it for each device, with --device"
                     : "choose the lines with a -D option, or by an extension's macro"});
    }

private:
    clang::Lexer lexer_at(clang::SourceLocation at) const {
        const auto [file, offset] = sources_.getDecomposedLoc(at);
        const llvm::StringRef text = sources_.getBufferData(file);
        return {sources_.getLocForStartOfFile(file), preprocessor_.getLangOpts(), text.begin(),
                text.begin() + offset, text.end()};
    }

    /// Whether the rest of the conditional at `at` holds more than pragmas and complaints.
    bool chooses_code(clang::SourceLocation at) const {
        clang::Lexer lexer = lexer_at(at);
        clang::Token token{};
        lexer.LexFromRawLexer(token);
        for (int depth = 1; depth > 0 && token.isNot(clang::tok::eof);) {
            lexer.LexFromRawLexer(token);
            if (!token.isAtStartOfLine()) continue;
            if (token.isNot(clang::tok::hash)) return true;
            lexer.LexFromRawLexer(token);
            const llvm::StringRef word = token.is(clang::tok::raw_identifier) ? token.getRawIdentifier() : "";
            depth += word.starts_with("if") ? 1 : word == "endif" ? -1 : 0;
            if (word == "define" || word == "undef" || word == "include") return true;
        }
        return false;
    }

    /// Whether the program or its options have defined it.
    bool is_own(const clang::IdentifierInfo& name) const {
        const clang::MacroInfo* macro = preprocessor_.getMacroInfo(&name);
        const clang::SourceLocation defined =
            macro != nullptr ? macro->getDefinitionLoc() : clang::SourceLocation();
        return defined.isValid() && (given_.contains(name.getName().str()) ||
                                     (sources_.getFileID(defined) != preprocessor_.getPredefinesFileID() &&
                                      !sources_.isInSystemHeader(defined)));
    }

    void doubt(const std::string& name, clang::SourceLocation at) {
        if (may_be_a_drivers(name)) tested_.try_emplace(name, locate(at, sources_, facts_));
        if (!has_device_ && follows_from_device(name))
            of_device_.try_emplace(name, locate(at, sources_, facts_));
    }

    /// Goes on through the macros that the program has defined itself.
    void follow(const clang::IdentifierInfo& name, clang::SourceLocation at, std::set<const void*>& seen) {
        if (!seen.insert(&name).second) return;
        if (!is_own(name)) return doubt(name.getName().str(), at);
        const clang::MacroInfo* macro = preprocessor_.getMacroInfo(&name);
        for (const clang::Token& token : macro->tokens())
            if (token.is(clang::tok::identifier) && macro->getParameterNum(token.getIdentifierInfo()) < 0)
                follow(*token.getIdentifierInfo(), at, seen);
    }

    void read(clang::SourceLocation at) {
        if (sources_.isInSystemHeader(at) || !chooses_code(at)) return;
        clang::Lexer lexer = lexer_at(at);
        std::set<const void*> seen;
        clang::Token token{};
        lexer.LexFromRawLexer(token);
        std::vector<clang::Token> tokens;
        std::vector<std::string> words{"("};
        for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof) && !token.isAtStartOfLine();
             lexer.LexFromRawLexer(token)) {
            tokens.push_back(token);
            words.push_back(preprocessor_.getSpelling(token));
        }
        words.insert(words.end(), 3, ")");
        for (std::size_t i = 0; i < tokens.size(); ++i)
            if (tokens[i].is(clang::tok::raw_identifier) &&
                !asks_for_an_older_version(std::span(words).subspan(i, 5)))
                follow(*preprocessor_.getIdentifierInfo(tokens[i].getRawIdentifier()),
                       tokens[i].getLocation(), seen);
    }

    clang::Preprocessor& preprocessor_;
    const clang::SourceManager& sources_;
    SourceFacts& facts_;
    bool has_device_;
    std::set<std::string> given_;  // by options
    std::map<std::string, Location> tested_;
    std::map<std::string, Location> of_device_;  // those that a device would settle
};

}  // namespace

void doubt_driver_macros(clang::Preprocessor& preprocessor, const Source& source, SourceFacts& facts) {
    preprocessor.addPPCallbacks(std::make_unique<Conditionals>(preprocessor, source, facts));
}

}  // namespace pixvet
