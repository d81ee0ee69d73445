#pragma once

#include <exception>

namespace pixvet::cli {

/// The exit statuses that docs/cli.md lists.
enum Status : int { fine = 0, fault = 1, bad_input = 2, system_failure = 3 };

/// The status of a command that has met both: the higher number.
constexpr Status worse(Status a, Status b) {
    return static_cast<int>(a) < static_cast<int>(b) ? b : a;
}

Status status_of(const std::exception& error);
/// `fine` for a null one.
Status status_of(const std::exception_ptr& error);

/// Prints the error, and gives its status.
Status report_error(const std::exception& error);
Status report_error(const std::exception_ptr& error);

}  // namespace pixvet::cli
