#include "compiler/frontend/frontend.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Decl.h>
#include <clang/AST/DeclGroup.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/core.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "check/standard.hpp"
#include "compiler/client/analyser.hpp"
#include "compiler/frontend/compile_errors.hpp"
#include "compiler/frontend/contracts.hpp"
#include "compiler/frontend/driver_macros.hpp"
#include "compiler/frontend/pointer_casts.hpp"
#include "compiler/frontend/resolve.hpp"
#include "compiler/frontend/suppressions.hpp"
#include "compiler/frontend/syntax_tree.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace detail {
/// opencl-c-base.h, of the Clang that this is built with.
const std::map<std::string, std::string>& clang_headers();
/// Those that pixvet offers to every kernel.
const std::map<std::string, std::string>& pixvet_headers();
}  // namespace detail

namespace {

constexpr std::string_view builtin_folder = "/pixvet-builtin";
/// No system folder, so that its files are resolved into the text for the driver.
constexpr std::string_view header_folder = "/pixvet-include";

/// The disk, with a note of every path that is asked for: a file that appears there later may change the
/// program.
class WatchedDisk : public llvm::vfs::ProxyFileSystem {
public:
    explicit WatchedDisk(std::vector<Dependency>& seen)
        : ProxyFileSystem(llvm::vfs::getRealFileSystem()), seen_(seen) {}

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
        note(path.str());
        return ProxyFileSystem::status(path);
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
        note(path.str());
        return ProxyFileSystem::openFileForRead(path);
    }

private:
    void note(const std::string& path) {
        if (std::ranges::find(seen_, path, &Dependency::path) == seen_.end())
            seen_.push_back({path, hash_of_file(path)});
    }

    std::vector<Dependency>& seen_;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system(const Source& source, SourceFacts& facts) {
    auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (const auto& [name, text] : detail::clang_headers())
        memory->addFile(llvm::Twine(builtin_folder) + "/" + name, 0, llvm::MemoryBuffer::getMemBuffer(text));
    for (const auto& [name, text] : detail::pixvet_headers())
        memory->addFile(llvm::Twine(header_folder) + "/" + name, 0, llvm::MemoryBuffer::getMemBuffer(text));
    if (source.embedded.empty()) {
        auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
            llvm::makeIntrusiveRefCnt<WatchedDisk>(facts.dependencies));
        both->pushOverlay(memory);
        return both;
    }
    std::ignore = memory->setCurrentWorkingDirectory("/");
    for (const auto& [name, text] : source.embedded)
        memory->addFile(name, 0, llvm::MemoryBuffer::getMemBuffer(text));
    return memory;
}

/// OpenCL C 3.0 makes these optional. A driver that lacks one refuses to build a source that uses it.
void add_features(std::vector<std::string>& extensions) {
    for (const std::string twin : {"fp64", "3d_image_writes", "subgroups"})
        if (std::ranges::count(extensions, "cl_khr_" + twin) > 0) extensions.push_back("__opencl_c_" + twin);
    extensions.insert(extensions.end(),
                      {"__opencl_c_images", "__opencl_c_read_write_images",
                       "__opencl_c_generic_address_space", "__opencl_c_program_scope_global_variables"});
}

bool takes_ptx(const Dialect& dialect) {
    return dialect.extensions.empty() ||
           std::ranges::count(dialect.extensions, "cl_nv_device_attribute_query") > 0;
}

std::vector<std::string> options_for(const Source& source) {
    std::vector<std::string> options = {
        "-triple", "spir64", "-x", "cl", "-cl-std=" + standard_name(source.standard),
        "-finclude-default-header", "-fdeclare-opencl-builtins", "-nostdsysteminc", "-nobuiltininc",
        "-isystem", std::string(builtin_folder), "-ferror-limit", "20", "-O0", "-disable-O0-optnone",
        "-disable-llvm-passes", "-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=.",
        "-fsanitize=array-bounds", "-fsanitize-trap=array-bounds", "-fstrict-flex-arrays=1",
        "-fno-caret-diagnostics",
        // Without this, a function that is only `inline` gets no body at -O0.
        "-fgnu89-inline",
        // These describe the target of the analysis, and no device.
        "-U__SPIR", "-U__SPIR__", "-U__SPIR64", "-U__SPIR64__",
        "-D__OPENCL_VERSION__=" + std::to_string(source.dialect.opencl_version)};
    std::vector<std::string> extensions = source.dialect.extensions;
    if (extensions.empty())
        extensions = {"cl_khr_fp64",
                      "cl_khr_fp16",
                      "cl_khr_byte_addressable_store",
                      "cl_khr_3d_image_writes",
                      "cl_khr_global_int32_base_atomics",
                      "cl_khr_global_int32_extended_atomics",
                      "cl_khr_local_int32_base_atomics",
                      "cl_khr_local_int32_extended_atomics",
                      "cl_khr_int64_base_atomics",
                      "cl_khr_int64_extended_atomics"};
    if (source.dialect.extensions.empty() && source.standard >= 200)
        extensions.insert(
            extensions.end(),
            {"cl_khr_subgroups", "cl_khr_subgroup_extended_types", "cl_khr_subgroup_non_uniform_vote",
             "cl_khr_subgroup_ballot", "cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_shuffle",
             "cl_khr_subgroup_shuffle_relative", "cl_khr_subgroup_clustered_reduce"});
    if (source.standard >= 300) add_features(extensions);
    std::string enabled = "-cl-ext=-all";
    for (const std::string& extension : extensions) {
        enabled += ",+" + extension;
        options.push_back("-D" + extension);
    }
    options.push_back(enabled);
    if (takes_ptx(source.dialect)) options.emplace_back("-fgnu-keywords");  // asm
    if (source.host_build && source.host_build->single_precision_constants)
        options.emplace_back("-cl-single-precision-constant");
    for (const std::string& folder : source.include_folders) options.insert(options.end(), {"-I", folder});
    if (!source.embedded.empty()) options.insert(options.end(), {"-I", "."});
    options.insert(options.end(), {"-I", std::string(header_folder)});
    for (const std::string& define : source.defines) options.insert(options.end(), {"-D", define});
    for (const std::string& file : source.preludes) options.insert(options.end(), {"-include", file});
    return options;
}

/// Reads the comments and directives that the rules care about.
class Directives : public clang::PPCallbacks, public clang::CommentHandler {
public:
    Directives(const clang::SourceManager& sources, SourceFacts& facts) : sources_(sources), facts_(facts) {}

    void MacroDefined(const clang::Token& name, const clang::MacroDirective* macro) override {
        if (!macro->getMacroInfo()->isVariadic() || sources_.isInSystemHeader(name.getLocation())) return;
        facts_.file_warnings.push_back(
            {Rule::variadic_macro, locate(name.getLocation(), sources_, facts_),
             fmt::format(
                 "'{}' is a variadic macro, which OpenCL C lacks before 3.0 and NVIDIA's driver rejects",
                 name.getIdentifierInfo()->getName().str()),
             "give it a fixed number of parameters"});
    }

    void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation /*endif*/) override {
        if (sources_.isInSystemHeader(range.getBegin())) return;
        for (std::string& word : words_in(range, sources_)) facts_.skipped_words.insert(std::move(word));
    }

    void PragmaOpenCLExtension(clang::SourceLocation /*name_at*/, const clang::IdentifierInfo* name,
                               clang::SourceLocation /*state_at*/, unsigned state) override {
        constexpr unsigned enable = 1;
        const std::string extension = name->getName().str();
        if (state == enable && (extension.ends_with("_fp64") || extension == "all"))
            facts_.enables_fp64 = true;
    }

    bool HandleComment(clang::Preprocessor& /*preprocessor*/, clang::SourceRange range) override {
        const auto [file, begin] = sources_.getDecomposedLoc(range.getBegin());
        const unsigned end = sources_.getFileOffset(range.getEnd());
        const std::string_view text = sources_.getBufferData(file);
        const std::string_view comment = text.substr(begin, end - begin);
        if (comment.find("pixvet:") == std::string_view::npos) return false;
        const std::size_t line = text.find_last_of("\r\n", begin) + 1;
        const std::string_view before = trim(text.substr(line, begin - line));
        const bool is_alone = (before.empty() || before == "\xEF\xBB\xBF") &&
                              trim(text.substr(end, text.find_first_of("\r\n", end) - end)).empty();
        read_comment(comment, locate(range.getBegin(), sources_, facts_), range.getBegin().getRawEncoding(),
                     is_alone, facts_);
        return false;
    }

private:
    const clang::SourceManager& sources_;
    SourceFacts& facts_;
};

class Reader : public clang::ASTConsumer {
public:
    explicit Reader(std::function<void(clang::ASTContext&)> read) : read_(std::move(read)) {}

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl* declaration : group) trust_pointer_casts(*declaration);
        return true;
    }

    void HandleTranslationUnit(clang::ASTContext& context) override { read_(context); }

private:
    std::function<void(clang::ASTContext&)> read_;
};

/// Holds functions back until the end, and then passes on only `kernel` and those that are called. Making
/// code for the others would take a third of the time.
class OneKernel : public clang::MultiplexConsumer {
public:
    OneKernel(std::vector<std::unique_ptr<clang::ASTConsumer>> consumers, std::string kernel)
        : MultiplexConsumer(std::move(consumers)), kernel_(std::move(kernel)) {}

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        auto* function =
            group.isSingleDecl() ? llvm::dyn_cast<clang::FunctionDecl>(group.getSingleDecl()) : nullptr;
        if (function == nullptr) return MultiplexConsumer::HandleTopLevelDecl(group);
        held_.push_back(function);
        return true;
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        for (clang::FunctionDecl* function : held_)
            if (function->isUsed() || function->getNameAsString() == kernel_)
                MultiplexConsumer::HandleTopLevelDecl(clang::DeclGroupRef(function));
        MultiplexConsumer::HandleTranslationUnit(context);
    }

private:
    std::string kernel_;
    std::vector<clang::FunctionDecl*> held_;
};

class Action : public clang::EmitLLVMOnlyAction {
public:
    Action(llvm::LLVMContext& context, const Source& source, CompileErrors& errors, SourceFacts& facts)
        : EmitLLVMOnlyAction(&context), source_(source), errors_(errors), facts_(facts) {}

    const std::optional<ContractReader>& contracts() const { return contracts_; }

protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef file) override {
        const auto resolve = watch_preprocessor(compiler.getPreprocessor(), facts_);
        if (source_.host_build && !source_.host_build->is_repeated)
            doubt_driver_macros(compiler.getPreprocessor(), source_, facts_);
        auto directives = std::make_unique<Directives>(compiler.getSourceManager(), facts_);
        compiler.getPreprocessor().addCommentHandler(directives.get());
        compiler.getPreprocessor().addPPCallbacks(std::move(directives));
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<Reader>([this, resolve](clang::ASTContext& tree) {
            facts_.resolved = resolve(source_.defines);
            errors_.explain_with(read_syntax_tree(tree, facts_));
            contracts_.emplace(tree, source_, facts_);
        }));
        consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
        if (!source_.kernel.empty()) return std::make_unique<OneKernel>(std::move(consumers), source_.kernel);
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

private:
    const Source& source_;
    CompileErrors& errors_;
    SourceFacts& facts_;
    std::optional<ContractReader> contracts_;
};

class Parse : public clang::ASTFrontendAction {
public:
    explicit Parse(std::function<void(clang::ASTContext&)> read) : read_(std::move(read)) {}

protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                          llvm::StringRef /*file*/) override {
        return std::make_unique<Reader>(read_);
    }

private:
    std::function<void(clang::ASTContext&)> read_;
};

/// Returns whether it succeeds.
bool run_clang(const Source& source, clang::FrontendAction& action, CompileErrors& errors,
               SourceFacts& facts) {
    clang::CompilerInstance compiler;
    compiler.createDiagnostics(&errors, false);
    const std::vector<std::string> options = options_for(source);
    std::vector<const char*> arguments;
    arguments.reserve(options.size());
    for (const std::string& option : options) arguments.push_back(option.c_str());
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                                   compiler.getDiagnostics()))
        throw SystemError("Clang refused its options: " + facts.errors.at(0).message);
    compiler.createDiagnostics(&errors, false);  // again, now with their options
    compiler.createFileManager(file_system(source, facts));

    const std::string name = source.name == "-" ? "./-" : source.name;
    auto& inputs = compiler.getFrontendOpts().Inputs;
    inputs = {clang::FrontendInputFile(name, inputs.front().getKind())};
    compiler.getPreprocessorOpts().addRemappedFile(
        name, llvm::MemoryBuffer::getMemBuffer(source.text, name).release());

    const bool succeeded = compiler.ExecuteAction(action);
    // The text of the source is in the request, so its file is no dependency.
    std::erase_if(facts.dependencies, [&](const Dependency& file) { return file.path == name; });
    return succeeded && facts.errors.empty();
}

void read_contracts(Source source, const ContractReader& contracts, SourceFacts& facts) {
    source.text += contracts.appendix();
    SourceFacts scratch;
    CompileErrors errors(source.name, scratch);
    Parse parse([&](clang::ASTContext& tree) { contracts.read(tree, scratch.errors, facts); });
    run_clang(source, parse, errors, scratch);
}

}  // namespace

std::unique_ptr<llvm::Module> compile(const Source& source, llvm::LLVMContext& context, SourceFacts& facts) {
    facts.takes_ptx = takes_ptx(source.dialect);
    facts.has_relaxed_math |= source.host_build && source.host_build->relaxed_math;
    CompileErrors errors(source.name, facts);
    Action action(context, source, errors, facts);
    if (!run_clang(source, action, errors, facts)) return nullptr;
    if (action.contracts() && !action.contracts()->appendix().empty())
        read_contracts(source, *action.contracts(), facts);
    return facts.errors.empty() ? action.takeModule() : nullptr;
}

}  // namespace pixvet
