#include "programs.hpp"

#include <filesystem>
#include <span>

#include "client.hpp"
#include "device/facts/device_facts.hpp"

namespace pixvet::layer {
namespace {

using Builds = decltype(ProgramRecord::builds);
using Devices = std::span<const cl_device_id>;
using Headers = std::map<std::string, std::string>;
using Callback = void (*)(cl_program, void*);

/// Nothing if a call's list is missing, in which case the driver refuses it or takes all.
template <class T>
std::span<T> list_of(T* first, cl_uint count) {
    return {first, first != nullptr ? count : 0};
}

std::vector<cl_device_id> devices_of(cl_program program, Devices chosen) {
    std::vector<cl_device_id> all(info<cl_uint>(driver().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES));
    driver().clGetProgramInfo(program, CL_PROGRAM_DEVICES, all.size() * sizeof(void*), all.data(), nullptr);
    if (!chosen.empty()) all.assign(chosen.begin(), chosen.end());
    for (cl_device_id& device : all) device = root_of(device);
    return all;
}

/// PoCL adds a variable's options to the program's.
std::string options_for(cl_device_id device, const char* given) {
    std::string options = given != nullptr ? given : "";
    const char* extra = std::getenv("POCL_EXTRA_BUILD_FLAGS");
    if (extra == nullptr) return options;
    const auto name = info<std::array<char, 256>>(
        driver().clGetPlatformInfo,
        info<cl_platform_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME);
    return std::string_view(name.data()) == "Portable Computing Language" ? options + ' ' + extra : options;
}

void note_sourceless(cl_program program, const char* obstacle) {
    Programs::add(program, std::make_shared<ProgramRecord>(ProgramRecord{.obstacle = obstacle}));
}

void note_binary(cl_program program) {
    note_sourceless(program, "its program was loaded from a binary");
}

void note_intermediate(cl_program program) {
    note_sourceless(program, "its program was loaded from an intermediate language, such as SPIR-V");
}

void note_built_in(cl_program program) {
    note_sourceless(program, "it is built into the device");
}

cl_program create_with_source(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                              cl_int* status) {
    cl_program program = driver().clCreateProgramWithSource(context, count, strings, lengths, status);
    if (program == nullptr) return nullptr;
    quietly([&] {
        auto record = std::make_shared<ProgramRecord>();
        for (cl_uint i = 0; i < count; ++i) {
            const bool has_length = lengths != nullptr && lengths[i] > 0;
            const std::string_view piece = has_length ? std::string_view(strings[i], lengths[i]) : strings[i];
            // Some hosts count the terminator, or pass a buffer that is longer than its text.
            record->text += piece.substr(0, piece.find('\0'));
        }
        Programs::add(program, std::move(record));
    });
    return program;
}

/// The source is told before the driver builds it, since the driver's callback may launch at once.
template <class Call>
cl_int build(cl_program program, Devices devices, const char* options, const Headers& headers, Call call) {
    const std::shared_ptr<ProgramRecord> record = Programs::find(program);
    if (!record || !record->obstacle.empty()) return call();
    Builds before;
    quietly([&] {
        {
            const auto held = lock();
            before = record->builds;
        }
        std::error_code ignored;
        for (cl_device_id device : devices_of(program, devices)) {
            const auto reply = ask(watch::SeenUnit{record->text, options_for(device, options),
                                                   std::filesystem::current_path(ignored), headers,
                                                   DeviceFacts{device, driver().clGetDeviceInfo}.dialect()});
            auto made = std::make_shared<DeviceBuild>(DeviceBuild{{.units = {reply ? reply->id : -1}}});
            const auto held = lock();
            record->builds[device] = std::move(made);
        }
    });
    const cl_int status = call();
    if (status != CL_SUCCESS) {  // as when it has kernels: they keep their code
        const auto held = lock();
        record->builds = std::move(before);
    }
    return status;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                     Callback callback, void* data) {
    return build(program, list_of(devices, count), options, {},
                 [&] { return driver().clBuildProgram(program, count, devices, options, callback, data); });
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint header_count, const cl_program* headers, const char** names, Callback callback,
                       void* data) {
    Headers texts;
    quietly([&] {
        for (cl_uint i = 0; headers != nullptr && names != nullptr && i < header_count; ++i)
            if (const auto header = Programs::find(headers[i]); header && names[i] != nullptr)
                texts.try_emplace(names[i], header->text);
    });
    return build(program, list_of(devices, count), options, texts, [&] {
        return driver().clCompileProgram(program, count, devices, options, header_count, headers, names,
                                         callback, data);
    });
}

watch::SeenBuild linked(std::span<const cl_program> inputs, cl_device_id device, const char* options) {
    watch::SeenBuild whole{.link_options = options != nullptr ? options : ""};
    for (cl_program input : inputs) {
        const std::shared_ptr<ProgramRecord> record = Programs::find(input);
        const auto held = lock();
        if (!record || !record->builds.contains(device))
            return {.obstacle = "its program was linked with one that has no source"};
        const watch::SeenBuild& part = record->builds[device]->seen;
        if (!part.obstacle.empty()) return part;
        whole.units.insert(whole.units.end(), part.units.begin(), part.units.end());
        whole.link_options += ' ' + part.link_options;
    }
    return whole;
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint input_count, const cl_program* inputs, Callback callback, void* data,
                        cl_int* status) {
    cl_program program =
        driver().clLinkProgram(context, count, devices, options, input_count, inputs, callback, data, status);
    if (program == nullptr) return nullptr;
    quietly([&] {
        auto record = std::make_shared<ProgramRecord>();
        for (cl_device_id device : devices_of(program, list_of(devices, count)))
            record->builds[device] = std::make_shared<DeviceBuild>(
                DeviceBuild{linked(list_of(inputs, input_count), device, options)});
        Programs::add(program, std::move(record));
    });
    return program;
}

}  // namespace

void hook_programs(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    table.clCreateProgramWithSource = create_with_source;
    hook_creation<note_binary, &Table::clCreateProgramWithBinary>(table);
    hook_creation<note_intermediate, &Table::clCreateProgramWithIL>(table);
    hook_creation<note_built_in, &Table::clCreateProgramWithBuiltInKernels>(table);
    table.clBuildProgram = build_program;
    table.clCompileProgram = compile_program;
    table.clLinkProgram = link_program;
    Programs::hook<&Table::clRetainProgram, &Table::clReleaseProgram>(table);
}

}  // namespace pixvet::layer
