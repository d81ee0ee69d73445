#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "check/program.hpp"
#include "compiler/frontend/source_lines.hpp"

namespace pixvet {

/// What Clang's preprocessor and syntax tree tell, and its IR does not.
struct SourceFacts {
    using Place = std::tuple<std::string, int, int>;  // file, line, column

    std::vector<Signature> kernels;
    std::vector<Diagnostic> errors;
    std::map<std::string, std::vector<Diagnostic>> warnings;  ///< by kernel
    std::vector<Diagnostic> file_warnings;                    ///< which belong to every kernel
    std::vector<Suppression> suppressions;
    struct Comment {
        std::string text;  ///< of its contract
        Location where;
        unsigned place = 0;  ///< its clang::SourceLocation, encoded
    };
    std::vector<Comment> contract_comments;
    struct Contracts {
        Terms terms;
        std::vector<Contract> list;
    };
    std::map<std::string, Contracts> contracts;  ///< by kernel
    std::set<std::string> skipped_words;         ///< in the branches that the preprocessor leaves out
    std::vector<StructLayout> structs;
    std::vector<StructArgument> struct_arguments;
    bool enables_fp64 = false;
    bool takes_ptx = false;  ///< the device is NVIDIA's, or is not given
    bool has_relaxed_math = false;
    bool tests_drivers_macro = false;
    std::string resolved;
    std::set<std::string> file_scope_names;  ///< that the source declares
    std::vector<Dependency> dependencies;
    SourceLines lines;
    std::set<Place> end_addresses;  ///< as in &table[2][0], whose first subscript may be the length
    std::map<Place, std::vector<std::string>>
        image_arguments;  ///< as each read or write of an image spells them
};

}  // namespace pixvet
