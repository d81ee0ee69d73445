// OpenCL programs that know nothing of pixvet, for `pixvet watch` to watch: watch-host SCENE [ARGUMENT].
// They run on PoCL, which survives their faults. Only "correct" and "look-up 7" take $PIXVET_DEVICE=gpu into
// account.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/cl_icd.h>
#include <sys/resource.h>

#include <CL/opencl.hpp>
#include <csignal>
#include <filesystem>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <thread>

namespace {

constexpr const char* kernels = R"(kernel void fill(write_only image2d_t dst, float value) {
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), value);
}
kernel void copy(read_only image2d_t src, write_only image2d_t dst, sampler_t how) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    write_imagef(dst, p, read_imagef(src, how, p));
}
kernel void count(global int* cells, int n) {
    if (get_global_id(0) < n) cells[get_global_id(0)] = get_global_id(0);
}
kernel void scatter(global int* cells) { cells[cells[0]] = 0; }
kernel void move(global const int* from, global int* to) { to[get_global_id(0)] = from[get_global_id(0)]; }
kernel void move_apart(global const int* restrict from, global int* to) { *to = *from; }
typedef struct { float gain; float3 colour; } Tint;
kernel void tint(global float* cells, Tint by) { cells[0] = by.gain; }
kernel void share(global int* cells, local int* tile) {
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[get_global_id(0)] = tile[0];
})";

cl::Device device_for(bool may_be_gpu) {
    const char* wanted = std::getenv("PIXVET_DEVICE");
    const bool is_gpu = may_be_gpu && wanted != nullptr && std::string(wanted) == "gpu";
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        if (!is_gpu && platform.getInfo<CL_PLATFORM_NAME>() != "Portable Computing Language") continue;
        cl_device_id id = nullptr;
        if (clGetDeviceIDs(platform(), is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &id, nullptr) ==
            0)
            return cl::Device(id);
    }
    throw std::runtime_error("there is no such device");
}

struct Host {
    cl::Device device;
    std::string argument;
    cl::Context context{device};
    cl::CommandQueue queue{context, device};
    cl::Program program = build(kernels);

    cl::Program build(const std::string& text, const std::string& options = "") const {
        cl::Program built(context, text);
        built.build(options.c_str());
        return built;
    }

    cl::Image2D image(int width, int height, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
        return {context, flags, cl::ImageFormat(CL_RGBA, CL_UNORM_INT8), std::size_t(width),
                std::size_t(height)};
    }

    cl::Buffer ints(std::size_t count, cl_mem_flags flags = CL_MEM_READ_WRITE) const {
        cl::Buffer buffer(context, flags, count * sizeof(cl_int));
        queue.enqueueFillBuffer(buffer, 0, 0, count * sizeof(cl_int));
        return buffer;
    }

    cl::Sampler sampler(cl_filter_mode filter = CL_FILTER_NEAREST) const {
        return {context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, filter};
    }

    template <class... Arguments>
    static cl::Kernel kernel(const cl::Program& from, const char* name, const Arguments&... arguments) {
        cl::Kernel made(from, name);
        [[maybe_unused]] cl_uint index = 0;
        (made.setArg(index++, arguments), ...);
        return made;
    }

    /// Prints the status of a launch that fails.
    void launch(const cl::Kernel& what, const cl::NDRange& global,
                const cl::NDRange& local = cl::NullRange) const {
        try {
            queue.enqueueNDRangeKernel(what, cl::NullRange, global, local);
            queue.finish();
        } catch (const cl::Error& error) {
            std::cout << "status " << error.err() << '\n' << std::flush;
        }
    }

    void count(const cl::Buffer& cells, int n) const { launch(kernel(program, "count", cells, n), {64}); }
};

void correct(const Host& host) {
    const cl::Image2D first = host.image(100, 70);
    const cl::Image2D second = host.image(100, 70);
    const cl::Sampler how = host.sampler();
    for (int i = 1; i <= 5; ++i) {
        host.launch(Host::kernel(host.program, "fill", first, static_cast<float>(i) / 255), {100, 70});
        host.launch(Host::kernel(host.program, "copy", first, second, how), {112, 80}, {16, 16});
    }
    std::vector<cl_uchar> pixels(100 * 70 * 4);
    host.queue.enqueueReadImage(second, CL_TRUE, {0, 0, 0}, {100, 70, 1}, 0, 0, pixels.data());
    std::cout << "sum " << std::accumulate(pixels.begin(), pixels.end(), 0) << '\n';
}

/// Looks 64 indices, from 0 to the argument, up in a table of 8. It waits only for its launches' events.
void look_up(const Host& host) {
    const cl::Program program =
        host.build(R"(kernel void look(global const int* indices, global const int* table, global int* out) {
    out[get_global_id(0)] = table[indices[get_global_id(0)]] + 1;
})");
    std::vector<int> indices(64);
    const cl::Buffer table = host.ints(8);
    const cl::Buffer out = host.ints(64);
    for (const int last : {0, std::stoi(host.argument)}) {
        indices[41] = last;
        const cl::Buffer given(host.context, indices.begin(), indices.end(), true);
        cl::Event done;
        host.queue.enqueueNDRangeKernel(Host::kernel(program, "look", given, table, out), cl::NullRange, {64},
                                        cl::NullRange, nullptr, &done);
        done.wait();
        std::cout << (done.getInfo<CL_EVENT_COMMAND_TYPE>() == CL_COMMAND_NDRANGE_KERNEL ? "launched"
                                                                                         : "other")
                  << '\n'
                  << std::flush;
    }
    std::_Exit(0);
}

/// Each kind of argument, with memory that the host may not read.
void shapes(const Host& host) {
    const cl::Program program = host.build(R"(typedef struct { char by; float3 tint; } Look;
kernel void k(read_only image3d_t cube, global float* a, global float* b, global int* none, local float* room, Look look, float gain) {
    room[0] = read_imagef(cube, (int4)(1, 2, 3, 0)).x;
    a[1] = b[0] + room[0] * gain * look.tint.y / 3.1;
})",
                                           "-cl-single-precision-constant -cl-mad-enable");
    std::vector<float> texels(4 * 3 * 5);
    std::iota(texels.begin(), texels.end(), 0.5F);
    const cl::Image3D cube(host.context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
                           cl::ImageFormat(CL_R, CL_FLOAT), 4, 3, 5, 0, 0, texels.data());
    const cl::Buffer both(host.context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, sizeof(cl_float2),
                          texels.data());
    host.launch(Host::kernel(program, "k", cube, both, both, cl::Buffer(), cl::Local(4),
                             cl_float8{{0, 0, 0, 0, 1, 2, 3}}, 0.7F),
                {1}, {1});
}

void gated(const Host& host) {
    const cl::Buffer cells = host.ints(64);
    cl::UserEvent gate(host.context);
    const std::vector<cl::Event> gates{gate};
    host.queue.enqueueNDRangeKernel(Host::kernel(host.program, "count", cells, 64), cl::NullRange, {64},
                                    cl::NullRange, &gates);
    gate.setStatus(CL_COMPLETE);
    host.queue.finish();
}

void rounded(const Host& host) {
    for (int width = 100; width < 103; ++width) {
        const cl::Image2D image = host.image(width, 70);
        host.launch(Host::kernel(host.program, "fill", image, 1.0F), {112, 80}, {16, 16});
    }
}

void copy(const Host& host, const cl::Image2D& from, const cl::Image2D& to, const cl::Sampler& how) {
    host.launch(Host::kernel(host.program, "copy", from, to, how), {8, 8});
}

/// The driver gives the small buffer the address of a large one, and the other way round.
void reuse(const Host& host) {
    for (int round = 0; round < 20; ++round) host.count(host.ints(round % 2 == 0 ? 64 : 32), 64);
}

void released(const Host& host) {
    cl::Buffer cells = host.ints(64);
    const cl::Kernel kernel = Host::kernel(host.program, "count", cells, 64);
    // A reference that the layer does not see keeps the driver safe.
    (*reinterpret_cast<const cl_icd_dispatch**>(cells()))->clRetainMemObject(cells());
    cells = cl::Buffer();
    host.launch(kernel, {64});
}

void sub_buffer(const Host& host) {
    cl::Buffer whole = host.ints(4096);
    const cl_buffer_region region{1024, 128};
    const cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    whole = cl::Buffer();
    host.count(part, 32);
    host.count(part, 33);
    host.count(cl::Buffer(part.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()(), true), 64);
}

/// Of one parent: apart, the same, and overlapping.
void overlap(const Host& host) {
    cl::Buffer whole = host.ints(4096);
    const auto part_at = [&](std::size_t start) {
        const cl_buffer_region region{start, 2048};
        return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    };
    const cl::Buffer from = part_at(2048);
    for (const std::size_t start : {4096, 2048, 1024}) {
        const cl::Buffer to = part_at(start);
        host.launch(Host::kernel(host.program, "move", from, to), {512});
    }
}

void threads(const Host& host) {
    std::vector<std::jthread> all;
    all.reserve(4);
    for (int thread = 0; thread < 4; ++thread)
        all.emplace_back([&] {
            for (int round = 0; round < 50; ++round) host.count(host.ints(8 + round % 5), 8 + round % 5);
        });
}

void separate(const Host& host) {
    const cl::Program header(host.context,
                             "static inline int twice(int i) { return 2 * i; }\nint place(int i);\n");
    const auto compile = [&](const char* text, const char* options) {
        cl::Program unit(host.context, text);
        const char* name = "parts/place.h";
        if (clCompileProgram(unit(), 0, nullptr, options, 1, &header(), &name, nullptr, nullptr) != 0)
            throw std::runtime_error("it does not compile");
        return unit;
    };
    const cl::Program whole = cl::linkProgram(
        compile("#include \"parts/place.h\"\nint place(int i) { return i + SHIFT; }", "-D SHIFT=3"),
        compile("#include \"parts/place.h\"\nkernel void k(global int* c) { c[place(get_global_id(0)) + "
                "SHIFT] = 1; }",
                "-D SHIFT=1"));
    const cl::Buffer cells = host.ints(8);
    host.launch(Host::kernel(whole, "k", cells), {4});
    host.launch(Host::kernel(whole, "k", cells), {5});
}

void binary(const Host& host) {
    cl::Program loaded(host.context, {host.device}, host.program.getInfo<CL_PROGRAM_BINARIES>());
    loaded.build();
    const cl::Buffer cells = host.ints(64);
    for (int n : {1, 2}) host.launch(Host::kernel(loaded, "count", cells, n), {64});
}

void rebuild(const Host& host) {
    const cl::Program program(host.context, "kernel void k(global int* c) { c[AT] = 1; }");
    const cl::Buffer cells = host.ints(8);
    for (const char* options : {"-DAT=7", "-DAT=8"}) {
        program.build(options);
        std::vector<cl::Kernel> all;
        cl::Program(program).createKernels(&all);
        all.at(0).setArg(0, cells);
        host.launch(all[0], {1});
    }
}

/// Builds the source on the standard input in the folder "work", removes that, and launches `k` on 8 ints.
void source(const Host& host) {
    std::filesystem::create_directories("work");
    std::filesystem::current_path("work");
    const cl::Program program = host.build({std::istreambuf_iterator<char>(std::cin), {}}, host.argument);
    std::filesystem::current_path("..");
    std::filesystem::remove_all("work");
    const cl::Buffer cells = host.ints(8);
    host.launch(Host::kernel(program, "k", cells), {8});
}

void wrong_size(const Host& host, const char* name, std::size_t bytes) {
    const cl::Buffer cells = host.ints(64);
    const cl::Kernel kernel = Host::kernel(host.program, name, cells);
    const std::array<cl_int, 8> zeros{};
    if (bytes > 0) clSetKernelArg(kernel(), 1, bytes, zeros.data());
    host.launch(kernel, {1});
}

const std::map<std::string, std::function<void(const Host&)>> scenes{
    {"correct", correct},
    {"rounded", rounded},
    {"reuse", reuse},
    {"released", released},
    {"sub-buffer", sub_buffer},
    {"overlap", overlap},
    {"restrict",
     [](const Host& host) {
         const cl::Buffer one = host.ints(1);
         for (const cl::Buffer& to : {host.ints(1), one})
             host.launch(Host::kernel(host.program, "move_apart", one, to), {1});
     }},
    {"threads", threads},
    {"link", separate},
    {"binary", binary},
    {"rebuild", rebuild},
    {"source", source},
    {"look-up", look_up},
    {"shapes", shapes},
    {"gated", gated},
    {"idle", [](const Host&) {}},
    {"aliased",
     [](const Host& host) {
         const cl::Image2D image = host.image(8, 8);
         copy(host, image, image, host.sampler());
     }},
    {"sampler",
     [](const Host& host) {
         copy(host, host.image(8, 8), host.image(8, 8), host.sampler(CL_FILTER_LINEAR));
     }},
    {"image-flags",
     [](const Host& host) {
         const cl::Image2D from = host.image(8, 8);
         const cl::Image2D to = host.image(8, 8, CL_MEM_READ_ONLY);
         const cl::Sampler how = host.sampler();
         cl::Kernel kernel = Host::kernel(host.program, "copy", from);
         clSetKernelArg(kernel(), 1, sizeof(cl_mem), &to());
         kernel.setArg(2, how);
         host.launch(kernel, {8, 8});
     }},
    {"buffer-flags",
     [](const Host& host) {
         for (const int n : {0, 1}) host.count(host.ints(64, CL_MEM_READ_ONLY), n);
     }},
    {"unset", [](const Host& host) { wrong_size(host, "count", 0); }},
    {"long-for-int", [](const Host& host) { wrong_size(host, "count", 8); }},
    {"short-struct", [](const Host& host) { wrong_size(host, "tint", 16); }},
    {"small-tile",
     [](const Host& host) {
         const cl::Buffer cells = host.ints(64);
         host.launch(Host::kernel(host.program, "share", cells, cl::Local(60)), {64}, {16});
     }},
    {"huge-group",
     [](const Host& host) {
         const cl::Buffer cells = host.ints(64);
         host.launch(Host::kernel(host.program, "count", cells, 64), {1 << 20}, {1 << 20});
     }},
    {"scatter",
     [](const Host& host) {
         const cl::Buffer cells = host.ints(64);
         host.launch(Host::kernel(host.program, "scatter", cells), {1});
     }},
    {"clone",
     [](const Host& host) {
         const cl::Buffer cells = host.ints(8);
         host.launch(Host::kernel(host.program, "count", cells, 9).clone(), {64});
     }},
    {"no-files",
     [](const Host& host) {
         const cl::Buffer cells = host.ints(64);
         host.count(cells, 1);
         rlimit most{};
         getrlimit(RLIMIT_NOFILE, &most);
         const rlimit none{0, most.rlim_max};
         setrlimit(RLIMIT_NOFILE, &none);
         host.count(cells, 2);
         setrlimit(RLIMIT_NOFILE, &most);
     }},
    {"killed",
     [](const Host& host) {
         correct(host);
         std::raise(SIGKILL);
     }},
};

}  // namespace

int main(int argc, char** argv) try {
    const std::string scene = argc > 1 ? argv[1] : "";
    scenes.at(scene)(
        {device_for(scene == "correct" || (scene == "look-up" && argc > 2 && std::string(argv[2]) == "7")),
         argc > 2 ? argv[2] : ""});
    return 0;
} catch (const std::exception& error) {
    std::cerr << "watch-host: " << error.what() << '\n';
    return 70;
}
