#pragma once

#include <string_view>

#include "graph/inside.hpp"

namespace pixvet {

struct Source;

namespace detail {
/// Those that the members of the kit launch, and those of declared operations.
const KernelFiles& kit_kernels();
}  // namespace detail

struct FilterEntry {
    std::string name;
    std::string summary;
    std::shared_ptr<const Filter> filter;
    const KernelFiles* files = nullptr;
    std::string plugin;  ///< the file that it came from, unless it is built in
    /// Of a kernel file that a chain names. It stands in for `files`, and the filter has no reference.
    std::shared_ptr<const Source> source;
    std::shared_ptr<const KernelFiles> kept_files;  ///< owns `files`, unless they are static

    bool has_reference() const { return source == nullptr; }
};

/// A copy shares its entries with the original.
class Registry {
public:
    /// It begins with the filters that PIXVET_FILTER declares in this program or library.
    static Registry& global();

    /// Throws InputError for a name that is taken or that a chain cannot spell, and for a faulty declaration.
    void add(FilterEntry entry);

    /// Adds `last` and the declarations before it, all or none. Throws InputError, also if a constructor
    /// throws.
    void add_declared(const detail::Declaration* last, const std::string& plugin);

    std::shared_ptr<const FilterEntry> find(std::string_view name) const;

    /// Throws InputError, with a suggestion.
    const FilterEntry& at(std::string_view name) const;

    /// In alphabetical order.
    std::vector<std::string> names() const;

private:
    std::map<std::string, std::shared_ptr<const FilterEntry>, std::less<>> entries_;
};

}  // namespace pixvet
