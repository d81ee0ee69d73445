#pragma once

#include "jobs/batch/jobs.hpp"
#include "jobs/task.hpp"

namespace pixvet {

struct BatchPlan {
    std::vector<Job> jobs;  ///< of this shard
    bool is_batch = false;  ///< all shards together have several
};

/// Finds the inputs, and names their outputs. It creates nothing, and throws InputError for what is wrong
/// with the batch as a whole, in whichever shard that lies.
BatchPlan plan_batch(const RunTask& task);

}  // namespace pixvet
