#include "usage.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <pixvet/error.hpp>

#include "support/text.hpp"

namespace pixvet::cli {

/// An unknown flag comes first, since it is the likely cause of whatever else seems to be missing.
std::string complaint(const CLI::App& command, const CLI::ParseError& error) {
    std::vector<std::string> flags;
    for (const CLI::Option* option : command.get_options())
        for (const std::string& name : option->get_lnames()) flags.push_back(name);
    for (const std::string& word : command.remaining()) {
        const std::string flag = word.substr(0, word.find('='));
        if (flag == "--" || flag == "-" || !flag.starts_with('-')) continue;
        if (!flag.starts_with("--")) return "there is no flag '" + flag + "'";
        const std::optional<std::string> near = closest(flag.substr(2), flags);
        return "there is no flag '" + flag + "'" + (near ? ": did you mean '--" + *near + "'?" : "");
    }
    if (dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr && !command.remaining().empty())
        return "'" + command.remaining().back() + "' is one word too many";
    std::string text = error.what();
    if (const std::size_t at = text.find(": At Most 1 required"); at != std::string::npos)
        return text.substr(0, at) + " is given more than once";
    if (!text.starts_with("--format: ")) return text;
    const std::string& name = command.get_name();
    return "--format is the report's, and takes " + command.get_option("--format")->get_type_name() +
           ", not '" + command.get_option("--format")->results().at(0) + "'" +
           (name == "run"     ? "; the picture's is --output-format"
            : name == "check" ? "; the pixels' is --pixel"
                              : "");
}

int parse_within(const std::string& text, int least, int most) {
    const std::optional<int> number = parse_number<int>(trim(text));
    if (!number || *number < least || *number > most)
        throw InputError(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
    return *number;
}

void add_parsed(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
                const std::function<void(const std::string&)>& take) {
    const auto parse = [=](const std::string& text) {
        try {
            take(text);
        } catch (const InputError& error) {
            throw CLI::ValidationError(name.substr(name.find("--")), error.what());
        }
    };
    command.add_option_function<std::string>(name, parse, help)->type_name(type);
}

CommandHelp help_of(const CLI::App& command) {
    CommandHelp help{command.get_name(), command.get_description(), command.get_footer()};
    for (const CLI::Option* option : command.get_options()) {
        FlagHelp flag{.value = option->get_type_size_max() == 0 || option->get_expected_max() == 0
                                   ? ""
                                   : option->get_type_name(),
                      .help = option->get_description(),
                      .group = option->get_group(),
                      .is_required = option->get_required(),
                      .repeats = option->get_expected_max() > 1};
        if (!option->get_default_str().empty()) flag.help += ". The default is " + option->get_default_str();
        for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
        for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
        if (flag.names.empty()) flag.value = option->get_name();
        (flag.names.empty() ? help.operands : help.flags).push_back(flag);
    }
    for (const CLI::App* inner : command.get_subcommands({})) help.commands.push_back(help_of(*inner));
    return help;
}

}  // namespace pixvet::cli
