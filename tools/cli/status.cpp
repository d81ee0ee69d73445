#include "status.hpp"

#include <cstdio>
#include <pixvet/error.hpp>

#include "palette.hpp"

namespace pixvet::cli {
namespace {

Status with_thrown(const std::exception_ptr& thrown, Status (*take)(const std::exception&)) {
    try {
        if (thrown) std::rethrow_exception(thrown);
        return fine;
    } catch (const std::exception& error) {
        return take(error);
    }
}

}  // namespace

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

Status report_error(const std::exception_ptr& error) {
    return with_thrown(error, report_error);
}

Status status_of(const std::exception_ptr& error) {
    return with_thrown(error, status_of);
}

}  // namespace pixvet::cli
