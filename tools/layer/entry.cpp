// What the loader calls, by cl_loader_layers.

#include <CL/cl_layer.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>

#include "client.hpp"
#include "layer.hpp"

namespace pixvet::layer {
namespace {

const cl_icd_dispatch* next_table = nullptr;
cl_icd_dispatch own_table{};  // the loader fills in what is null
std::mutex records_mutex;

bool start(const cl_icd_dispatch* next) {
    if (!connect()) return false;
    next_table = next;
    for (const auto hook :
         {hook_memory, hook_programs, hook_kernels, hook_launches, hook_waits, hook_user_events})
        hook(own_table);
    const auto unlock = [] { records_mutex.unlock(); };
    pthread_atfork([] { records_mutex.lock(); }, unlock, unlock);
    return true;
}

}  // namespace

const cl_icd_dispatch& driver() {
    return *next_table;
}

std::unique_lock<std::mutex> lock() {
    return std::unique_lock(records_mutex);
}

}  // namespace pixvet::layer

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                                     void* param_value, size_t* param_value_size_ret) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value != nullptr && param_value_size < sizeof(version)))
        return CL_INVALID_VALUE;
    if (param_value != nullptr) std::memcpy(param_value, &version, sizeof(version));
    if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof(version);
    return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                                  cl_uint* num_entries_ret,
                                                  const cl_icd_dispatch** layer_dispatch_ret) {
    using namespace pixvet::layer;
    constexpr std::size_t needed = offsetof(cl_icd_dispatch, clLinkProgram) / sizeof(void*) + 1;
    if (target_dispatch == nullptr || num_entries_ret == nullptr || layer_dispatch_ret == nullptr ||
        num_entries < needed)
        return CL_INVALID_VALUE;
    // A process may hold two loaders. Either one's functions serve every object.
    static const bool has_started = [&] {
        bool started = false;
        quietly([&] { started = start(target_dispatch); });
        return started;
    }();
    if (!has_started) return CL_INVALID_OPERATION;
    *num_entries_ret = std::min<cl_uint>(num_entries, sizeof(own_table) / sizeof(void*));
    *layer_dispatch_ret = &own_table;
    return CL_SUCCESS;
}
}
