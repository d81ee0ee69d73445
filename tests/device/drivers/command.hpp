#pragma once

#include <gmock/gmock.h>

#include <pixvet/image.hpp>

#include "mock.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "testing/places.hpp"

namespace pixvet::testing {

using Words = std::vector<std::string>;

/// Runs pixvet on the mock driver, with a cache of its own.
class Command : public ::testing::Test {
protected:
    Command() { save_image(folder / "in.png", Image(ImageInfo{{16, 8}, Layout::rgb})); }

    ProcessResult pixvet(const Words& arguments, const Words& settings, std::string_view input = "") const {
        Words command{"env", "-C", folder.path(), "TMPDIR=" + folder.path().string(),
                      "PIXVET_CACHE_DIR=cache"};
        for (const auto& [name, value] : mock_environment(program_folder()))
            command.push_back(std::string(name) += "=" + value);
        command.insert(command.end(), settings.begin(), settings.end());
        command.push_back(program_folder() / "pixvet");
        command.insert(command.end(), arguments.begin(), arguments.end());
        ProcessResult result = run_process(command, input, std::chrono::minutes(2));
        EXPECT_EQ(result.signal, 0) << "pixvet " << result.ending();
        return result;
    }

    ProcessResult run(const std::string& fault, Words settings = {}) const {
        settings.push_back("MOCK_FAULT=" + fault);
        return pixvet({"run", "in.png", "-f", "invert", "-o", "out.png", "--device", "mock", "--timeout",
                       fault.starts_with("hang") ? "1" : "60"},
                      settings);
    }

    /// The message of a run that must end with status 3 and write no image.
    std::string failure(const std::string& fault, const Words& settings = {}) const {
        std::filesystem::remove(folder / "out.png");
        const ProcessResult result = run(fault, settings);
        EXPECT_EQ(result.status, 3) << fault << '\n' << result.errors;
        EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
        return result.errors;
    }

    /// The stages that the driver passes in a run that must succeed, in all its processes.
    std::string stages(Words settings = {}, const std::string& chain = "invert", Words flags = {}) const {
        folder.write("log", "");
        settings.emplace_back("MOCK_LOG=log");
        flags.insert(flags.begin(), {"run", "in.png", "-f", chain, "-o", "out.png", "--device", "mock"});
        const ProcessResult result = pixvet(flags, settings);
        EXPECT_EQ(result.status, 0) << result.errors;
        return read_file(folder / "log", 1 << 20);
    }

    static std::string reproducer_in(const std::string& message) {
        const std::size_t begin = message.find('/', message.find("saved in "));
        return read_file(message.substr(begin, message.find('\n', begin) - begin), 1 << 20);
    }

    ScratchFolder folder;
};

}  // namespace pixvet::testing
