#include "runtime/api/catalogue.hpp"

#include "graph/kernel_file/options.hpp"
#include "graph/registry.hpp"
#include "graph/values.hpp"
#include "support/any_of.hpp"

namespace pixvet {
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

ParameterDescription describe_parameter(const ParamBase& param) {
    ParameterDescription described{.name = param.name,
                                   .type = std::string(type_name_of(param.kind)),
                                   .help = param.help,
                                   .takes = describe_values(param),
                                   .default_value = spell_value(param, param.default_value)};
    if (param.kind == ParamBase::choice) described.choices = param.choices;
    if (is_any_of(param.kind, ParamBase::integer, ParamBase::real, ParamBase::list)) {
        described.min = param.limits.least;
        described.max = param.limits.most;
        described.odd = param.limits.odd;
    }
    return described;
}

template <class Ports>
std::vector<std::string> port_names(const Ports& ports) {
    std::vector<std::string> names;
    names.reserve(ports.size());
    for (const Port* port : ports) names.push_back(port->name);
    return names;
}

FilterDescription describe_entry(const FilterEntry& entry) {
    const FilterMembers& members = members_of(*entry.filter);
    FilterDescription described{.name = entry.name,
                                .summary = entry.summary,
                                .definition = members.definition,
                                .inputs = port_names(members.inputs),
                                .outputs = port_names(members.outputs),
                                .positional = members.params.size(),
                                .plugin = entry.plugin};
    for (const ParamBase* param : members.params) described.parameters.push_back(describe_parameter(*param));
    for (const std::string& example : members.examples)
        described.examples.push_back(entry.name + "=" + example);
    return described;
}

FilterDescription describe_file_filter(const FileFilter& filter) {
    FilterDescription described{.name = filter.name,
                                .summary = filter.summary,
                                .positional = filter.positional,
                                .runs_file = true,
                                .remarks = filter.remarks};
    for (const FileOption& option : filter.options)
        described.parameters.push_back({option.name, "text", option.help, option.takes});
    for (const std::string& example : filter.examples)
        described.examples.push_back(filter.name + "=" + example);
    return described;
}

}  // namespace

DeviceDescription description_of(const DeviceInfo& device) {
    return {device.index,        device.name,    std::string(to_string(device.kind)),
            device.platform,     device.driver,  device.compute_units,
            device.memory_bytes, device.unusable};
}

std::vector<DeviceDescription> available_devices() {
    std::vector<DeviceDescription> all;
    for (const DeviceInfo& device : list_devices()) all.push_back(description_of(device));
    return all;
}

DeviceDescription find_device(std::string_view wanted) {
    return description_of(choose_device(list_devices(), wanted));
}

std::vector<FilterDescription> available_filters() {
    std::vector<FilterDescription> all;
    for (const std::string& name : with_file_filters(Registry::global().names()))
        all.push_back(find_filter(name));
    return all;
}

FilterDescription find_filter(std::string_view name) {
    const FileFilter* filter = find_file_filter(name);
    return filter != nullptr ? describe_file_filter(*filter) : describe_entry(Registry::global().at(name));
}

}  // namespace pixvet
