#include <fmt/core.h>

#include <cmath>

#include "commands.hpp"
#include "printing.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

Json json_of_param(const ParameterDescription& param) {
    Json json{{"name", param.name}, {"type", param.type}, {"help", param.help}, {"takes", param.takes}};
    const bool is_int = param.type == "int";
    json["default"] =
        is_int || param.type == "float" ? Json::parse(param.default_value) : Json(param.default_value);
    if (!param.choices.empty()) json["choices"] = param.choices;
    const auto number = [&](double limit) { return is_int ? Json(std::llround(limit)) : Json(limit); };
    if (param.min && param.max)
        json.update({{"min", number(*param.min)}, {"max", number(*param.max)}, {"odd", param.odd}});
    return json;
}

Json json_of_filter(const FilterDescription& filter) {
    Json json{{"name", filter.name},        {"summary", filter.summary}, {"definition", filter.definition},
              {"inputs", filter.inputs},    {"outputs", filter.outputs}, {"parameters", Json::array()},
              {"examples", filter.examples}};
    if (!filter.plugin.empty()) json["plugin"] = filter.plugin;
    for (const ParameterDescription& param : filter.parameters)
        json["parameters"].push_back(json_of_param(param));
    return json;
}

void print_declared(const FilterDescription& filter) {
    if (!filter.definition.empty()) fmt::print("  {}\n", filter.definition);
    fmt::print("  Reads {}, and writes {}.\n",
               filter.inputs.empty() ? "nothing" : join_words(filter.inputs, "and"),
               join_words(filter.outputs, "and"));
    if (!filter.plugin.empty()) fmt::print("  From the plugin {}\n", filter.plugin);
    for (const ParameterDescription& param : filter.parameters)
        fmt::print("\n  {}: {}.\n    Takes {}.{}\n", param.name, param.help, param.takes,
                   param.default_value.empty() ? "" : " The default is " + param.default_value + ".");
}

void print_file_options(const FilterDescription& filter) {
    fmt::print("\n");
    for (const std::string& remark : filter.remarks) fmt::print("  {}\n", remark);
    fmt::print("\n");
    for (const ParameterDescription& option : filter.parameters)
        fmt::print("  {:<21}{}.\n", option.name + "=" + option.takes, option.help);
}

void print_filter(const FilterDescription& filter) {
    std::string usage = filter.name;
    for (std::size_t i = 0; i < filter.positional; ++i)
        usage += (i == 0 ? "=" : ":") + filter.parameters[i].name;
    fmt::print("{}{}\n  {}.\n", usage, filter.runs_file ? "[:NAME=VALUE...]" : "", filter.summary);
    if (filter.runs_file)
        print_file_options(filter);
    else
        print_declared(filter);
    if (!filter.examples.empty()) fmt::print("\n  Examples:\n");
    for (const std::string& example : filter.examples) fmt::print("    {}\n", example);
}

void print_list(const std::vector<FilterDescription>& all) {
    for (const bool runs_file : {false, true}) {
        for (const FilterDescription& filter : all)
            if (filter.runs_file == runs_file)
                fmt::print("{:<19} {}{}\n", filter.name, filter.summary,
                           filter.plugin.empty() ? "" : " (" + filter.plugin + ")");
        fmt::print("\n");
    }
    fmt::print("'pixvet filters NAME' shows a filter's parameters.\n");
}

}  // namespace

Status filters(const FilterFlags& flags) {
    std::vector<FilterDescription> chosen;
    if (flags.filters.empty()) chosen = available_filters();
    for (const std::string& name : flags.filters) chosen.push_back(find_filter(name));
    if (flags.json()) {
        Json json;
        for (const FilterDescription& filter : chosen) json["filters"].push_back(json_of_filter(filter));
        print_json(json);
    } else if (flags.filters.empty()) {
        print_list(chosen);
    } else {
        for (const FilterDescription& filter : chosen) {
            if (&filter != chosen.data()) fmt::print("\n");
            print_filter(filter);
        }
    }
    return fine;
}

}  // namespace pixvet::cli
