#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "commands.hpp"
#include "palette.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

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
    fmt::print("{}{}{}: {}\n", prefix, kernel.name, kernel.variant.empty() ? "" : " (" + kernel.variant + ")",
               palette.show(kernel.verdict));
    if (kernel.needs == RangeNeed::exact_size) fmt::print("  needs: a range of exactly the image's size\n");
    if (kernel.needs == RangeNeed::any_rounded_up)
        fmt::print("  needs: a range of the image's size, which may be rounded up\n");
    for (const std::string& assumption : kernel.assumptions) fmt::print("  assumes: {}\n", assumption);
    for (const std::string& requirement : kernel.requirements) fmt::print("  requires: {}\n", requirement);
}

void print_totals(const CheckResult& result, bool has_several_files) {
    const auto count = [&](Verdict verdict) {
        return std::ranges::count_if(
            result.kernels, [&](const KernelResult& one) { return one.compiles && one.verdict == verdict; });
    };
    std::set<std::string> broken;
    std::set<std::string> accepted;
    for (const KernelResult& kernel : result.kernels) {
        if (!kernel.compiles) broken.insert(kernel.file);
        for (const Diagnostic& diagnostic : kernel.diagnostics)
            if (diagnostic.is_in_baseline) accepted.insert(diagnostic.fingerprint);
    }
    if (has_several_files)
        fmt::print("{} safe, {} unproven, {} unsafe{}\n", count(Verdict::safe), count(Verdict::unproven),
                   count(Verdict::unsafe),
                   broken.empty() ? "" : fmt::format("; {} not compiled", counted(broken.size(), "file")));
    if (!accepted.empty()) fmt::print("the baseline accepts {}\n", counted(accepted.size(), "finding"));
}

CheckResult check_input(const CheckFlags& flags) {
    constexpr std::size_t most_bytes = std::size_t{8} << 20;
    if (std::ranges::count(flags.files, "-") == 0)
        return check_files(flags.files.empty() ? std::vector<std::string>{"."} : flags.files, flags.options);
    if (flags.files.size() > 1)
        throw InputError("the standard input is checked by itself, with no other FILE");
    return check_source(read_file("/dev/stdin", most_bytes), flags.options, flags.stdin_name);
}

void print_kernels(const CheckResult& result, bool names_files) {
    const Palette palette(stdout);
    std::set<std::string> shown;  // a compile error is every kernel's, and a helper's warning that of several
    for (auto kernel = result.kernels.begin(); kernel != result.kernels.end(); ++kernel) {
        for (const Diagnostic& diagnostic : kernel->diagnostics)
            if (const auto [text, is_new] = shown.insert(palette.show(diagnostic));
                is_new && !diagnostic.is_in_baseline)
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
    const CheckResult result = check_input(flags);
    Status status = result.passed ? fine : fault;
    for (const FileError& error : result.errors) status = worse(status, report_error(error.exception));
    if (result.kernels.empty()) return status;
    if (flags.format == "text") {
        const bool has_several_files =
            flags.files.size() != 1 || std::filesystem::is_directory(flags.files[0]);
        print_kernels(result, has_several_files);
        print_totals(result, has_several_files);
    } else {
        fmt::print("{}", flags.json() ? to_json(result) : to_sarif(result));
    }
    return status;
}

}  // namespace pixvet::cli
