#include "jobs/status.hpp"

#include <cstdio>
#include <pixvet/error.hpp>

#include "check/palette.hpp"
#include "compiler/client/failure.hpp"

namespace pixvet {

Status report_error(const std::exception& error) {
    std::fflush(stdout);
    const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    if (const auto* failure = dynamic_cast<const ToolFailure*>(&error))
        std::fputs(Palette(stderr).show(failure->diagnostic()).c_str(), stderr);
    else
        std::fprintf(stderr, "pixvet: error: %s\n", is_memory ? "out of memory" : error.what());
    return status_of(error);
}

Status status_of(const std::exception& error) {
    if (dynamic_cast<const RefusedError*>(&error) != nullptr) return fault;
    return dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : system_failure;
}

}  // namespace pixvet
