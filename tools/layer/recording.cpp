#include "recording.hpp"

#include <atomic>
#include <cstring>
#include <stdexcept>

#include "client.hpp"

namespace pixvet::layer {
namespace {

std::atomic<int> open_user_events = 0;

void require_success(cl_int status) {
    if (status != CL_SUCCESS)
        throw std::runtime_error("the driver gives error " + std::to_string(status) + " for its data");
}

/// By way of a buffer of its own, since the program may have forbidden the host to read.
std::string contents_of(cl_command_queue queue, const SetArgument& argument) {
    const watch::SeenArgument& seen = argument.resource->seen;
    cl_mem memory = nullptr;
    std::memcpy(&memory, argument.seen.contents.data(), sizeof(void*));
    const bool is_image = seen.kind == watch::SeenArgument::image;
    const std::array<std::size_t, 3> origin{};
    const std::array region{static_cast<std::size_t>(seen.size.width),
                            static_cast<std::size_t>(seen.size.height), static_cast<std::size_t>(seen.depth)};
    std::string bytes(is_image ? region[0] * region[1] * region[2] *
                                     info<std::size_t>(driver().clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE)
                               : seen.bytes,
                      0);
    cl_int status = CL_SUCCESS;
    const std::unique_ptr<_cl_mem, decltype(driver().clReleaseMemObject)> copy(
        driver().clCreateBuffer(info<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), 0,
                                bytes.size(), nullptr, &status),
        driver().clReleaseMemObject);
    require_success(status);
    require_success(is_image ? driver().clEnqueueCopyImageToBuffer(queue, memory, copy.get(), origin.data(),
                                                                   region.data(), 0, 0, nullptr, nullptr)
                             : driver().clEnqueueCopyBuffer(queue, memory, copy.get(), 0, 0, bytes.size(), 0,
                                                            nullptr, nullptr));
    require_success(driver().clFinish(queue));  // it may be out of order
    require_success(driver().clEnqueueReadBuffer(queue, copy.get(), CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                                                 nullptr, nullptr));
    return bytes;
}

}  // namespace

cl_int record(const Enqueue& call, const watch::RecordOrder& order, const std::function<cl_int()>& enqueue) {
    watch::SeenData data{order.ticket};
    std::vector<SetArgument> arguments;
    const auto attempt = [&](const auto& work) {
        try {
            if (data.obstacle.empty()) work();
        } catch (const std::exception& error) {
            data = {.ticket = order.ticket, .obstacle = error.what()};
        }
    };
    attempt([&] {
        if (has_open_user_event()) throw std::runtime_error("it may wait for a user event");
        if (call.waits > 0) require_success(driver().clWaitForEvents(call.waits, call.wait_list));
        require_success(driver().clFinish(call.queue));
        arguments = arguments_of(call.kernel);
        for (std::size_t i = 0; i < arguments.size(); ++i)
            data.before.push_back(order.savings.at(i) == watch::Saving::nothing
                                      ? arguments[i].seen.contents
                                      : contents_of(call.queue, arguments[i]));
    });
    const cl_int status = enqueue();
    attempt([&] {
        if (status != CL_SUCCESS) throw std::runtime_error("the driver refused it");
        require_success(driver().clFinish(call.queue));
        for (std::size_t i = 0; i < arguments.size(); ++i)
            data.after.push_back(order.savings[i] == watch::Saving::before_and_after
                                     ? contents_of(call.queue, arguments[i])
                                     : "");
    });
    quietly([&] { ask(std::move(data)); });
    return status;
}

bool has_open_user_event() {
    return open_user_events > 0;
}

void hook_user_events(cl_icd_dispatch& table) {
    table.clCreateUserEvent = [](cl_context context, cl_int* status) {
        cl_event event = driver().clCreateUserEvent(context, status);
        if (event != nullptr) ++open_user_events;
        return event;
    };
    table.clSetUserEventStatus = [](cl_event event, cl_int value) {
        const cl_int status = driver().clSetUserEventStatus(event, value);
        if (status == CL_SUCCESS) --open_user_events;
        return status;
    };
}

}  // namespace pixvet::layer
