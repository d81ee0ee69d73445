#pragma once

#include <functional>
#include <string>

#include "manual.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
namespace CLI {
class App;
class ParseError;
}  // namespace CLI

// What a command's grammar says to its user.

namespace pixvet::cli {

/// What was wrong with the command's words.
std::string complaint(const CLI::App& command, const CLI::ParseError& error);

/// A flag whose text `take` parses. An InputError from it becomes a complaint about that flag.
void add_parsed(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
                const std::function<void(const std::string&)>& take);

/// Throws InputError.
int parse_within(const std::string& text, int least, int most);

/// With that of its subcommands.
CommandHelp help_of(const CLI::App& command);

}  // namespace pixvet::cli
