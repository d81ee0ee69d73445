#include "guard_records.hpp"

#include <atomic>
#include <map>
#include <utility>
#include <vector>

#include "client.hpp"

namespace pixvet::layer {
namespace {

using SharedEvent = std::shared_ptr<_cl_event>;

struct DueCopy {
    SharedRecord record;
    SharedEvent launch;  ///< the last one whose event the program has
    SharedEvent copy;    ///< once it is enqueued
};

struct GuardRecords {
    std::atomic<bool> is_used = false;
    std::mutex mutex;
    std::map<std::pair<cl_command_queue, int>, DueCopy> due;  // by slot
    std::vector<DueCopy> enqueued;
};

SharedEvent shared(cl_event event) {
    return event != nullptr ? SharedEvent(event, driver().clReleaseEvent) : nullptr;
}

bool has_ended(const SharedEvent& event) {
    return info<cl_int>(driver().clGetEventInfo, event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) <=
           CL_COMPLETE;
}

void enqueue_copies() {
    auto& records = everlasting<GuardRecords>();
    if (!records.is_used) return;
    const std::lock_guard held(records.mutex);
    std::erase_if(records.enqueued, [](const DueCopy& one) { return has_ended(one.copy); });
    for (auto& [place, due] : std::exchange(records.due, {})) {
        const auto [queue, slot] = place;
        cl_event marker = nullptr;
        if ((info<cl_command_queue_properties>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) &
             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
            driver().clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker);
        const SharedEvent before = shared(marker);
        cl_event copy = nullptr;
        driver().clEnqueueReadBuffer(queue, due.record.get(), CL_FALSE, 0, sizeof(GuardRecord),
                                     guard_slot(slot), before ? 1 : 0, before ? &marker : nullptr, &copy);
        due.copy = shared(copy);
        if (due.copy) records.enqueued.push_back(due);
    }
}

/// A program that has waited only for a launch may then exit before the copy.
void await_copies() {
    auto& records = everlasting<GuardRecords>();
    if (!records.is_used || has_open_user_event()) return;
    std::unique_lock held(records.mutex);
    const std::vector<DueCopy> enqueued = records.enqueued;
    held.unlock();
    for (const DueCopy& one : enqueued)
        if (cl_event copy = one.copy.get(); one.launch && has_ended(one.launch))
            driver().clWaitForEvents(1, &copy);
}

template <auto... Functions>
void copy_before(cl_icd_dispatch& table) {
    const auto hook = [&]<auto Function>() {
        table.*Function = [](auto... arguments) {
            quietly(enqueue_copies);
            return (driver().*Function)(arguments...);
        };
    };
    (hook.template operator()<Functions>(), ...);
}

}  // namespace

void note_guarded_launch(cl_command_queue queue, const SharedRecord& record, int slot, cl_event launch) {
    auto& records = everlasting<GuardRecords>();
    const std::lock_guard held(records.mutex);
    records.is_used = true;
    DueCopy& due = records.due[{queue, slot}];
    due.record = record;
    if (launch != nullptr && driver().clRetainEvent(launch) == CL_SUCCESS) due.launch = shared(launch);
}

void hook_waits(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    copy_before<&Table::clFlush, &Table::clFinish, &Table::clReleaseCommandQueue, &Table::clEnqueueReadBuffer,
                &Table::clEnqueueReadBufferRect, &Table::clEnqueueReadImage, &Table::clEnqueueMapBuffer,
                &Table::clEnqueueMapImage>(table);
    table.clWaitForEvents = [](cl_uint count, const cl_event* events) {
        quietly(enqueue_copies);
        const cl_int status = driver().clWaitForEvents(count, events);
        quietly(await_copies);
        return status;
    };
}

}  // namespace pixvet::layer
