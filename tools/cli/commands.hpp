#pragma once

#include <pixvet/check.hpp>
#include <pixvet/jobs.hpp>
#include <pixvet/suite.hpp>
#include <pixvet/verify.hpp>
#include <string>
#include <vector>

#include "status.hpp"

// Each command takes its flags, calls the library and prints. It returns the exit status or throws.

namespace pixvet::cli {

/// Reads the command line, and runs its command.
Status execute(int argc, char** argv);

/// What every command takes.
struct CommonFlags {
    std::string format = "text";
    EngineOptions engine;
    std::vector<std::string> plugins;

    bool json() const { return format == "json"; }
};

struct RunFlags : CommonFlags {
    RunOptions options;
    bool no_optimize = false;
    std::string save = "pixvet-failures";
    std::string raw;
    std::string raw_output;
};

struct CheckFlags : CommonFlags {
    std::vector<std::string> files;
    std::string stdin_name = "stdin.cl";
    CheckOptions options;
};

struct WatchFlags : CommonFlags {
    WatchFlags() { format.clear(); }  // unless it is given, the output's name chooses it

    std::vector<std::string> command;
    bool block = false;
    bool guard = false;
    bool strict = false;
    std::optional<std::string> output;
    std::optional<std::string> capture;
    std::optional<std::string> record;
    std::vector<std::string> kernels;
    std::int64_t record_limit = std::int64_t{1} << 30;
    std::optional<std::string> baseline;
    bool update_baseline = false;
};

struct FilterFlags : CommonFlags {
    std::vector<std::string> filters;
};

struct VerifyFlags : FilterFlags {
    VerifyOptions options;
    std::string save = "pixvet-failures";
};

struct CompareFlags : CommonFlags {
    std::string expected;
    std::string actual;
    CompareOptions options;
};

struct TestFlags : CommonFlags {
    std::string suite;
    SuiteOptions options;
};

struct BenchFlags : CommonFlags {
    std::vector<std::string> chains;
    std::vector<std::string> pixels;
    std::string size;
    bool all = false;
};

struct NewFlags : CommonFlags {
    std::string folder;
};

Status run(const RunFlags& flags);
Status check(const CheckFlags& flags);
/// Its status may be any of the watched command's.
Status watch(const WatchFlags& options);
Status verify(const VerifyFlags& flags);
Status compare(const CompareFlags& flags);
Status test(const TestFlags& flags);
Status bench(const BenchFlags& options);
Status filters(const FilterFlags& flags);
Status devices(const CommonFlags& flags);
Status new_project(const NewFlags& options);

}  // namespace pixvet::cli
