#include <fmt/format.h>

#include <sstream>

#include "manual.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

/// The result may begin a line. Dashes and quotes stay those that a shell takes.
std::string roff(std::string text) {
    for (const auto& [from, to] : {std::pair{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}})
        text = replace_all(std::move(text), from, to);
    return text.starts_with('.') ? "\\&" + text : text;
}

std::string heading_of(const FlagHelp& flag) {
    std::vector<std::string> names;
    names.reserve(flag.names.size());
    for (const std::string& name : flag.names) names.push_back("\\fB" + roff(name) + "\\fR");
    const std::string value = flag.value.empty() ? "" : "\\fI" + roff(flag.value) + "\\fR";
    return fmt::format("{}{}{}", fmt::join(names, ", "), names.empty() || value.empty() ? "" : " ", value);
}

std::string synopsis_of(const CommandHelp& command) {
    std::string text = fmt::format("\\fBpixvet {}\\fR [\\fIFLAG\\fR]...", command.name);
    for (FlagHelp flag : command.flags) {
        if (!flag.is_required) continue;
        flag.names.resize(1);
        text += ' ' + heading_of(flag);
    }
    for (const FlagHelp& operand : command.operands)
        text += fmt::format(fmt::runtime(operand.is_required ? " {}{}" : " [{}]{}"), heading_of(operand),
                            operand.repeats ? "..." : "");
    return text + '\n';
}

std::string flags_of(const CommandHelp& command) {
    std::string text;
    for (const FlagHelp& operand : command.operands)
        text += fmt::format(".TP\n{}\n{}\n", heading_of(operand), roff(operand.help));
    std::string group = command.flags.at(0).group;
    for (const FlagHelp& flag : command.flags) {
        if (flag.group != group) text += fmt::format(".PP\n{}:\n", roff(group = flag.group));
        text += fmt::format(".TP\n{}\n{}\n", heading_of(flag), roff(flag.help));
    }
    return text;
}

std::string footer_of(const CommandHelp& command) {
    std::string text = ".PP\n";
    std::istringstream lines(command.footer);
    for (std::string line; std::getline(lines, line);)
        text += line.empty()            ? ".PP\n"
                : line.starts_with(' ') ? ".EX\n" + roff(line) + "\n.EE\n"
                                        : roff(line) + '\n';
    return replace_all(text, ".EE\n.EX\n", "");
}

}  // namespace

std::string man_page(const CommandHelp& program) {
    std::string text = ".TH PIXVET 1 \"\" \"pixvet " PIXVET_VERSION
                       "\"\n.nh\n.ad l\n"
                       ".SH NAME\npixvet \\- checked OpenCL image filters\n.SH SYNOPSIS\n";
    for (const CommandHelp& command : program.commands)
        text += (&command == program.commands.data() ? "" : ".br\n") + synopsis_of(command);
    text += fmt::format(".SH DESCRIPTION\n{}\n{}.SH OPTIONS\n{}.SH COMMANDS\n", roff(program.summary),
                        footer_of(program), flags_of(program));
    for (const CommandHelp& command : program.commands)
        text += fmt::format(".SS {}\n{}.\n{}{}", command.name, roff(command.summary), flags_of(command),
                            footer_of(command));
    return text +
           ".SH SEE ALSO\nThe manual, in share/doc/pixvet. Its page cli.md has the JSON and the "
           "environment.\n";
}

}  // namespace pixvet::cli
