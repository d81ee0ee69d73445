#pragma once

#include <string>
#include <vector>

// The man page and the shells' completions, which are made from the command line's own definitions.

namespace pixvet::cli {

struct FlagHelp {
    std::vector<std::string> names;  ///< with their dashes; none for an operand
    std::string value;               ///< such as "FILE" or "text|json"; empty if it takes none
    std::string help;
    std::string group;
    bool is_required = false;
    bool repeats = false;
};

struct CommandHelp {
    std::string name;
    std::string summary;
    std::string footer;  ///< paragraphs, in which an example is indented
    std::vector<FlagHelp> operands;
    std::vector<FlagHelp> flags;
    std::vector<CommandHelp> commands;
};

std::string man_page(const CommandHelp& program);

/// `shell` is "bash", "zsh" or "fish".
std::string completion(const CommandHelp& program, const std::string& shell);

}  // namespace pixvet::cli
