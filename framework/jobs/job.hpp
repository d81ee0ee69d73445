#pragma once

#include <future>

#include "jobs/batch/jobs.hpp"
#include "jobs/batch/memory_budget.hpp"
#include "jobs/workers.hpp"

namespace pixvet {

/// What the threads of a run share. A thread reserves memory before it borrows a worker, and never after.
struct BatchContext {
    const RunTask& task;
    /// The first inputs are decoded while the device opens.
    std::shared_future<std::unique_ptr<Workers>> workers;
    MemoryBudget memory;
    int threads = 1;
    bool is_batch = false;  ///< of several inputs, in all shards together
    bool is_long = false;   ///< enough to repay further workers
    std::atomic<bool> has_workers = false;
};

/// Reads the job's input, runs the chain and writes the outputs. Several threads may call it.
void run_job(BatchContext& context, const Job& job, JobLog& log);

}  // namespace pixvet
