#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/process.hpp"
#include "testing/places.hpp"

namespace pixvet::testing {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// Runs the real program in a scratch folder that holds "in.png", a 101x67 chart in 8-bit RGB.
class ProgramTest : public ::testing::Test {
protected:
    ProgramTest();

    /// `settings` are arguments for env(1), such as "NAME=VALUE". A death by signal fails the test.
    ProcessResult pixvet(const Words& arguments, const Words& settings = {}) const;

    /// The standard output of a command that must end with `status`.
    std::string output_of(const Words& arguments, int status = 0) const;
    Json json_of(Words arguments, int status = 0) const;

    /// The message of a command that must end with status 2, print no result and leave no new file.
    std::string complaint(const Words& arguments) const;

    /// Everything in the folder, at any depth, sorted.
    Words files() const;

    ScratchFolder folder;
};

Words keys_of(const Json& object);

}  // namespace pixvet::testing
