#pragma once

#include <pixvet/compare.hpp>
#include <string>
#include <vector>

#include "jobs/options.hpp"
#include "jobs/status.hpp"
#include "launch_flags.hpp"

// Each command takes its flags as they were typed, and returns the exit status or throws.

namespace pixvet::cli {

/// Reads the command line, and runs its command.
Status execute(int argc, char** argv);

/// The flags that give another command the same device, plugins and timeout, each after a blank.
std::string device_flags(const CommonOptions& options);

struct CheckOptions : CommonOptions {
    std::vector<std::string> files;
    std::string kernel;
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;
    std::string standard;
    bool strict = false;
    bool layout = false;
    std::vector<std::string> linked;
    std::vector<std::string>
        build_options;  ///< one for all sources, or one for the file and each that is linked
    LaunchFlags launch;
};

struct WatchOptions : CommonOptions {
    WatchOptions() { format.clear(); }  // unless it is given, the output's name chooses it

    std::vector<std::string> command;
    bool block = false;
    bool strict = false;
    std::optional<std::string> output;
    std::optional<std::string> capture;
};

struct FilterOptions : CommonOptions {
    std::vector<std::string> filters;
};

struct VerifyOptions : FilterOptions {
    bool full = false;
    unsigned seed = 1;
    std::string save = "pixvet-failures";
};

struct ReportOptions : CommonOptions {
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

struct BenchOptions : CommonOptions {
    std::vector<std::string> chains;
    std::vector<std::string> pixels;
    std::string size;
    bool all = false;
};

struct NewOptions : CommonOptions {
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
Status devices(const CommonOptions& options);
Status new_project(const NewOptions& options);

}  // namespace pixvet::cli
