#include <fmt/core.h>

#include <cmath>

#include "commands.hpp"
#include "graph/kernel_file/options.hpp"
#include "jobs/json.hpp"
#include "support/any_of.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

std::string_view type_name_of(ParamBase::Kind kind) {
    switch (kind) {
        case ParamBase::integer: return "int";
        case ParamBase::real: return "float";
        case ParamBase::choice: return "choice";
        case ParamBase::text: return "text";
        case ParamBase::list: return "list";
        case ParamBase::colour: return "colour";
        case ParamBase::file: return "file";
    }
    return {};
}

Json json_of_param(const ParamBase& param) {
    Json json{{"name", param.name},
              {"type", type_name_of(param.kind)},
              {"help", param.help},
              {"takes", describe_values(param)}};
    const std::string initial = spell_value(param, param.default_value);
    json["default"] =
        is_any_of(param.kind, ParamBase::integer, ParamBase::real) ? Json::parse(initial) : Json(initial);
    if (param.kind == ParamBase::choice)
        json["choices"] = param.choices;
    else if (param.kind == ParamBase::integer)
        json.update({{"min", std::llround(param.limits.least)},
                     {"max", std::llround(param.limits.most)},
                     {"odd", param.limits.odd}});
    else if (param.kind == ParamBase::real || param.kind == ParamBase::list)
        json.update({{"min", param.limits.least}, {"max", param.limits.most}, {"odd", param.limits.odd}});
    return json;
}

template <class Ports>
std::vector<std::string> names_of(const Ports& ports) {
    std::vector<std::string> names;
    names.reserve(ports.size());
    for (const Port* port : ports) names.push_back(port->name);
    return names;
}

Json json_of_filter(const FilterEntry& entry) {
    const FilterMembers& members = members_of(*entry.filter);
    Json json{{"name", entry.name},
              {"summary", entry.summary},
              {"definition", members.definition},
              {"inputs", names_of(members.inputs)},
              {"outputs", names_of(members.outputs)},
              {"parameters", Json::array()},
              {"examples", Json::array()}};
    if (!entry.plugin.empty()) json["plugin"] = entry.plugin;
    for (const ParamBase* param : members.params) json["parameters"].push_back(json_of_param(*param));
    for (const std::string& example : members.examples)
        json["examples"].push_back(entry.name + "=" + example);
    return json;
}

void print_filter(const FilterEntry& entry) {
    const FilterMembers& members = members_of(*entry.filter);
    std::string usage = entry.name;
    for (const ParamBase* param : members.params)
        usage += (param == members.params[0] ? "=" : ":") + param->name;
    fmt::print("{}\n  {}.\n", usage, entry.summary);
    if (!members.definition.empty()) fmt::print("  {}\n", members.definition);
    fmt::print("  Reads {}, and writes {}.\n",
               members.inputs.empty() ? "nothing" : join_words(names_of(members.inputs), "and"),
               join_words(names_of(members.outputs), "and"));
    if (!entry.plugin.empty()) fmt::print("  From the plugin {}\n", entry.plugin);
    for (const ParamBase* param : members.params) {
        const std::string initial = spell_value(*param, param->default_value);
        fmt::print("\n  {}: {}.\n    Takes {}.{}\n", param->name, param->help, describe_values(*param),
                   initial.empty() ? "" : " The default is " + initial + ".");
    }
    if (!members.examples.empty()) fmt::print("\n  Examples:\n");
    for (const std::string& example : members.examples) fmt::print("    {}={}\n", entry.name, example);
}

/// Its ports are those of the kernel that it is given.
Json json_of_filter(const FileFilter& filter) {
    Json json{{"name", filter.name},      {"summary", filter.summary}, {"definition", ""},
              {"inputs", Json::array()},  {"outputs", Json::array()},  {"parameters", Json::array()},
              {"examples", Json::array()}};
    for (const FileOption& option : filter.options)
        json["parameters"].push_back({{"name", option.name},
                                      {"type", "text"},
                                      {"help", option.help},
                                      {"takes", option.takes},
                                      {"default", ""}});
    for (const std::string& example : filter.examples)
        json["examples"].push_back(filter.name + "=" + example);
    return json;
}

void print_filter(const FileFilter& filter) {
    std::string usage = filter.name;
    for (std::size_t i = 0; i < filter.positional; ++i)
        usage += (i == 0 ? "=" : ":") + filter.options[i].name;
    fmt::print("{}[:NAME=VALUE...]\n  {}.\n\n", usage, filter.summary);
    for (const std::string& remark : filter.remarks) fmt::print("  {}\n", remark);
    fmt::print("\n");
    for (const FileOption& option : filter.options)
        fmt::print("  {:<21}{}.\n", option.name + "=" + option.takes, option.help);
    fmt::print("\n  Examples:\n");
    for (const std::string& example : filter.examples) fmt::print("    {}={}\n", filter.name, example);
}

void print_list(const Registry& registry) {
    for (const std::string& name : registry.names()) {
        const FilterEntry& entry = registry.at(name);
        fmt::print("{:<19} {}{}\n", name, entry.summary,
                   entry.plugin.empty() ? "" : " (" + entry.plugin + ")");
    }
    fmt::print("\n");
    for (const FileFilter& filter : file_filters()) fmt::print("{:<19} {}\n", filter.name, filter.summary);
    fmt::print("\n'pixvet filters NAME' shows a filter's parameters.\n");
}

}  // namespace

Status filters(const FilterOptions& options) {
    const Registry& registry = Registry::global();
    if (options.filters.empty() && !options.json()) {
        print_list(registry);
        return fine;
    }
    Json json;
    for (const std::string& name :
         options.filters.empty() ? with_file_filters(registry.names()) : options.filters) {
        const auto show = [&](const auto& filter) {
            if (options.json()) return json["filters"].push_back(json_of_filter(filter));
            if (name != options.filters.front()) fmt::print("\n");
            print_filter(filter);
        };
        if (const FileFilter* filter = find_file_filter(name))
            show(*filter);
        else
            show(registry.at(name));
    }
    if (options.json()) print_json(json);
    return fine;
}

}  // namespace pixvet::cli
