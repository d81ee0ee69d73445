#pragma once

#include <exception>
#include <pixvet/compare.hpp>
#include <string>
#include <vector>

#include "batch/shard.hpp"
#include "device/watchdog.hpp"
#include "image/file_options.hpp"
#include "launch_flags.hpp"

// Each command takes its flags as they were typed, and returns the exit status or throws.

namespace pixvet::cli {

enum Status : int { fine, fault, bad_input, system_failure };

/// Reads the command line, and runs its command.
Status execute(int argc, char** argv);

Status status_of(const std::exception& error);

/// Prints the error, and gives its status.
Status report_error(const std::exception& error);

struct Common {
    std::string format = "text";
    std::string device;
    std::vector<std::string> plugins;
    double timeout = default_timeout.count();

    bool json() const { return format == "json"; }
};

/// The flags that give another command the same device, plugins and timeout, each after a blank.
std::string device_flags(const Common& options);

struct RunOptions : Common {
    std::vector<std::string> inputs;
    std::vector<std::string> lists;
    bool recursive = false;
    std::string chain;
    std::vector<std::string> with;
    std::vector<std::string> outputs;
    bool verify = false;
    bool no_optimize = false;
    bool explain = false;
    std::string dump_kernels;
    std::string dump_stages;
    bool allow_unproven = false;
    std::optional<Size> tile;
    ReadOptions read;
    WriteOptions write;
    bool resume = false;
    Shard shard;
    int jobs = 0;             ///< 0 for the default
    std::int64_t memory = 0;  ///< in bytes, likewise
    std::string raw;
    std::string raw_output;
};

struct CheckOptions : Common {
    std::vector<std::string> files;
    std::string kernel;
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;
    std::string standard = "CL1.2";
    bool strict = false;
    bool layout = false;
    std::vector<std::string> linked;
    std::vector<std::string>
        build_options;  ///< one for all sources, or one for the file and each that is linked
    LaunchFlags launch;
};

struct WatchOptions : Common {
    WatchOptions() { format.clear(); }  // unless it is given, the output's name chooses it

    std::vector<std::string> command;
    bool block = false;
    bool strict = false;
    std::optional<std::string> output;
    std::optional<std::string> capture;
};

struct FilterOptions : Common {
    std::vector<std::string> filters;
};

struct VerifyOptions : FilterOptions {
    bool full = false;
    unsigned seed = 1;
    std::string save = "pixvet-failures";
};

struct ReportOptions : Common {
    std::optional<std::string> report;
    std::optional<std::string> junit;
};

struct CompareOptions : ReportOptions {
    std::string expected;
    std::string actual;
    Thresholds limits;
    std::vector<std::string> ignore;
    std::optional<std::string> mask;
    std::optional<std::string> diff;
    ReadOptions read;
};

struct TestOptions : ReportOptions {
    std::string suite;
    std::vector<std::string> names;
    bool update = false;
    Shard shard;
    ReadOptions read;
};

struct BenchOptions : Common {
    std::vector<std::string> chains;
    std::vector<std::string> pixels;
    std::string size;
    bool all = false;
};

struct NewOptions : Common {
    std::string folder;
};

Status run(const RunOptions& options);
Status check(const CheckOptions& options);
/// Its status may be any of the watched command's.
Status watch(const WatchOptions& options);
Status verify(const VerifyOptions& options);
Status compare(const CompareOptions& options);
Status test(const TestOptions& options);
Status bench(const BenchOptions& options);
Status filters(const FilterOptions& options);
Status devices(const Common& options);
Status new_project(const NewOptions& options);

}  // namespace pixvet::cli
