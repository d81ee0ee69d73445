#include "device/binaries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "device/build.hpp"
#include "support/parallel.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// Those by which drivers take more options, or another target.
constexpr std::array compiler_variables{"AMD_OCL_BUILD_OPTIONS",  "AMD_OCL_BUILD_OPTIONS_APPEND",
                                        "OCLGRIND_BUILD_OPTIONS", "POCL_EXTRA_BUILD_FLAGS",
                                        "POCL_KERNELLIB_NAME",    "POCL_KERNEL_CACHE",
                                        "POCL_LLVM_CPU_NAME",     "POCL_WORK_GROUP_METHOD"};

/// PoCL gives its LLVM in the platform's version, and the processor's model in the device's.
std::string describe_compiler(const DeviceInfo& info) {
    const cl::Device device(info.id, true);
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    std::string text = fmt::format("{}\n{}\n{}\n", driver_name(info), platform.getInfo<CL_PLATFORM_VERSION>(),
                                   device.getInfo<CL_DEVICE_VERSION>());
    for (const char* name : compiler_variables) text += fmt::format("{}={}\n", name, environment(name));
    return text;
}

/// PoCL unpacks a binary into a folder that the binary names. Without its own cache it deletes that folder
/// after use, under any other process that has loaded the same binary.
bool can_share_binaries() {
    const std::string setting = environment("POCL_KERNEL_CACHE");
    return setting.empty() || setting.starts_with('1');
}

}  // namespace

BinaryCache::BinaryCache(const DeviceInfo& device, Cache cache)
    : cache_(std::move(cache)),
      device_(device),
      compiler_(describe_compiler(device)),
      keeps_binaries_(can_share_binaries()) {}

std::string BinaryCache::key_of(const Program& program) const {
    return fmt::format("{} binary\n{}{}\n{}", PIXVET_VERSION, compiler_, build_options(program, device_),
                       driver_text(program, device_));
}

cl::Program BinaryCache::find_or_build(const Program& program, const HelperLimits& limits, const Maker& load,
                                       const Maker& compile) {
    const std::string text = driver_text(program, device_);
    const std::string key = key_of(program);
    const auto unpack = [&](std::string binary) {
        // A kernel with its own loops gains nothing by a build for its work-group's size.
        if (is_pocl(device_) && std::ranges::any_of(program.kernels, &Summary::is_optimised))
            hide_bitcode(binary);
        const std::lock_guard lock(unpacking_);
        if (is_pocl(device_)) pocl_files_.mend(binary);
        return binary.empty() ? cl::Program() : load(binary);
    };
    if (const std::optional<std::string> known = cache_.find(key)) {
        if (known->empty()) return compile(text);
        if (cl::Program loaded = unpack(*known); loaded() != nullptr) return loaded;
    }
    const std::optional<std::string> binary = has_builder_ ? run_builder(program, limits) : std::nullopt;
    if (!binary) {
        has_builder_ = false;
        cl::Program built = compile(text);
        cache_.store(key, keeps_binaries_ ? binary_of(built) : "");
        return built;
    }
    const cl::Program loaded = unpack(*binary);
    cache_.store(key, loaded() != nullptr && keeps_binaries_ ? *binary : "");
    return loaded() != nullptr ? loaded : compile(text);
}

ProcessResult BinaryCache::start_builder(std::span<const Program* const> programs,
                                         const HelperLimits& limits) {
    std::vector<std::string> command{program_folder() / "pixvet-builder", device_identity(device_)};
    // PoCL would copy whatever its cache holds for the source into the binary, damaged or not.
    std::optional<TemporaryFolder> empty_cache;
    if (std::error_code ignored;
        is_pocl(device_) && has_pocl_cache() && std::filesystem::is_directory(pocl_cache_folder(), ignored))
        command.push_back(empty_cache.emplace(pocl_cache_folder()).path());
    std::string request;
    for (const Program* program : programs)
        request += counted(build_options(*program, device_)) + counted(driver_text(*program, device_));
    count(0, programs.size());
    ProcessResult result = limits.run(command, request);
    count(programs.size(), 0);
    return result;
}

void BinaryCache::count(std::size_t done, std::size_t begun) {
    const std::lock_guard lock(keeping_);
    done_ += static_cast<int>(done);
    begun_ += static_cast<int>(begun);
    if (on_progress) on_progress(done_, begun_);
}

void BinaryCache::compile_together(const std::vector<std::shared_ptr<const Program>>& programs,
                                   const HelperLimits& limits) {
    constexpr std::size_t worth_a_start = 3;
    std::map<std::string, const Program*> wanted;
    for (const auto& program : programs)
        if (std::string key = key_of(*program); programs.size() > 1 && !cache_.find(key))
            wanted[key] = program.get();
    if (wanted.size() < 2 || !has_builder_) return;
    std::vector<std::vector<const Program*>> shares(
        std::min<std::size_t>((wanted.size() + worth_a_start - 1) / worth_a_start, usable_cores()));
    for (std::size_t i = 0; const auto& [key, program] : wanted)
        shares[i++ % shares.size()].push_back(program);
    in_parallel(static_cast<int>(shares.size()), [&](int i) {
        const std::vector<std::string> binaries = counted_texts(start_builder(shares[i], limits).output);
        const std::lock_guard lock(keeping_);
        for (std::size_t k = 0; k < binaries.size(); ++k) compiled_[key_of(*shares[i].at(k))] = binaries[k];
    });
}

std::optional<std::string> BinaryCache::run_builder(const Program& program, const HelperLimits& limits) {
    {
        const std::lock_guard lock(keeping_);
        if (const auto kept = compiled_.extract(key_of(program))) return kept.mapped();
    }
    const std::string options = build_options(program, device_);
    const std::string driver = driver_name(device_);
    const std::string text = driver_text(program, device_);
    const ProcessResult result = start_builder(std::array{&program}, limits);
    if (const std::vector<std::string> binaries = counted_texts(result.output);
        result.succeeded() && !binaries.empty())
        return binaries[0];
    if (result.status == builder_shut_out) return std::nullopt;
    const std::string& file = program.kernels.front().signature.where.file;
    if (result.status == builder_refused)
        throw SystemError(fmt::format("cannot build '{}' for {}: {}", file, driver, trim(result.errors)));
    throw report_accident(
        {.compiler = "the compiler of " + driver,
         .file = file,
         .options = options,
         .source = text,
         .advice =
             "Clang accepts the source, so the fault is likely the driver's: update it, or choose another "
             "device with --device. To work around it, cut the saved source down until it builds, and "
             "rewrite the last part that you cut; send the file to the driver's vendor"},
        result, limits);
}

}  // namespace pixvet
