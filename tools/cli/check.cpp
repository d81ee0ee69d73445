#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "commands.hpp"
#include "palette.hpp"

namespace pixvet::cli {
namespace {

void print_layout(const StructDescription& layout) {
    fmt::print("\n{} {}: {} bytes, aligned to {}\n", layout.kind, layout.name, layout.bytes,
               layout.alignment);
    for (const auto& [kernel, name, by_value] : layout.arguments)
        fmt::print("  '{}' of {} {} one\n", name, kernel, by_value ? "is" : "points to");
    std::multimap<std::int64_t, std::pair<std::int64_t, std::string>> rows;
    for (const auto& [name, type, extents, offset, bytes] : layout.members)
        rows.insert({offset, {bytes, fmt::format("{} {}{}", type, name, extents)}});
    for (const auto& [offset, bytes] : layout.padding) rows.insert({offset, {bytes, "(padding)"}});
    fmt::print("  offset  bytes\n");
    for (const auto& [offset, row] : rows) fmt::print("  {:6} {:6}  {}\n", offset, row.first, row.second);
    for (const std::string& note : layout.notes) fmt::print("  note: {}\n", note);
}

void print_layouts(std::vector<StructDescription> structs, const std::string& file) {
    std::erase_if(structs, [&](const StructDescription& layout) { return layout.file != file; });
    if (structs.empty()) return fmt::print("{}: no argument is a struct or points to one\n", file);
    std::ranges::for_each(structs, print_layout);
    fmt::print("\n// For the host of {}, in C or C++\n{}", file, host_includes);
    for (const StructDescription& layout : structs) fmt::print("\n{}", layout.host_declaration);
}

void print_verdict(const KernelResult& kernel, const std::string& prefix, const Palette& palette) {
    fmt::print("{}{}: {}\n", prefix, kernel.name, palette.show(kernel.verdict));
    if (kernel.needs == RangeNeed::exact_size) fmt::print("  needs: a range of exactly the image's size\n");
    if (kernel.needs == RangeNeed::any_rounded_up)
        fmt::print("  needs: a range of the image's size, which may be rounded up\n");
    for (const std::string& assumption : kernel.assumptions) fmt::print("  assumes: {}\n", assumption);
}

void print_kernels(const CheckResult& result, bool names_files) {
    const Palette palette(stdout);
    std::set<std::string> shown;  // a compile error is every kernel's, and a helper's warning that of several
    for (auto kernel = result.kernels.begin(); kernel != result.kernels.end(); ++kernel) {
        for (const Diagnostic& diagnostic : kernel->diagnostics)
            if (const auto [text, is_new] = shown.insert(palette.show(diagnostic)); is_new)
                fmt::print("{}", *text);
        if (!kernel->name.empty()) print_verdict(*kernel, names_files ? kernel->file + ": " : "", palette);
        const bool ends_file = kernel + 1 == result.kernels.end() || kernel[1].file != kernel->file;
        if (result.structs && ends_file) print_layouts(*result.structs, kernel->file);
    }
}

}  // namespace

Status check(const CheckFlags& flags) {
    if (flags.options.layout && flags.format == "sarif")
        throw InputError("--layout needs --format text or json");
    const CheckResult result = check_files(flags.files, flags.options);
    Status status = result.passed ? fine : fault;
    for (const FileError& error : result.errors) status = worse(status, report_error(error.exception));
    if (result.kernels.empty()) return status;
    if (flags.format == "text")
        print_kernels(result, flags.files.size() > 1);
    else
        fmt::print("{}", flags.json() ? to_json(result) : to_sarif(result));
    return status;
}

}  // namespace pixvet::cli
