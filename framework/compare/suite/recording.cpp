#include "compare/suite/recording.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>

#include "image/array_file.hpp"
#include "support/cache.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"

namespace pixvet {
namespace {

constexpr int recording_version = 1;

template <class Read>
auto read_recorded(const std::filesystem::path& file, Read read) try {
    const Json json = Json::parse(read_text(file, std::size_t{1} << 24));
    if (json.at("version") != recording_version)
        throw InputError(fmt::format(
            "'{}' is of version {}, and this pixvet reads recordings of version {}: update pixvet",
            file.string(), json.at("version").dump(), recording_version));
    return read(json);
} catch (const Json::exception& error) {
    throw InputError(fmt::format("'{}' is no part of a recording: {}", file.string(), error.what()));
}

constexpr std::array named_parts{
    std::pair{"images", &LaunchOptions::images}, std::pair{"buffers", &LaunchOptions::buffers},
    std::pair{"samplers", &LaunchOptions::samplers}, std::pair{"args", &LaunchOptions::args}};
constexpr std::array range_parts{std::pair{"global", &LaunchOptions::global},
                                 std::pair{"local", &LaunchOptions::local},
                                 std::pair{"offset", &LaunchOptions::offset}};

}  // namespace

RecordedLaunch RecordedLaunch::read(const std::filesystem::path& file) {
    return read_recorded(file, [](const Json& json) {
        RecordedLaunch recorded{json.at("kernel"), json.at("source"), json.at("device")};
        recorded.parameters = json.at("parameters");
        for (const auto& [key, part] : range_parts)
            recorded.launch.*part = json.value(key, std::vector<std::int64_t>());
        for (const auto& [key, part] : named_parts)
            for (const Json values = json.value(key, Json::object());
                 const auto& [name, value] : values.items())
                (recorded.launch.*part)
                    .emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
        for (const auto& [name, data] : json.at("data").items())
            recorded.data[name] = {data.at("before"), data.value("after", ""),
                                   data.value("columns", std::int64_t{0})};
        return recorded;
    });
}

void RecordedLaunch::write(const std::filesystem::path& file) const {
    Json json{{"version", recording_version},
              {"kernel", kernel},
              {"source", source},
              {"device", device},
              {"parameters", parameters}};
    for (const auto& [key, part] : range_parts)
        if (!(launch.*part).empty()) json[key] = launch.*part;
    for (const auto& [key, part] : named_parts)
        for (const auto& [name, value] : launch.*part) json[key][name] = value;
    json["data"] = Json::object();
    for (const auto& [name, files] : data) {
        Json& entry = json["data"][name] = {{"before", files.before}};
        if (!files.after.empty()) entry["after"] = files.after;
        if (files.columns > 0) entry["columns"] = files.columns;
    }
    make_folders_for(file);
    write_file(file, text_of(json));
}

RecordedSource RecordedSource::read(const std::filesystem::path& file) {
    return read_recorded(file, [&](const Json& json) {
        RecordedSource recorded{json.at("main"), json.at("options"), json.at("files")};
        for (const std::string& name : recorded.files)
            if (!stays_below(name))
                throw InputError(
                    fmt::format("'{}' names '{}', which is outside its folder", file.string(), name));
        for (const auto& [name, original] : json.at("originals").items())
            recorded.originals[name] = {original.at("paths"), original.at("hash")};
        return recorded;
    });
}

void RecordedSource::write(const std::filesystem::path& file) const {
    Json json{{"version", recording_version},
              {"main", main},
              {"options", options},
              {"files", files},
              {"originals", Json::object()}};
    for (const auto& [name, original] : originals)
        json["originals"][name] = {{"paths", original.paths}, {"hash", original.hash}};
    make_folders_for(file);
    write_file(file, text_of(json));
}

std::string save_data(const std::filesystem::path& folder, const Value& array) {
    const std::string bytes = encode_array(array);
    std::string name = fmt::format("data/{}.npy", hash_of(bytes));
    make_folders_for(folder / name);
    if (std::error_code ignored; !std::filesystem::exists(folder / name, ignored))
        write_file(folder / name, bytes);
    return name;
}

}  // namespace pixvet
