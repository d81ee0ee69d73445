#include "compiler/frontend/resolve.hpp"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>

#include <algorithm>

namespace pixvet {
namespace {

struct Span {
    unsigned begin = 0;
    unsigned end = 0;
};

bool is_resolved(const std::vector<std::string>& words) {
    constexpr std::array<std::string_view, 11> keywords{"if",      "ifdef",        "ifndef", "elif",
                                                        "elifdef", "elifndef",     "else",   "endif",
                                                        "include", "include_next", "import"};
    if (words.size() >= 2 && words[0] == "pragma" && words[1] == "once") return true;
    return !words.empty() && std::ranges::find(keywords, words[0]) != keywords.end();
}

class Resolver : public clang::PPCallbacks {
public:
    Resolver(const clang::Preprocessor& preprocessor, SourceFacts& facts)
        : sources_(preprocessor.getSourceManager()), language_(preprocessor.getLangOpts()), facts_(facts) {}

    void FileChanged(clang::SourceLocation at, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/) override {
        if (kind != clang::SrcMgr::C_User) return;
        const clang::FileID file = sources_.getFileID(at);
        const clang::PresumedLoc shown = sources_.getPresumedLoc(at);
        const clang::PresumedLoc actual = sources_.getPresumedLoc(at, false);
        if (shown.isInvalid() || actual.isInvalid()) return;
        const bool is_start = sources_.getFileOffset(at) == 0;
        if (reason == RenameFile || (reason == EnterFile && !is_start))
            facts_.lines.rename(actual.getFilename(), static_cast<int>(actual.getLine()), shown.getFilename(),
                                static_cast<int>(shown.getLine()));
        if (reason != EnterFile || !is_start) return;
        facts_.lines.add_file(shown.getFilename(), sources_.getBufferData(file));
        const clang::SourceLocation from = sources_.getIncludeLoc(file);
        if (from.isInvalid()) return;
        const auto [parent, offset] = sources_.getDecomposedExpansionLoc(from);
        included_[parent][offset] = file;
    }

    void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation /*endif*/) override {
        const auto [file, begin] = sources_.getDecomposedLoc(range.getBegin());
        skipped_[file].push_back({begin, sources_.getFileOffset(range.getEnd())});
    }

    std::string resolve(clang::FileID file) {
        std::string text = sources_.getBufferData(file).str();
        std::vector<Span> blanks = skipped_[file];
        const std::vector<Span> directives = resolved_directives(file);
        blanks.insert(blanks.end(), directives.begin(), directives.end());
        if (text.starts_with("\xEF\xBB\xBF")) blanks.push_back({0, 3});
        for (const Span& span : blanks)
            std::replace_if(
                text.begin() + span.begin, text.begin() + span.end,
                [](char c) { return c != '\n' && c != '\r'; }, ' ');

        std::string result = "#line 1\n";
        unsigned copied = 0;
        for (const auto& [offset, child] : included_[file]) {
            const int line =
                static_cast<int>(sources_.getPresumedLineNumber(sources_.getComposedLoc(file, offset)));
            result += fmt::format("{}\n{}\n\n#line {}\n", text.substr(copied, offset - copied),
                                  resolve(child), line);
            copied = offset;
        }
        return result + text.substr(copied);
    }

    /// After the files of -include.
    std::string resolve_main(clang::FileID predefines) {
        std::string text;
        for (const auto& [offset, prelude] : included_[predefines]) text += resolve(prelude) + "\n\n";
        return text + resolve(sources_.getMainFileID());
    }

private:
    std::vector<Span> resolved_directives(clang::FileID file) const {
        std::vector<Span> spans;
        clang::Lexer lexer(file, sources_.getBufferOrFake(file), sources_, language_);
        clang::Token token{};
        lexer.LexFromRawLexer(token);
        while (token.isNot(clang::tok::eof)) {
            const bool is_directive = token.is(clang::tok::hash) && token.isAtStartOfLine();
            Span span{sources_.getFileOffset(token.getLocation())};
            std::vector<std::string> words;
            do {
                span.end = sources_.getFileOffset(token.getEndLoc());
                lexer.LexFromRawLexer(token);
                if (is_directive && !token.isAtStartOfLine() && words.size() < 2)
                    words.push_back(clang::Lexer::getSpelling(token, sources_, language_));
            } while (token.isNot(clang::tok::eof) && !token.isAtStartOfLine());
            if (is_resolved(words)) spans.push_back(span);
        }
        return spans;
    }

    const clang::SourceManager& sources_;
    const clang::LangOptions& language_;
    SourceFacts& facts_;
    std::map<clang::FileID, std::vector<Span>> skipped_;
    std::map<clang::FileID, std::map<unsigned, clang::FileID>> included_;  // by the offset of the directive
};

}  // namespace

std::function<std::string(const std::vector<std::string>&)> watch_preprocessor(
    clang::Preprocessor& preprocessor, SourceFacts& facts) {
    auto owned = std::make_unique<Resolver>(preprocessor, facts);
    Resolver* resolver = owned.get();
    preprocessor.addPPCallbacks(std::move(owned));
    return [resolver, &preprocessor](const std::vector<std::string>& defines) {
        std::string text;
        for (const std::string& define : defines) {
            // As Clang reads -D: up to the end of the line, and 1 if there is no value.
            const std::string line = define.substr(0, define.find_first_of("\r\n"));
            const std::size_t equals = line.find('=');
            text += fmt::format("#define {} {}\n\n", line.substr(0, equals),
                                equals == std::string::npos ? "1" : line.substr(equals + 1));
        }
        return text + resolver->resolve_main(preprocessor.getPredefinesFileID());
    };
}

}  // namespace pixvet
