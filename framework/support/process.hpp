#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/installation.hpp"

namespace pixvet {

struct ProcessResult {
    int status = 0;  ///< the exit status, if there is no signal
    int signal = 0;
    bool timed_out = false;
    bool out_of_memory = false;
    std::string output;
    std::string errors;

    bool succeeded() const { return status == 0 && signal == 0; }
    /// Such as "was killed by signal 11 (Segmentation fault)".
    std::string ending() const;
};

/// Where a child differs from this process.
struct SpawnSettings {
    std::vector<int> streams;                      ///< its descriptors from 0 on
    std::map<std::string, std::string> variables;  ///< added to its environment, or replaced there
    std::optional<sigset_t> blocked_signals;
};

/// Starts a program, found by PATH, with no shell. If it cannot, it returns nothing and sets errno.
std::optional<pid_t> spawn(const std::vector<std::string>& command, const SpawnSettings& settings);

/// Runs a program, found by PATH, with no shell, and kills it after `limit` or once it holds more than
/// `most_bytes` of memory, if that is given. Only resident memory counts: GPU drivers reserve far more.
/// Throws SystemError if it cannot be started.
ProcessResult run_process(const std::vector<std::string>& command, std::string_view input,
                          std::chrono::milliseconds limit, std::int64_t most_bytes = 0);

/// A program that does one job after another. For each, it reads a line from descriptor 3 and all its
/// standard input, writes its output, and then sends a line back. Each job is to the caller as a
/// run_process() would be. For the thread that makes it.
class Coprocess {
public:
    explicit Coprocess(std::vector<std::string> command);
    Coprocess(const Coprocess&) = delete;
    Coprocess& operator=(const Coprocess&) = delete;
    ~Coprocess();

    /// Starts the program unless it is running.
    ProcessResult run(const std::string& line, std::string_view input, std::chrono::milliseconds limit,
                      std::int64_t most_bytes);

    static constexpr int channel = 3;

private:
    struct Running;

    std::vector<std::string> command_;
    std::unique_ptr<Running> running_;
};

/// For a program that run_process() starts: it will leave no core file, and not outlive its parent.
void act_as_helper();

/// Empty if the variable is not set.
std::string environment(const char* name);

/// The number in that variable, if it is set. Throws InputError unless it is whole and positive.
std::int64_t positive_setting(const char* name, std::int64_t otherwise);

}  // namespace pixvet
