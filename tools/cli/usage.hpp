#pragma once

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

/// With that of its subcommands.
CommandHelp help_of(const CLI::App& command);

}  // namespace pixvet::cli
