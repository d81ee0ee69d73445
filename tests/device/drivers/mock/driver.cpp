// An OpenCL driver that computes nothing, and fails as $MOCK_FAULT says: "crash", "exit", "hang", "stall",
// "grow" or "refuse", a colon, and "build", "codegen", "load", "allocate", "pin", "enqueue", "run", "upload"
// or "download". It adds each of those stages to the file $MOCK_LOG. Its device shares the host's memory
// unless $MOCK_OWN_MEMORY is set, and it loads only binaries that were made with the same $MOCK_FORMAT.
//
// With $MOCK_TWINS it has two devices that are alike, and logs which one gets each context. If that is "uuid"
// they have UUIDs, and a process that has $MOCK_REVERSED lists them the other way round. With
// $MOCK_EXCLUSIVE, which names a file to lock, all processes together get one context. An object of more than
// $MOCK_ROOM bytes is refused at the stage $MOCK_FULL_AT. $MOCK_PLATFORM is its platform's name, and a build
// needs the option $MOCK_OPTION.

#include <CL/cl_icd.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace {

const cl_icd_dispatch* functions();

/// Every byte of every image that is read.
constexpr char mock_pixel = 77;

/// Stands for every kind of object.
struct Object {
    const cl_icd_dispatch* dispatch = functions();
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    std::size_t bytes = 0;
    std::size_t width = 0;
    std::size_t height = 0;
    cl_image_format format{};
    std::vector<char> contents;  // once it has been mapped
    bool is_binary = false;
};

template <class Handle>
Handle the_one() {
    static Object object;
    return reinterpret_cast<Handle>(&object);
}

/// A call that hangs keeps this, so that releases and the clean-up at exit hang too.
std::mutex busy;

cl_int pass() {
    const std::lock_guard lock(busy);
    return CL_SUCCESS;
}

std::string setting(const char* name, const char* otherwise = "") {
    const char* value = std::getenv(name);
    return value != nullptr ? value : otherwise;
}

bool is_full = false;  // the last object had no room

cl_int misbehave(const std::string& stage) {
    const std::lock_guard lock(busy);
    std::ofstream(setting("MOCK_LOG"), std::ios::app) << stage << ' ';
    const auto is = [&](const char* kind) { return kind + (":" + stage) == setting("MOCK_FAULT"); };
    if (is("stall")) sleep(2);
    if (is("crash")) std::raise(SIGSEGV);
    if (is("exit")) {
        std::fputs("LLVM ERROR: cannot select\n", stderr);
        std::_Exit(1);
    }
    const std::vector<char> hoard(is("grow") ? 512 << 20 : 0, 1);
    while (is("hang") || !hoard.empty()) pause();
    if (is_full && stage == setting("MOCK_FULL_AT")) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (!is("refuse")) return CL_SUCCESS;
    return stage == "build" ? CL_OUT_OF_HOST_MEMORY : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

/// Where a query wants its answer.
struct Reply {
    std::size_t room;
    void* to;
    std::size_t* size;

    cl_int bytes(const void* from, std::size_t count) const {
        if (size != nullptr) *size = count;
        if (to != nullptr && room < count) return CL_INVALID_VALUE;
        if (to != nullptr) std::memcpy(to, from, count);
        return CL_SUCCESS;
    }
    cl_int text(const char* words) const { return bytes(words, std::strlen(words) + 1); }
    template <class T>
    cl_int value(const T& held) const {
        return bytes(&held, sizeof(T));  // NOLINT(bugprone-sizeof-expression): handles are pointers
    }
};

template <class Handle>
Handle create(cl_int* status, cl_int outcome = CL_SUCCESS, Handle handle = the_one<Handle>()) {
    if (status != nullptr) *status = outcome;
    return outcome == CL_SUCCESS ? handle : nullptr;
}

template <class Item>
cl_int list(const std::vector<Item>& items, Item* to, cl_uint* count) {
    if (count != nullptr) *count = items.size();
    if (to != nullptr) std::copy(items.begin(), items.end(), to);
    return CL_SUCCESS;
}

cl_int platforms(cl_uint /*room*/, cl_platform_id* to, cl_uint* count) {
    return list({the_one<cl_platform_id>()}, to, count);
}

cl_int platform_info(cl_platform_id /*platform*/, cl_uint name, std::size_t room, void* to,
                     std::size_t* size) {
    return Reply{room, to, size}.text(name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                                      : name == CL_PLATFORM_VERSION
                                          ? "OpenCL 1.2 mock"
                                          : setting("MOCK_PLATFORM", "Mock").c_str());
}

cl_device_id twin() {
    static Object object;
    return reinterpret_cast<cl_device_id>(&object);
}

std::vector<cl_device_id> devices() {
    if (setting("MOCK_TWINS").empty()) return {the_one<cl_device_id>()};
    if (setting("MOCK_REVERSED").empty()) return {the_one<cl_device_id>(), twin()};
    return {twin(), the_one<cl_device_id>()};
}

cl_context open_context(cl_device_id device, cl_int* status) {
    if (const std::string lock = setting("MOCK_EXCLUSIVE");
        !lock.empty() &&
        flock(open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), LOCK_EX | LOCK_NB) != 0)
        return create<cl_context>(status, CL_DEVICE_NOT_AVAILABLE);
    if (!setting("MOCK_TWINS").empty()) misbehave(device == twin() ? "second" : "first");
    return create<cl_context>(status);
}

cl_int device_info(cl_device_id device, cl_uint name, std::size_t room, void* to, std::size_t* size) {
    const Reply reply{room, to, size};
    switch (name) {
        case CL_DEVICE_NAME: return reply.text("mock device");
        case CL_DRIVER_VERSION: return reply.text(setting("MOCK_VERSION", "7.5").c_str());
        case CL_DEVICE_HOST_UNIFIED_MEMORY: return reply.value<cl_bool>(setting("MOCK_OWN_MEMORY").empty());
        case CL_DEVICE_VERSION: return reply.text("OpenCL 1.2 mock");
        case CL_DEVICE_OPENCL_C_VERSION: return reply.text("OpenCL C 1.2");
        case CL_DEVICE_PROFILE: return reply.text("FULL_PROFILE");
        case CL_DEVICE_EXTENSIONS:
            return reply.text(setting("MOCK_TWINS") == "uuid" ? "cl_khr_device_uuid"
                                                              : "cl_khr_byte_addressable_store");
        case CL_DEVICE_UUID_KHR: return reply.value(std::array<bool, CL_UUID_SIZE_KHR>{device == twin()});
        case CL_DEVICE_PLATFORM: return reply.value(the_one<cl_platform_id>());
        case CL_DEVICE_TYPE: return reply.value<cl_device_type>(CL_DEVICE_TYPE_ACCELERATOR);
        case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply.value(std::array<std::size_t, 3>{256, 256, 256});
        default: return room == sizeof(cl_uint) ? reply.value<cl_uint>(64) : reply.value<cl_ulong>(1 << 24);
    }
}

void add_devices(cl_icd_dispatch& to) {
    to.clGetPlatformInfo = platform_info;
    to.clGetDeviceInfo = device_info;
    to.clGetDeviceIDs = [](auto, auto, auto, auto ids, auto count) { return list(devices(), ids, count); };
    to.clCreateContext = [](auto, auto, auto ids, auto, auto, auto status) {
        return open_context(*ids, status);
    };
    to.clCreateCommandQueue = [](auto, auto, auto, auto status) { return create<cl_command_queue>(status); };
    to.clGetSupportedImageFormats = [](auto, auto, auto, auto, auto formats, auto count) {
        return list({{CL_RGBA, CL_UNORM_INT8}, {CL_R, CL_UNORM_INT8}}, formats, count);
    };
    to.clRetainDevice = to.clReleaseDevice = [](auto) { return pass(); };
    to.clRetainContext = to.clReleaseContext = [](auto) { return pass(); };
    to.clRetainCommandQueue = to.clReleaseCommandQueue = to.clFlush =
        to.clFinish = [](auto) { return pass(); };
}

std::string binary() {
    return setting("MOCK_FORMAT", "first") + " kind of binary";
}

cl_int program_info(cl_program /*program*/, cl_uint name, std::size_t room, void* to, std::size_t* size) {
    const Reply reply{room, to, size};
    if (name == CL_PROGRAM_BINARY_SIZES) return reply.value(binary().size());
    if (name != CL_PROGRAM_BINARIES) return reply.value(the_one<cl_device_id>());
    std::puts("chatter that is no part of the binary");
    std::fflush(stdout);
    binary().copy(*static_cast<char**>(to), binary().size());
    return misbehave("codegen");
}

void add_programs(cl_icd_dispatch& to) {
    to.clCreateProgramWithSource = [](auto, auto, auto, auto, auto status) {
        return create<cl_program>(status);
    };
    to.clCreateProgramWithBinary = [](auto, auto, auto, auto bytes, auto data, auto, auto status) {
        const bool is_own = std::string_view(reinterpret_cast<const char*>(*data), *bytes) == binary();
        static Object loaded{.is_binary = true};
        return create(status, is_own ? CL_SUCCESS : CL_INVALID_BINARY, reinterpret_cast<cl_program>(&loaded));
    };
    to.clBuildProgram = [](auto program, auto, auto, auto options, auto...) -> cl_int {
        if (std::strstr(options, setting("MOCK_OPTION").c_str()) == nullptr) return CL_BUILD_PROGRAM_FAILURE;
        return misbehave(reinterpret_cast<Object*>(program)->is_binary ? "load" : "build");
    };
    to.clGetProgramInfo = program_info;
    to.clGetProgramBuildInfo = [](auto, auto, auto, auto room, auto out, auto size) {
        return Reply{room, out, size}.text("");
    };
    to.clCreateKernel = [](auto, auto, auto status) { return create<cl_kernel>(status); };
    to.clCreateKernelsInProgram = [](auto, auto, auto kernels, auto count) {
        return list({the_one<cl_kernel>()}, kernels, count);
    };
    to.clGetKernelWorkGroupInfo = [](auto, auto, auto, auto room, auto out, auto size) {
        return Reply{room, out, size}.value(std::size_t{256});
    };
    to.clSetKernelArg = [](auto...) { return pass(); };
    to.clRetainProgram = to.clReleaseProgram = [](auto) { return pass(); };
    to.clRetainKernel = to.clReleaseKernel = [](auto) { return pass(); };
}

cl_mem allocate(const Object& object, cl_int* status) {
    static auto& all = *new std::deque<Object>();  // a call may still be using one at the exit
    const std::string room = setting("MOCK_ROOM");
    is_full = !room.empty() && object.bytes + 4 * object.width * object.height > std::stoul(room);
    const cl_int result = misbehave("allocate");
    const std::lock_guard lock(busy);
    return create(status, result, reinterpret_cast<cl_mem>(&all.emplace_back(object)));
}

cl_int memory_info(cl_mem memory, cl_uint name, std::size_t room, void* to, std::size_t* size) {
    const Reply reply{room, to, size};
    const Object& object = *reinterpret_cast<Object*>(memory);
    switch (name) {
        case CL_MEM_TYPE: return reply.value(object.type);
        case CL_MEM_SIZE: return reply.value(object.bytes);
        case CL_IMAGE_FORMAT: return reply.value(object.format);
        case CL_IMAGE_WIDTH: return reply.value(object.width);
        case CL_IMAGE_HEIGHT: return reply.value(object.height);
        default: return CL_INVALID_VALUE;
    }
}

/// Pinned memory is mapped both ways, and that is no transfer.
void* map(cl_mem memory, cl_map_flags use, std::size_t bytes, cl_int* status) {
    std::vector<char>& contents = reinterpret_cast<Object*>(memory)->contents;
    contents.resize(bytes, mock_pixel);
    const char* stage = use == CL_MAP_READ                    ? "download"
                        : use == (CL_MAP_READ | CL_MAP_WRITE) ? "pin"
                                                              : "upload";
    return create<void*>(status, misbehave(stage), contents.data());
}

cl_int copy(const char* stage, cl_event* done) {
    const cl_int status = misbehave(stage);
    static Object copied;
    if (done != nullptr && status == CL_SUCCESS) *done = reinterpret_cast<cl_event>(&copied);
    return status;
}

cl_int read(void* to, std::size_t bytes, cl_event* done) {
    const cl_int status = copy("download", done);
    std::memset(to, mock_pixel, bytes);
    return status;
}

std::size_t pixel_bytes(cl_mem image) {
    return reinterpret_cast<Object*>(image)->format.image_channel_order == CL_R ? 1 : 4;
}

void add_transfers(cl_icd_dispatch& to) {
    to.clEnqueueMapBuffer = [](auto, auto memory, auto, auto use, auto, auto bytes, auto, auto, auto,
                               auto status) { return map(memory, use, bytes, status); };
    to.clEnqueueMapImage = [](auto, auto image, auto, auto use, auto, auto region, auto pitch, auto, auto,
                              auto, auto, auto status) {
        *pitch = region[0] * pixel_bytes(image) + 12;
        return map(image, use, *pitch * region[1], status);
    };
    to.clEnqueueUnmapMemObject = [](auto...) { return pass(); };
    to.clEnqueueWriteImage = [](auto, auto, auto, auto, auto, auto, auto, auto, auto, auto, auto done) {
        return copy("upload", done);
    };
    to.clEnqueueWriteBuffer = [](auto, auto, auto, auto, auto, auto, auto, auto, auto done) {
        return copy("upload", done);
    };
    to.clEnqueueReadImage = [](auto, auto image, auto, auto, auto region, auto, auto, auto out, auto, auto,
                               auto done) {
        return read(out, region[0] * region[1] * pixel_bytes(image), done);
    };
    to.clEnqueueReadBuffer = [](auto, auto, auto, auto, auto bytes, auto out, auto, auto, auto done) {
        return read(out, bytes, done);
    };
}

void add_memory(cl_icd_dispatch& to) {
    to.clCreateBuffer = [](auto, auto, auto bytes, auto, auto status) {
        return allocate({.bytes = bytes}, status);
    };
    to.clCreateImage = [](auto, auto, auto format, auto shape, auto, auto status) {
        return allocate({.type = shape->image_type,
                         .width = shape->image_width,
                         .height = shape->image_height,
                         .format = *format},
                        status);
    };
    to.clGetMemObjectInfo = to.clGetImageInfo = memory_info;
    to.clRetainMemObject = to.clReleaseMemObject = [](auto) { return pass(); };
    to.clEnqueueFillImage = [](auto...) { return pass(); };
    to.clEnqueueFillBuffer = [](auto...) { return pass(); };
}

void add_launches(cl_icd_dispatch& to) {
    to.clEnqueueNDRangeKernel = [](auto, auto, auto, auto, auto, auto, auto, auto, auto done) {
        if (done != nullptr) *done = the_one<cl_event>();
        return misbehave("enqueue");
    };
    to.clWaitForEvents = [](auto, auto events) {
        return *events == the_one<cl_event>() ? misbehave("run") : pass();
    };
    to.clGetEventInfo = [](auto, auto, auto room, auto out, auto size) {
        return Reply{room, out, size}.value(cl_int{CL_COMPLETE});
    };
    to.clGetEventProfilingInfo = [](auto, auto, auto room, auto out, auto size) {
        return Reply{room, out, size}.value(cl_ulong{0});
    };
    to.clRetainEvent = to.clReleaseEvent = [](auto) { return pass(); };
}

const cl_icd_dispatch* functions() {
    static const cl_icd_dispatch table = [] {
        cl_icd_dispatch all{};
        for (const auto add : {add_devices, add_programs, add_memory, add_transfers, add_launches}) add(all);
        std::atexit([] { pass(); });
        return all;
    }();
    return &table;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(
    const char* func_name) {  // NOLINT(readability-identifier-naming)
    const std::string_view name = func_name;
    if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(platforms);
    return name == "clGetPlatformInfo" ? reinterpret_cast<void*>(platform_info) : nullptr;
}
