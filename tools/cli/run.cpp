#include "commands.hpp"
#include "device/pocl_cache.hpp"
#include "jobs/files.hpp"
#include "jobs/raw.hpp"

namespace pixvet::cli {

Status run(const RunOptions& options) {
    provide_pocl_cache();  // before any thread reads the environment
    const RunTask task(options, !options.inputs.empty() || !options.lists.empty());
    return options.raw.empty() ? run_files(task) : run_raw(task);
}

}  // namespace pixvet::cli
