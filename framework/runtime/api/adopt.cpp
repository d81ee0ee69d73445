#include "runtime/api/adopt.hpp"

#include "device/opencl.hpp"

namespace pixvet {

DeviceInfo device_to_adopt(cl_context context, cl_command_queue queue) {
    if (context == nullptr || queue == nullptr) throw InputError("the OpenCL context or queue is null");
    return with_driver([&] {
        const cl::CommandQueue given(queue, true);
        if (given.getInfo<CL_QUEUE_CONTEXT>()() != context)
            throw InputError("the queue belongs to another context");
        if ((given.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
            throw InputError("the queue may run commands out of order: give pixvet one that is in order");
        DeviceInfo device = describe_device(given.getInfo<CL_QUEUE_DEVICE>()());
        if (!device.unusable.empty())
            throw InputError("pixvet cannot use " + device.name + ": " + device.unusable);
        return device;
    });
}

}  // namespace pixvet
