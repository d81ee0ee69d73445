#include "check/build_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pixvet/error.hpp>
#include <utility>

#include "check/standard.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr std::string_view version_macro = "__OPENCL_C_VERSION__=";
constexpr std::string_view blanks = " \t\r\n";

/// Double quotes hold blanks together, and \" is one that stays.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words;
    bool is_within = false;
    bool is_quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (!is_quoted && blanks.find(text[i]) != std::string_view::npos) {
            is_within = false;
            continue;
        }
        if (!std::exchange(is_within, true)) words.emplace_back();
        if (text[i] == '"')
            is_quoted = !is_quoted;
        else
            words.back() += text[text.substr(i).starts_with("\\\"") ? ++i : i];
    }
    return words;
}

std::string quoted(const std::string& word) {
    const std::string escaped = replace_all(word, "\"", "\\\"");
    return word.empty() || word.find_first_of(blanks) != std::string::npos ? '"' + escaped + '"' : escaped;
}

/// These change no value that a correct program computes, or one by less than the checker allows for.
bool is_harmless(std::string_view option) {
    constexpr std::array<std::string_view, 16> known{"-w",
                                                     "-g",
                                                     "-cl-opt-disable",
                                                     "-cl-kernel-arg-info",
                                                     "-cl-denorms-are-zero",
                                                     "-cl-no-signed-zeros",
                                                     "-cl-no-signed-zeroes",
                                                     "-cl-finite-math-only",
                                                     "-cl-strict-aliasing",
                                                     "-cl-uniform-work-group-size",
                                                     "-cl-no-subgroup-ifp",
                                                     "-cl-fp32-correctly-rounded-divide-sqrt",
                                                     "-create-library",
                                                     "-enable-link-options",
                                                     "-cl-nv-verbose",
                                                     "-fno-bin-source"};
    constexpr std::array<std::string_view, 5> families{"-W", "-O", "-cl-nv-maxrregcount", "-cl-nv-opt-level",
                                                       "-cl-intel-"};
    return std::ranges::count(known, option) > 0 ||
           std::ranges::any_of(families, [&](std::string_view start) { return option.starts_with(start); });
}

bool changes_rounding(std::string_view option) {
    return is_any_of(option, "-cl-single-precision-constant", "-cl-fast-relaxed-math",
                     "-cl-unsafe-math-optimizations", "-cl-mad-enable", "-cl-denorms-are-zero",
                     "-cl-no-signed-zeros", "-cl-finite-math-only", "-cl-fp32-correctly-rounded-divide-sqrt",
                     "-cl-opt-disable");
}

}  // namespace

void set_standard(int standard, Source& source) {
    source.standard = standard;
    source.defines.push_back(fmt::format("{}{}", version_macro, standard));
}

void apply_build_options(std::string_view options, Source& source) {
    HostBuild& build = source.host_build ? *source.host_build : source.host_build.emplace();
    build.is_particular = true;
    const std::vector<std::string> words = words_of(options);
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string& option = *word;
        if (changes_rounding(option)) build.math_options += " " + option;
        if (option.starts_with("-D") || option.starts_with("-I")) {
            if (option.size() == 2 && ++word == words.end())
                throw InputError(fmt::format("the build option {} has no value", option));
            (option[1] == 'D' ? source.defines : source.include_folders)
                .push_back(option.size() == 2 ? *word : option.substr(2));
        } else if (option == "-include") {
            if (++word == words.end()) throw InputError("the build option -include has no value");
            source.preludes.push_back(*word);
        } else if (option.starts_with("-cl-std=")) {
            set_standard(parse_standard(option.substr(option.find('=') + 1)), source);
        } else if (option == "-cl-single-precision-constant") {
            build.single_precision_constants = true;
        } else if (option == "-cl-fast-relaxed-math") {
            build.relaxed_math = true;
            source.defines.emplace_back("__FAST_RELAXED_MATH__");
        } else if (option == "-cl-unsafe-math-optimizations" || option == "-cl-mad-enable") {
            build.relaxed_math = true;
        } else if (!is_harmless(option)) {
            throw InputError(fmt::format("the build option '{}' is not known", option));
        }
    }
}

std::string build_options_of(const Source& source) {
    std::vector<std::string> words;
    words.reserve(source.defines.size());
    for (const std::string& define : source.defines)
        words.push_back(define.starts_with(version_macro) ? "-cl-std=" + standard_name(source.standard)
                                                          : "-D " + quoted(define));
    for (const std::string& folder : source.include_folders) words.push_back("-I " + quoted(folder));
    for (const std::string& file : source.preludes) words.push_back("-include " + quoted(file));
    if (source.host_build)
        for (const std::string& option : words_of(source.host_build->math_options)) words.push_back(option);
    return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace pixvet
