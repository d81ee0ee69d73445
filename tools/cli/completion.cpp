#include <fmt/format.h>

#include <algorithm>
#include <pixvet/catalogue.hpp>

#include "manual.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

/// What may follow a flag, or stand for an operand.
struct Offer {
    std::string words;  ///< with blanks between
    bool has_files = false;
};

Offer offer_for(const FlagHelp& flag) {
    const std::string& value = flag.value;
    if (value == "CHAIN" || value == "FILTER") {
        std::vector<std::string> names;
        for (const FilterDescription& filter : available_filters())
            if (!filter.runs_file) names.push_back(filter.name);
        return {fmt::format("{}", fmt::join(names, " "))};
    }
    if (value == "DEVICE") return {"gpu cpu"};
    if (value.find('|') != std::string::npos && value.find('/') == std::string::npos)
        return {replace_all(value, "|", " ")};
    return {.has_files = flag.names.empty() || value.ends_with("FILE") || value == "DIR"};
}

Offer operands_of(const CommandHelp& command) {
    std::vector<std::string> names;
    names.reserve(command.commands.size());
    for (const CommandHelp& inner : command.commands) names.push_back(inner.name);
    return command.operands.empty() ? Offer{fmt::format("{}", fmt::join(names, " "))}
                                    : offer_for(command.operands[0]);
}

/// Sets `words` and `files`, from `flag` before the cursor and `word` under it. Both shells read it.
std::string choice_in(const CommandHelp& command) {
    const auto setting = [](const Offer& offer) {
        return fmt::format("words={} files={}", for_shell(offer.words), offer.has_files ? 1 : 0);
    };
    std::string text = "        case $flag in\n";
    std::vector<std::string> all;
    for (const FlagHelp& flag : command.flags) {
        all.insert(all.end(), flag.names.begin(), flag.names.end());
        if (!flag.value.empty())
            text +=
                fmt::format("        {}) {} ;;\n", fmt::join(flag.names, " | "), setting(offer_for(flag)));
    }
    return text +
           fmt::format("        *) if [[ $word == -* ]]; then words='{}'; else {}; fi ;;\n        esac ;;\n",
                       fmt::join(all, " "), setting(operands_of(command)));
}

std::string choice(const CommandHelp& program) {
    std::string text = "    local words='' files=0\n    case $command in\n";
    for (const CommandHelp& command : program.commands)
        text += fmt::format("    {})\n{}", command.name, choice_in(command));
    return text + fmt::format("    *)\n{}    esac\n", choice_in(program));
}

std::string for_bash(const CommandHelp& program) {
    return R"(_pixvet() {
    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} command=''
    if ((COMP_CWORD > 1)); then command=${COMP_WORDS[1]}; fi
)" + choice(program) +
           R"(    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    if ((files)); then compopt -o default 2> /dev/null; fi
    return 0
}
complete -F _pixvet pixvet
)";
}

/// zsh has the command line in an array called `words`, which _files needs.
std::string for_zsh(const CommandHelp& program) {
    return R"(#compdef pixvet
local word=$PREFIX flag=${words[CURRENT - 1]} command=''
if ((CURRENT > 2)); then command=${words[2]}; fi
)" + replace_all(choice(program), "words=", "offers=") +
           "if ((files)); then _files; else compadd -- ${=offers}; fi\n";
}

std::string fish_word(const std::string& text) {
    return '\'' + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + '\'';
}

std::string fish_flags(const CommandHelp& command, const std::string& start) {
    std::string text;
    for (const FlagHelp& flag : command.flags) {
        text += start;
        for (const std::string& name : flag.names)
            text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
        if (const Offer offer = offer_for(flag); !flag.value.empty())
            text += offer.has_files ? " -r -F" : " -x -a " + fish_word(offer.words);
        text += fmt::format(" -d {}\n", fish_word(flag.help));
    }
    return text;
}

std::string for_fish(const CommandHelp& program) {
    const std::string at_top = "complete -c pixvet -n __fish_use_subcommand";
    std::string text = fish_flags(program, at_top);
    for (const CommandHelp& command : program.commands) {
        const std::string within =
            fmt::format("complete -c pixvet -n '__fish_seen_subcommand_from {}'", command.name);
        text += fmt::format("{} -f -a {} -d {}\n", at_top, command.name, fish_word(command.summary));
        if (const Offer offer = operands_of(command); !offer.has_files)
            text += fmt::format("{} -f -a {}\n", within, fish_word(offer.words));
        text += fish_flags(command, within);
    }
    return text;
}

}  // namespace

std::string completion(const CommandHelp& program, const std::string& shell) {
    return shell == "bash" ? for_bash(program) : shell == "zsh" ? for_zsh(program) : for_fish(program);
}

}  // namespace pixvet::cli
