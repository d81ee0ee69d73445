#pragma once

#include "enqueue.hpp"
#include "guard_records.hpp"

namespace pixvet::layer {

/// The guarded form of one kind of launch, in one context. Any thread may use it.
class GuardedKernel {
public:
    explicit GuardedKernel(watch::GuardOrder order) : order_(std::move(order)) {}
    GuardedKernel(const GuardedKernel&) = delete;
    GuardedKernel& operator=(const GuardedKernel&) = delete;
    ~GuardedKernel();

    /// Makes the call with this kernel. If that cannot be, it tells the watch, and makes the call as it came.
    cl_int enqueue(const Enqueue& call);

private:
    cl_int create(const Enqueue& call);
    cl_int set_arguments(const Enqueue& call);

    watch::GuardOrder order_;
    std::mutex mutex_;
    cl_kernel kernel_ = nullptr;
    std::vector<SetArgument> arguments_;  // that it has
    SharedRecord record_;
    bool has_failed_ = false;
};

}  // namespace pixvet::layer
