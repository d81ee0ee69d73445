#include "program.hpp"

#include "image/chart.hpp"

namespace pixvet::testing {

ProgramTest::ProgramTest() {
    save_image(folder / "in.png", make_chart({101, 67}));
}

ProcessResult ProgramTest::pixvet(const Words& arguments, const Words& settings) const {
    Words command{"env", "-C", folder.path()};
    command.insert(command.end(), settings.begin(), settings.end());
    command.push_back(program_folder() / "pixvet");
    command.insert(command.end(), arguments.begin(), arguments.end());
    ProcessResult result = run_process(command, "", std::chrono::minutes(5));
    EXPECT_EQ(result.signal, 0) << "pixvet " << result.ending();
    return result;
}

std::string ProgramTest::output_of(const Words& arguments, int status) const {
    const ProcessResult result = pixvet(arguments);
    EXPECT_EQ(result.status, status) << ::testing::PrintToString(arguments) << '\n'
                                     << result.output << result.errors;
    return result.output;
}

Json ProgramTest::json_of(Words arguments, int status) const {
    arguments.insert(arguments.end(), {"--format", "json"});
    return Json::parse(output_of(arguments, status));
}

std::string ProgramTest::complaint(const Words& arguments) const {
    SCOPED_TRACE(::testing::PrintToString(arguments));
    const Words before = files();
    const ProcessResult result = pixvet(arguments);
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.output, "");
    EXPECT_THAT(result.errors, ::testing::StartsWith("pixvet: error: "));
    EXPECT_EQ(files(), before);
    return result.errors;
}

Words ProgramTest::files() const {
    Words names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path()))
        names.push_back(entry.path().lexically_relative(folder.path()));
    std::ranges::sort(names);
    return names;
}

Words keys_of(const Json& object) {
    Words keys;
    for (const auto& item : object.items()) keys.push_back(item.key());
    return keys;
}

}  // namespace pixvet::testing
