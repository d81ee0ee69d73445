#pragma once

#include <future>

#include "batch/allowance.hpp"
#include "batch/jobs.hpp"
#include "stations.hpp"

namespace pixvet::cli {

/// What the threads of a run share. A thread claims memory before it borrows a station, and never after.
struct Workshop {
    const RunTask& task;
    /// A lone input is decoded while the device opens.
    std::shared_future<std::unique_ptr<Stations>> stations;
    Allowance memory;
    int threads = 1;
    bool is_batch = false;  ///< of several inputs, in all shards together
    bool is_long = false;   ///< enough to repay further stations
};

/// Reads the job's input, runs the chain and writes the outputs. Several threads may call it.
void run_job(Workshop& shop, const Job& job, JobLog& log);

}  // namespace pixvet::cli
