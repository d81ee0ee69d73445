#include "compiler/frontend/compile_errors.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>

#include <algorithm>

#include "compiler/frontend/syntax_tree.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// The names that Clang's own correction does not know, or rarely finds.
std::vector<std::string> language_words() {
    std::vector<std::string> words = {"image2d_t",
                                      "sampler_t",
                                      "read_imagef",
                                      "read_imagei",
                                      "read_imageui",
                                      "write_imagef",
                                      "write_imagei",
                                      "write_imageui",
                                      "get_global_id",
                                      "get_local_id",
                                      "get_group_id",
                                      "get_global_size",
                                      "get_local_size",
                                      "get_num_groups",
                                      "get_image_width",
                                      "get_image_height",
                                      "get_image_dim",
                                      "barrier",
                                      "async_work_group_copy",
                                      "wait_group_events",
                                      "CLK_NORMALIZED_COORDS_TRUE",
                                      "CLK_NORMALIZED_COORDS_FALSE",
                                      "CLK_ADDRESS_NONE",
                                      "CLK_ADDRESS_CLAMP",
                                      "CLK_ADDRESS_CLAMP_TO_EDGE",
                                      "CLK_ADDRESS_REPEAT",
                                      "CLK_ADDRESS_MIRRORED_REPEAT",
                                      "CLK_FILTER_NEAREST",
                                      "CLK_FILTER_LINEAR",
                                      "CLK_LOCAL_MEM_FENCE",
                                      "CLK_GLOBAL_MEM_FENCE"};
    for (const std::string keyword :
         {"read_only", "write_only", "kernel", "global", "local", "constant", "private"})
        words.insert(words.end(), {keyword, "__" + keyword});
    return words;
}

/// The word that a message has in its first quotes.
std::string_view first_quoted(std::string_view message) {
    message.remove_prefix(std::min(message.find('\''), message.size() - 1) + 1);
    return message.substr(0, message.find('\''));
}

bool mixes_qualifiers(std::string_view message) {
    return message.find("__read_only image") != std::string::npos &&
           message.find("__write_only image") != std::string::npos;
}

void classify(unsigned id, Diagnostic& error) {
    namespace diag = clang::diag;
    switch (id) {
        case diag::err_opencl_ptrptr_kernel_param:
            error.rule = Rule::pointer_to_pointer;
            error.help = "put all rows in one flat buffer, and the offset at which each begins in another";
            return;
        case diag::err_bad_kernel_param_type:
        case diag::err_record_with_pointers_kernel_param:
            error.rule = Rule::argument_type;
            error.help =
                "pass only types whose size is fixed, such as int, ulong and float, and structs of them";
            return;
        case diag::err_typecheck_convert_incompatible:
            if (!mixes_qualifiers(error.message)) return;
            error.rule = Rule::port_access;
            error.help =
                "give the helper's parameter the same qualifier as the image: one with none is read_only";
            return;
        case diag::err_opencl_scalar_type_rank_greater_than_vector_type:
            error.help = "give the scalar the type of the vector's elements: a float literal ends in f";
            return;
        case diag::err_expected_kernel_void_return_type:
            error.help =
                "if only other kernels call it, drop the word 'kernel'; else write its result to a buffer";
            return;
        case diag::err_pp_file_not_found: error.help = "name the folder that holds it with -I"; return;
        case diag::err_unknown_typename:
        case diag::err_unknown_typename_suggest:
        case diag::err_undeclared_var_use:
        case diag::err_undeclared_var_use_suggest: {
            const std::string_view word = first_quoted(error.message);
            const auto near = closest(word, language_words());
            if (near && *near != word && word.size() > 4)
                error.help = fmt::format("did you mean '{}'?", *near);
            return;
        }
        default: return;
    }
}

}  // namespace

void CompileErrors::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& info) {
    constexpr std::size_t most_notes = 3;
    DiagnosticConsumer::HandleDiagnostic(level, info);
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    Location where;
    if (info.hasSourceManager()) where = locate(info.getLocation(), info.getSourceManager(), facts_);
    if (level == clang::DiagnosticsEngine::Note) {
        if (takes_notes_ && facts_.errors.back().notes.size() < most_notes)
            facts_.errors.back().notes.push_back(message.str().str());
        return;
    }
    takes_notes_ = level >= clang::DiagnosticsEngine::Error;
    if (!takes_notes_) return;
    if (where.file.empty()) where.file = file_;
    facts_.errors.push_back({Rule::compile_error, where, message.str().str()});
    classify(info.getID(), facts_.errors.back());
}

void CompileErrors::explain_with(const std::vector<Diagnostic>& better) {
    std::vector<Diagnostic>& errors = facts_.errors;
    std::erase_if(errors, [&](const Diagnostic& error) {
        return std::ranges::any_of(better,
                                   [&](const Diagnostic& d) { return is_same_place(d.where, error.where); });
    });
    for (const Diagnostic& error : better) {
        const auto is_later = [&](const Diagnostic& d) {
            return d.where.file == error.where.file &&
                   std::pair(d.where.line, d.where.column) > std::pair(error.where.line, error.where.column);
        };
        errors.insert(std::ranges::find_if(errors, is_later), error);
    }
    takes_notes_ = false;
}

}  // namespace pixvet
