#include "graph/registry.hpp"

#include <fmt/core.h>

#include <set>

#include "graph/filter_call.hpp"
#include "graph/kernel_file/options.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace {

std::shared_ptr<const KernelFiles> with_kit_kernels(const KernelFiles& own) {
    auto all = std::make_shared<KernelFiles>(own);
    for (const auto& file : detail::kit_kernels())
        if (file.first.starts_with("pixvet/")) all->insert(file);
    return all;
}

void require_sound(const FilterEntry& entry) {
    const auto fault = [&](const std::string& what) {
        return InputError(fmt::format("{} {}", describe_filter(entry), what));
    };
    if (!is_identifier(entry.name) || lower_case(entry.name) != entry.name)
        throw fault("needs another name: a lower-case letter, then such letters, digits and '_'");
    if (find_file_filter(entry.name) != nullptr)
        throw fault("needs another name, since a built-in filter has that one");
    const FilterMembers& members = members_of(*entry.filter);
    if (members.outputs.empty()) throw fault("must declare at least one output");
    for (const Kernel* kernel : members.kernels)
        if (!entry.files->contains(kernel->file))
            throw fault(
                fmt::format("needs '{}', which was not embedded: list it in pixvet_add_plugin(), and name it "
                            "by its path from that CMakeLists.txt",
                            kernel->file));

    std::set<std::string> names;
    const auto claim = [&](const auto& all) {
        for (const auto* member : all)
            if (!is_identifier(member->name) || !names.insert(member->name).second)
                throw fault(fmt::format(
                    "must give each port and parameter an identifier of its own, and '{}' is none",
                    member->name));
    };
    claim(members.inputs);
    claim(members.outputs);
    claim(members.params);
    for (const ParamBase* param : members.params) {
        if (param->kind != ParamBase::choice) continue;
        const double initial = std::get<double>(param->default_value);
        if (initial < 0 || initial >= static_cast<double>(param->choices.size()))
            throw fault(fmt::format("gives no name to the default of '{}'", param->name));
    }
}

}  // namespace

Registry& Registry::global() {
    static Registry registry = [] {
        Registry declared;
        declared.add_declared(detail::Declaration::last, {});
        return declared;
    }();
    return registry;
}

void Registry::add(FilterEntry entry) {
    require_sound(entry);
    const auto [at, is_new] = entries_.emplace(entry.name, std::make_shared<FilterEntry>(entry));
    if (is_new) return;
    const auto origin = [](const FilterEntry& one) {
        return one.plugin.empty() ? "built in" : fmt::format("in '{}'", one.plugin);
    };
    throw InputError(
        fmt::format("there are two filters named '{}': one is {}, and one {}; rename one of them", entry.name,
                    origin(*at->second), origin(entry)));
}

void Registry::add_declared(const detail::Declaration* last, const std::string& plugin) {
    Registry grown = *this;
    // One program or plugin has one set of files. The built-in filters' set has the kit's already.
    const auto kept = plugin.empty() ? nullptr : with_kit_kernels(last->files());
    for (const detail::Declaration* declared = last; declared != nullptr; declared = declared->previous) {
        FilterEntry entry{
            .name = declared->name, .summary = declared->summary, .plugin = plugin, .kept_files = kept};
        call_filter(entry, "its constructor", [&] {
            entry.filter.reset(declared->make());
            entry.files = kept ? kept.get() : &declared->files();
        });
        grown.add(std::move(entry));
    }
    *this = std::move(grown);
}

std::shared_ptr<const FilterEntry> Registry::find(std::string_view name) const {
    const auto at = entries_.find(name);
    return at == entries_.end() ? nullptr : at->second;
}

const FilterEntry& Registry::at(std::string_view name) const {
    if (const auto entry = find(name)) return *entry;
    throw InputError(fmt::format("there is no filter '{}': {}", name,
                                 suggest(name, with_file_filters(names()), "filters")));
}

std::vector<std::string> Registry::names() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const auto& [name, entry] : entries_) all.push_back(name);
    return all;
}

}  // namespace pixvet
