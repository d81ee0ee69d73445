#include "fixture.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet::testing {

std::array<int, 4> Watched::counts() const {
    const Json& all = report.at("counts");
    return {all.at("safe"), all.at("unsafe"), all.at("unproven"), all.at("not_checked")};
}

Words Watched::rules(const char* severity) const {
    Words found;
    for (const Json& kernel : report.at("kernels"))
        for (const Json& diagnostic : kernel.at("diagnostics"))
            if (diagnostic.at("severity") == severity) found.push_back(diagnostic.at("rule"));
    return found;
}

std::string Watched::reason() const {
    return report.at("kernels").at(0).at("not_checked").at(0).at("reason");
}

std::string WatchTest::host() {
    return program_folder() / "watch-host";
}

Words WatchTest::scene(const std::string& name) {
    return {host(), name};
}

Watched WatchTest::watch(const Words& command, const Words& flags, const Words& settings) const {
    Words words{"watch", "-o", "report.json"};
    words.insert(words.end(), flags.begin(), flags.end());
    words.emplace_back("--");
    words.insert(words.end(), command.begin(), command.end());
    const ProcessResult result = pixvet(words, settings);
    return {result, Json::parse(read_file(folder / "report.json", 1 << 24))};
}

Watched WatchTest::watch_script(const std::string& script, const Words& flags) const {
    return watch({"sh", "-c", "host() { " + for_shell(host()) + " \"$@\"; }; " + script}, flags);
}

Watched WatchTest::watch_source(const std::string& text, const std::string& options, Words flags) const {
    folder.write("k.cl", text);
    flags.emplace_back("--block");
    return watch_script("host source " + for_shell(options) + " < k.cl", flags);
}

std::vector<Json> WatchTest::replay_captures() const {
    std::vector<Json> all;
    for (const auto& saved : std::filesystem::directory_iterator(folder / "saved")) {
        const ProcessResult result =
            run_process({"env", "PATH=" + program_folder().string() + ':' + environment("PATH"),
                         saved.path() / "check", "--format", "json"},
                        "", std::chrono::minutes(2));
        EXPECT_EQ(result.status, 1) << result.errors;
        all.push_back(errors_in(Json::parse(result.output)));
    }
    return all;
}

Json errors_in(const Json& report) {
    Json errors = Json::array();
    for (const Json& kernel : report.at("kernels")) {
        for (Json diagnostic : kernel.at("diagnostics")) {
            diagnostic.erase("notes");
            diagnostic["file"] = std::filesystem::path(diagnostic["file"].get<std::string>()).filename();
            if (diagnostic["severity"] == "error") errors.push_back(diagnostic);
        }
    }
    return errors;
}

}  // namespace pixvet::testing
