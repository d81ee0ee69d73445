#pragma once

#include <optional>
#include <pixvet/image.hpp>
#include <string>
#include <vector>

#include "device/watchdog.hpp"
#include "image/file_options.hpp"
#include "jobs/batch/shard.hpp"

namespace pixvet {

/// What every command takes.
struct CommonOptions {
    std::string format = "text";
    std::string device;
    std::vector<std::string> plugins;
    double timeout = default_timeout.count();

    bool json() const { return format == "json"; }
};

struct RunOptions : CommonOptions {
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
    bool keep_metadata = false;
    bool resume = false;
    std::optional<Shard> shard;
    int jobs = 0;             ///< 0 for the default
    std::int64_t memory = 0;  ///< in bytes, likewise
    std::string raw;
    std::string raw_output;
};

}  // namespace pixvet
