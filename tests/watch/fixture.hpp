#pragma once

#include "testing/program.hpp"

namespace pixvet::testing {

struct Watched {
    ProcessResult process;
    Json report;

    /// Safe, unsafe, unproven and not checked.
    std::array<int, 4> counts() const;
    /// The rule of each diagnostic of that severity.
    Words rules(const char* severity = "error") const;
    /// Why the first kernel is not checked.
    std::string reason() const;
};

class WatchTest : public ProgramTest {
protected:
    /// The words that run one scene of the program in `subjects/host.cpp`.
    static Words scene(const std::string& name);
    static std::string host();

    Watched watch(const Words& command, const Words& flags = {}, const Words& settings = {}) const;

    /// Watches a shell's script, in which `host` is that program.
    Watched watch_script(const std::string& script, const Words& flags = {}) const;

    /// With --block: a launch of `k(global int*)` with 8 work-items on 8 ints.
    Watched watch_source(const std::string& text, const std::string& options = "", Words flags = {}) const;

    /// The errors of each script in the folder "saved".
    std::vector<Json> replay_captures() const;
};

/// The errors of a report of `watch` or of `check`, without their notes.
Json errors_in(const Json& report);

}  // namespace pixvet::testing
