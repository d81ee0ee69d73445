#pragma once

#include "testing/program.hpp"

namespace pixvet::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// Runs `pixvet check k.cl` on a given text.
class Checking : public ProgramTest {
protected:
    ProcessResult check(const std::string& source, Words flags = {}) const {
        folder.write("k.cl", source);
        flags.insert(flags.begin(), {"check", "k.cl"});
        return pixvet(flags);
    }

    Json report(const std::string& source, Words flags = {}) const {
        flags.insert(flags.end(), {"--format", "json"});
        const ProcessResult result = check(source, flags);
        EXPECT_EQ(result.errors, "");
        return Json::parse(result.output);
    }

    /// Each diagnostic of a kernel, as "SEVERITY RULE".
    Words findings(const std::string& source, const Words& flags = {"--global", "1"}, int kernel = 0) const {
        const Json all = report(source, flags);
        Words found;
        for (const Json& diagnostic : all.at("kernels").at(kernel).at("diagnostics"))
            found.push_back(diagnostic.at("severity").get<std::string>() + " " +
                            diagnostic.at("rule").get<std::string>());
        return found;
    }
};

}  // namespace pixvet::testing
