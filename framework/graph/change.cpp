#include "graph/change.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "graph/kernel_file/arguments.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

FilterUse& use_called(Chain& chain, const std::string& name) {
    std::vector<FilterUse*> typed;
    for (FilterUse& use : chain) typed.push_back(&use);
    std::ranges::sort(typed, {}, [](const FilterUse* use) { return use->place.begin; });
    if (const std::optional<int> place = parse_number<int>(name)) {
        if (*place < 1 || *place > std::ssize(typed))
            throw InputError(fmt::format("the chain has {}, so there is no number {}",
                                         counted(typed.size(), "filter"), name));
        return *typed[*place - 1];
    }
    std::vector<std::string> names;
    std::vector<std::size_t> places;
    for (const FilterUse* use : typed) {
        const KernelCall* call = call_of(use->filter());
        names.push_back(call != nullptr ? call->signature.name : use->entry->name);
        if (name == names.back() || name == use->entry->name) places.push_back(names.size());
    }
    if (places.empty())
        throw InputError(
            fmt::format("the chain has no filter '{}': {}", name, suggest(name, names, "filters")));
    if (places.size() > 1)
        throw InputError(fmt::format("the chain has '{}' more than once, so name one by its place: {}", name,
                                     fmt::join(places, " or ")));
    return *typed[places[0] - 1];
}

[[noreturn]] void reject_parameter(const std::string& owner, const std::string& name,
                                   const std::vector<std::string>& names) {
    throw InputError(
        fmt::format("'{}' has no parameter '{}': {}", owner, name, suggest(name, names, "parameters")));
}

void change_param(FilterUse& use, const std::string& setting, const ArgumentSyntax& argument) {
    const std::vector<const ParamBase*>& params = use.members().params;
    std::vector<std::string> names;
    std::ranges::transform(params, std::back_inserter(names), &ParamBase::name);
    const std::size_t index = std::ranges::find(names, argument.name->text) - names.begin();
    if (index == names.size()) reject_parameter(use.entry->name, argument.name->text, names);
    use.values[index] = parse_value(setting, *params[index], argument.value, {});
    use.given[index] = true;

    std::vector<std::string> values;
    for (std::size_t i = 0; i < params.size(); ++i)
        if (use.given[i]) values.push_back(names[i] + "=" + spell_value(*params[i], use.values[i]));
    use.text = fmt::format("{}={}", use.entry->name, fmt::join(values, ":"));
}

/// The file is not read again.
void change_argument(FilterUse& use, KernelCall call, const std::string& setting,
                     const ArgumentSyntax& argument) {
    std::vector<std::string> names;
    names.reserve(call.arguments.size());
    for (const auto& [name, value] : call.arguments) names.push_back(name);
    const std::string& name = argument.name->text;
    if (!call.arguments.contains(name)) reject_parameter(call.signature.name, name, names);
    const FilterSyntax syntax{.name = *argument.name, .arguments = {argument}};
    GivenValues given(setting, syntax, *find_file_filter(use.entry->name), call.folder);
    call.arguments[name] = take_argument(*call.signature.find(name), call, given).value();

    use.text = fmt::format("{}=file={}:name={}", use.entry->name, call.file, call.signature.name);
    const auto entry = std::make_shared<FilterEntry>(*use.entry);
    entry->filter = make_filter(std::move(call));
    use.entry = entry;
}

}  // namespace

Chain with_value(Chain chain, const std::string& filter, const std::string& parameter,
                 const std::string& value) {
    FilterUse& use = use_called(chain, filter);
    const std::string setting = parameter + "=" + value;
    const ArgumentSyntax argument{Word{parameter, 0, parameter.size()},
                                  {value, parameter.size() + 1, setting.size()}};
    if (const KernelCall* call = call_of(use.filter()))
        change_argument(use, *call, setting, argument);
    else
        change_param(use, setting, argument);
    use.origin = nullptr;  // that text has the old value
    return chain;
}

}  // namespace pixvet
