#include <cstdio>
#include <pixvet/error.hpp>

#include "commands.hpp"
#include "support/descriptor.hpp"

int main(int argc, char** argv) {
    int status = 0;
    try {
        status = pixvet::cli::execute(argc, argv);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw pixvet::SystemError("cannot write to the standard output: " + pixvet::last_error());
    } catch (const std::exception& error) {
        status = pixvet::cli::report_error(error);
    }
    // A driver that has failed may hang or crash in its clean-up.
    if (status == pixvet::cli::system_failure) std::_Exit(status);
    return status;
}
